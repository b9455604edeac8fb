// Decides whether a skill may be served. It believes nothing in the index: it reads the skill
// once, judges those bytes, and hands the same bytes on.
import { basename, join } from "node:path";
import { entryFileOf, type SkillTree } from "@skillberth/bundle";
import { folderNameOf } from "@skillberth/discover";
import { createVetter, getTree, isUnedited, type LockEntry, originOf } from "@skillberth/install";
import { type HeaderReading, type Limits, readHeader, SkillberthError } from "@skillberth/schema";
import {
  type Decision,
  decide,
  describeCitation,
  findBan,
  type Identity,
  loadPolicy,
  type Policy,
} from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import { loadConfig, scopeFor } from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import type { Skill } from "../skill.js";
import { treeOf } from "../tree.js";
import { Custody } from "./custody.js";

/** `drifted` is installed and then changed. `unmanaged` is neither in a lock nor written here. */
export type Standing = "own" | "installed" | "drifted" | "unmanaged";

export interface Inspection {
  tree: SkillTree;
  /** Of the entry file in `tree`. */
  reading: HeaderReading;
  standing: Standing;
  lock: LockEntry | null;
  /** Why it may not be served, or null. */
  refusal: SkillberthError | null;
  /** Vets `tree` and gives its trust class. Slow the first time for each digest. */
  assess(): Promise<{ report: VetReport; decision: Decision }>;
}

/** Policy and locks as they were when it was opened. Open a new one for each request. */
export class Gate {
  readonly #shelf: Shelf;
  readonly #policy: Policy;
  readonly #custody: Custody;
  readonly #limits: Limits;

  static async open(shelf: Shelf): Promise<Gate> {
    const { workspace, dryRun } = shelf;
    // The project's policy covers the user's skills too: it is here that they would be used.
    const policy = await loadPolicy(workspace, scopeFor(workspace), { offline: true, dryRun });
    return new Gate(shelf, policy);
  }

  private constructor(shelf: Shelf, policy: Policy) {
    this.#shelf = shelf;
    this.#policy = policy;
    this.#custody = new Custody(shelf.workspace);
    this.#limits = loadConfig(shelf.workspace).limits;
  }

  /** Reads every file of a skill. Throws when that cannot be done. */
  inspect(skill: Skill): Inspection {
    const { workspace } = this.#shelf;
    const tree = treeOf(skill, this.#limits);
    const reading = readHeader(entryFileOf(tree)?.bytes ?? "", { file: basename(skill.entry) });
    const installed = this.#custody.installedAs(skill);
    const own = installed ? null : this.#custody.ownerOf(skill);

    let standing: Standing = own ? "own" : "unmanaged";
    if (installed) {
      const { digest } = installed.entry;
      standing = isUnedited(tree, digest, () => getTree(workspace, digest))
        ? "installed"
        : "drifted";
    }
    const identity: Identity = {
      name: reading.header.name?.trim() ?? skill.name,
      aliases: [skill.name, folderNameOf(skill)],
      version: reading.header.version,
      tree,
      origin: installed && originOf(installed.entry.source, workspace, installed.scope),
      signer: null,
    };
    const ban = findBan(this.#policy, identity);
    const refusal = ban
      ? refuse("blacklisted", ban.message, ban.hint)
      : (this.#switchedOff(skill) ?? this.#denied(skill, standing));

    const assess: Inspection["assess"] = async () => {
      const { dryRun } = this.#shelf;
      const scope = scopeFor(workspace, skill.scope === "user");
      const policy = await loadPolicy(workspace, scope, { offline: true, dryRun });
      const cacheDir = join(workspace.user.stateDir, "cache");
      const vetter = createVetter({ cacheDir, dryRun, teamRules: policy.teamRules });
      const report = await vetter.vet(tree).finally(() => vetter.close());
      // Where a skill came from says nothing of bytes that were changed afterwards.
      const origin = standing === "drifted" && !ban ? null : identity.origin;
      return {
        report,
        decision: decide(policy, { ...identity, origin, own, report }, workspace.now()),
      };
    };
    return { tree, reading, standing, lock: installed?.entry ?? null, refusal, assess };
  }

  /** Whether a model may be told of a skill. It reads the skill only if policy could object. */
  offers(skill: Skill): boolean {
    if (skill.broken || skill.shadowed || skill.manualOnly || this.#switchedOff(skill))
      return false;
    const { bans, load } = this.#policy;
    if (bans.length === 0 && !load.denyDrifted && !load.denyUnmanaged) return true;
    try {
      return this.inspect(skill).refusal === null;
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      this.#shelf.warn(`${skill.name} is not offered: ${error.message}`);
      return false;
    }
  }

  /** The refusal for a name that a lock has disabled, whether or not its folder is still there. */
  disabled(name: string, scope?: Skill["scope"]): SkillberthError | null {
    const locked = this.#custody.disabledAs(name, scope);
    if (!locked) return null;
    const command = `skillberth enable ${locked.name}${locked.scope.kind === "user" ? " -g" : ""}`;
    return refuse("disabled", `${name} is disabled.`, `\`${command}\` brings it back.`);
  }

  #switchedOff({ name, scope, active }: Skill): SkillberthError | null {
    if (active) return this.disabled(name, scope);
    return refuse(
      "disabled",
      `${name} is disabled: it is marked active: false.`,
      "Remove that mark to use it again.",
    );
  }

  #denied({ name }: Skill, standing: Standing): SkillberthError | null {
    const { denyDrifted, denyUnmanaged } = this.#policy.load;
    if (standing === "drifted" && denyDrifted) {
      const message = `${name} has changed since it was installed, and ${describeCitation(denyDrifted)} refuses such skills.`;
      return refuse(
        "drifted",
        message,
        "`skillberth audit` shows what changed. Install it again to undo that.",
      );
    }
    if (standing === "unmanaged" && denyUnmanaged) {
      const message = `${name} is in no lock, and ${describeCitation(denyUnmanaged)} refuses such skills.`;
      return refuse(
        "unmanaged",
        message,
        "Install it with Skillberth, or adopt it with `skillberth import`.",
      );
    }
    return null;
  }
}

function refuse(code: string, message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "refused", code, message, hint });
}
