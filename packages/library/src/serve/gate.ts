// Decides whether a skill may be served. It believes nothing in the index: it reads the skill
// once, judges those bytes, and hands the same bytes on.
import { basename, join } from "node:path";
import { entryFileOf, type SkillTree } from "@skillberth/bundle";
import { folderNameOf } from "@skillberth/discover";
import { type HeaderReading, type Limits, readHeader, SkillberthError } from "@skillberth/schema";
import { type LockEntry, provenanceOf } from "@skillberth/standing";
import {
  classify,
  type Decision,
  decide,
  describeCitation,
  findBan,
  loadPolicy,
  type Policy,
  type TrustClass,
} from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import { createVetter } from "@skillberth/vet";
import { loadConfig, type Scope, scopeFor } from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import { isWinner, type Skill } from "../skill.js";
import { treeOf } from "../tree.js";
import { Custody } from "./custody.js";

/** `drifted` is installed and then changed. `unmanaged` is neither installed nor written here. */
export type Standing = "own" | "installed" | "drifted" | "unmanaged";

export interface Inspection {
  tree: SkillTree;
  /** Of the entry file in `tree`. */
  reading: HeaderReading;
  standing: Standing;
  lock: LockEntry | null;
  /** Why it may not be served, or null. */
  refusal: SkillberthError | null;
  /** Its trust class, without vetting. */
  classify(): Promise<TrustClass>;
  /** Vets it and explains its class. Slow the first time for each digest. */
  assess(): Promise<{ report: VetReport; decision: Decision }>;
}

/** Policy and locks as they were when it was opened. Open a new one for each request. */
export class Gate {
  readonly #shelf: Shelf;
  readonly #policy: Policy;
  readonly #custody: Custody;
  readonly #limits: Limits;
  #userPolicy: Promise<Policy> | undefined;

  static async open(shelf: Shelf): Promise<Gate> {
    // The project's policy covers the user's skills too: it is here that they would be used.
    return new Gate(shelf, await policyIn(shelf, scopeFor(shelf.workspace)));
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
    const { digest, identities, admitted, proven } = provenanceOf(
      workspace,
      tree,
      folderNameOf(skill),
      installed,
    );
    const own = installed ? proven.own : this.#custody.ownerOf(skill);
    // Anyone can write a project's lock. It counts once this machine or the policy bears it out.
    const isManaged = installed
      ? admitted ||
        installed.scope.kind === "user" ||
        classify(this.#policy, proven, workspace.now()) !== "untrusted"
      : own !== null;
    let standing: Standing = !isManaged ? "unmanaged" : installed ? "installed" : "own";
    if (installed && digest !== installed.entry.digest) standing = "drifted";

    const banned = identities.find((identity) => findBan(this.#policy, identity));
    const ban = banned && findBan(this.#policy, banned);
    const refusal = ban
      ? refuse("blacklisted", ban.message, ban.hint)
      : (this.#switchedOff(skill) ?? this.#denied(skill, standing, isManaged));

    const claimant = { ...(banned ?? proven), own };
    const policyOf = (): Promise<Policy> =>
      ban ? Promise.resolve(this.#policy) : this.#policyFor(skill);
    return {
      tree,
      reading,
      standing,
      lock: installed?.entry ?? null,
      refusal,
      classify: async () => classify(await policyOf(), claimant, workspace.now()),
      assess: async () => {
        const policy = await policyOf();
        const report = await this.#vet(claimant.tree, policy);
        return { report, decision: decide(policy, { ...claimant, report }, workspace.now()) };
      },
    };
  }

  /** Whether a model may be told of a skill, as far as that shows without reading it. */
  lists(skill: Skill): boolean {
    return isWinner(skill) && !skill.manualOnly && this.#switchedOff(skill) === null;
  }

  /** Whether a model may be told of a skill. It reads the skill only if policy could object. */
  offers(skill: Skill): boolean {
    if (!this.lists(skill)) return false;
    const { bans, load } = this.#policy;
    if (bans.length === 0 && !load.denyDrifted && !load.denyUnmanaged) return true;
    const custody = this.#custody;
    if (load.denyUnmanaged && !custody.installedAs(skill) && !custody.ownerOf(skill)) return false;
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

  /** A project's reviews and sources confer nothing on the user's skills. */
  async #policyFor({ scope }: Skill): Promise<Policy> {
    if (scope === this.#policy.scope) return this.#policy;
    this.#userPolicy ??= policyIn(this.#shelf, this.#shelf.workspace.user);
    return this.#userPolicy;
  }

  async #vet(tree: SkillTree, { teamRules }: Policy): Promise<VetReport> {
    const { workspace, dryRun } = this.#shelf;
    const vetter = createVetter({
      cacheDir: join(workspace.user.stateDir, "cache"),
      dryRun,
      teamRules,
    });
    return vetter.vet(tree).finally(() => vetter.close());
  }

  #switchedOff({ name, scope, active }: Skill): SkillberthError | null {
    if (active) return this.disabled(name, scope);
    return refuse(
      "disabled",
      `${name} is disabled: it is marked active: false.`,
      "Remove that mark to use it again.",
    );
  }

  #denied({ name }: Skill, standing: Standing, isManaged: boolean): SkillberthError | null {
    const { denyDrifted, denyUnmanaged } = this.#policy.load;
    if (standing === "drifted" && denyDrifted) {
      const message = `${name} has changed since it was installed, and ${describeCitation(denyDrifted)} refuses such skills.`;
      return refuse(
        "drifted",
        message,
        "`skillberth audit` shows what changed. Install it again to undo that.",
      );
    }
    if (!isManaged && denyUnmanaged) {
      const message = `Skillberth did not install ${name} on this machine, and ${describeCitation(denyUnmanaged)} refuses such skills.`;
      return refuse(
        "unmanaged",
        message,
        "`skillberth install` restores what the lock records, and `skillberth import` adopts any other skill.",
      );
    }
    return null;
  }
}

/** Serving never goes to the network: an organisation's policy is read from its cached copy. */
function policyIn({ workspace, dryRun }: Shelf, scope: Scope): Promise<Policy> {
  return loadPolicy(workspace, scope, { offline: true, dryRun });
}

function refuse(code: string, message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "refused", code, message, hint });
}
