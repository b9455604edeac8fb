// Decides whether a skill may be served. It believes nothing in the index: its standing is worked
// out from one reading of the files, and those same bytes are handed on.

import { basename } from "node:path";
import { entryFileOf, type SkillTree } from "@skillberth/bundle";
import {
  advise,
  blank,
  type HeaderReading,
  hintOf,
  next,
  readHeader,
  refused,
  SkillberthError,
} from "@skillberth/schema";
import {
  type Account,
  type Assessed,
  type Standing as FolderStanding,
  folderAt,
  type LockEntry,
  linkedOutOf,
  openAccount,
  type State,
} from "@skillberth/standing";
import {
  approvalsOf,
  type BanMatch,
  describeCitation,
  type Policy,
  type TrustClass,
} from "@skillberth/trust";
import type { Shelf } from "../shelf.js";
import { isWinner, type Skill } from "../skill.js";

/**
 * A skill's `State`, as the policy's `load` settings group them. `drifted` was installed and is not
 * what the lock wants. `unmanaged` also covers what only a project's lock says was installed.
 */
export type Standing = "own" | "installed" | "drifted" | "unmanaged";

export interface Inspection {
  tree: SkillTree;
  /** Of the entry file in `tree`. */
  reading: HeaderReading;
  state: State;
  standing: Standing;
  /** What the lock wants there. */
  lock: LockEntry | null;
  /** What this checkout last put there. */
  placed: LockEntry | null;
  /** Whether `tree` is what was placed. */
  isIntact: boolean;
  ban: BanMatch | null;
  /** Why it may not be served, or null. */
  refusal: SkillberthError | null;
  /** The files of `tree` that are links out of its folder. They are judged, and must not be handed on. */
  linkedOut(): string[];
  /** Its trust class, without vetting. */
  classify(): Promise<TrustClass>;
  /** Vets it, or what is made of it, and explains its class. Slow the first time for each digest. */
  assess(as?: { tree: SkillTree }): Promise<Pick<Assessed, "report" | "decision">>;
}

/** Policy and locks as they were when it was opened. Open a new one for each request. */
export class Gate {
  readonly #shelf: Shelf;
  readonly #account: Account;
  readonly #userPolicy: Policy | null;

  /** Serving never goes to the network: an organisation's policy is read from its cached copy. */
  static async open(shelf: Shelf): Promise<Gate> {
    const account = await openAccount(shelf.workspace, { offline: true, dryRun: shelf.dryRun });
    if (account.policyFault) throw account.policyFault;
    const { reviewOwnSkills } = account.policy;
    const userPolicy = reviewOwnSkills ? await account.policyOf(shelf.workspace.user) : null;
    return new Gate(shelf, account, userPolicy);
  }

  private constructor(shelf: Shelf, account: Account, userPolicy: Policy | null) {
    this.#userPolicy = userPolicy;
    this.#shelf = shelf;
    this.#account = account;
  }

  /** Reads every file of a skill. Throws when that cannot be done. */
  inspect(skill: Skill): Inspection {
    const standing = this.#account.standingOf(folderAt(skill));
    const tree = standing.requireFound();
    return {
      tree,
      reading: readHeader(entryFileOf(tree)?.bytes ?? "", { file: basename(skill.entry) }),
      state: standing.state,
      standing: groupOf(standing),
      lock: standing.wanted,
      placed: standing.placed,
      isIntact: standing.isIntact,
      ban: standing.ban,
      refusal: this.#refusalOf(skill, standing),
      linkedOut: () => linkedOutOf(skill.dir, tree),
      classify: async () => (await standing.trust()) as TrustClass,
      assess: (as) => standing.assess(as).finally(() => this.#account.close()),
    };
  }

  /** What the lock and the receipt say of a folder, also of one that is not there. */
  entriesOf(skill: Skill): { wanted: LockEntry | null; placed: LockEntry | null } {
    const { wanted, placed } = this.#account.standingOf(folderAt(skill));
    return { wanted, placed };
  }

  /** Whether a model may be told of a skill, as far as that shows without reading it. */
  lists(skill: Skill): boolean {
    return isWinner(skill) && !skill.manualOnly && this.#switchedOff(skill) === null;
  }

  /** Whether a model may be told of a skill. It reads the skill only if policy could object. */
  offers(skill: Skill): boolean {
    if (!this.lists(skill)) return false;
    const { bans, load, reviewOwnSkills } = this.#account.policy;
    const couldObject = load.denyDrifted || load.denyUnmanaged || reviewOwnSkills;
    if (bans.length === 0 && !couldObject) return true;
    if (load.denyUnmanaged && skill.state === "unmanaged") return false;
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
    const locked = this.#account.disabledAs(name, scope);
    if (!locked) return null;
    const enable = next("enable", { subject: locked.name, scope: locked.scope });
    return refused("disabled", `${name} is disabled.`, advise`Bring it back with ${enable}.`);
  }

  #refusalOf(skill: Skill, standing: FolderStanding): SkillberthError | null {
    const { ban } = standing;
    if (ban) return refused("blacklisted", ban.message, hintOf(ban));
    return (
      this.#switchedOff(skill) ?? this.#denied(skill, standing) ?? this.#unreviewed(skill, standing)
    );
  }

  #unreviewed({ name }: Skill, standing: FolderStanding): SkillberthError | null {
    const { state, scope, path } = standing;
    const policy = scope.kind === "user" ? this.#userPolicy : this.#account.policy;
    if (state !== "own" || !policy?.reviewOwnSkills) return null;
    const { digest } = standing.requireFound();
    const now = this.#shelf.workspace.now();
    if (approvalsOf(policy, digest, now, { isOwn: true }).needed === 0) return null;
    const message = `${name} is not approved as it stands, and ${describeCitation(policy.reviewOwnSkills)} asks for that.`;
    const approve = next("approve", { subject: path, scope, digest, reason: blank("reason") });
    return refused("untrusted", message, advise`Read it, then ${approve}.`);
  }

  #switchedOff({ name, scope, active }: Skill): SkillberthError | null {
    if (active) return this.disabled(name, scope);
    const message = `${name} is disabled: it is marked active: false.`;
    return refused("disabled", message, "Remove that mark to use it again.");
  }

  #denied({ name }: Skill, standing: FolderStanding): SkillberthError | null {
    const { denyDrifted, denyUnmanaged } = this.#account.policy.load;
    const { scope, state } = standing;
    const restore = next("install-locked", { scope });
    if (denyDrifted && groupOf(standing) === "drifted") {
      const fact = state === "edited" ? "has changed since it was installed" : `is ${state}`;
      const message = `${name} ${fact}, and ${describeCitation(denyDrifted)} refuses such skills.`;
      const hint = advise`See how it differs from the lock with ${next("audit")}.`;
      return refused("drifted", message, hint);
    }
    if (denyUnmanaged && state !== "own" && !standing.isConfirmed) {
      const message = `Skillberth did not install ${name} on this machine, and ${describeCitation(denyUnmanaged)} refuses such skills.`;
      const hint = advise`Restore what the lock records with ${restore}, and adopt any other skill with ${next("import", { scope })}.`;
      return refused("unmanaged", message, hint);
    }
    return null;
  }
}

function groupOf({ state, isConfirmed }: FolderStanding): Standing {
  if (state === "own" || state === "unmanaged") return state;
  if (state !== "in-step") return "drifted";
  return isConfirmed ? "installed" : "unmanaged";
}
