// The account of one folder. Every command that says what a skill is or how far it is trusted
// reads it here.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { ENTRY_FILE, type SkillTree } from "@skillberth/bundle";
import {
  advise,
  expected,
  hinted,
  next,
  type SkillberthError,
  systemCode,
  unsafe,
} from "@skillberth/schema";
import type { BanMatch, TrustClass } from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import { portableRelative, realPath, type Scope, scopeFor } from "@skillberth/workspace";
import type { Account } from "./account.js";
import { adviceOn } from "./advice.js";
import { Evidence } from "./evidence.js";
import type { Folder } from "./folders.js";
import { foldersAbove } from "./folders.js";
import { asDigested, readFound } from "./found.js";
import type { Judged } from "./judgement.js";
import type { LockEntry, LockedSource } from "./lock/entry.js";
import { folderOf, lockedSourceOf } from "./origins.js";
import { libraryOf, type Ownership } from "./ownership.js";
import type { State } from "./placements.js";

/** Where a skill came from. For an installed one this is the lock's word, and gives no trust. */
export type SkillSource = Omit<LockedSource, "kind"> & {
  kind: LockedSource["kind"] | "plugin" | "bundled";
};

export interface Assessed extends Judged {
  report: VetReport;
}

/** Bytes that are made from a skill's folder, as by an export. */
export interface Derived {
  tree: SkillTree;
  /** The key that is about to sign them. */
  signer?: string | null;
  /** Overrides whose own the folder is. */
  own?: Ownership;
}

export class Standing {
  /** The folder's name, or the one file's without `.md`. */
  readonly name: string;
  /** The folder above it is a real path. */
  readonly path: string;
  readonly scope: Scope;
  readonly state: State;
  /** The lock's entry, if that wants a skill here. */
  readonly wanted: LockEntry | null;
  /** The entry that this checkout last filled it from. Null if it did not, or if that is not known. */
  readonly placed: LockEntry | null;
  /** The bytes there now. Null when there are none, or when `fault` kept them from being read. */
  readonly found: SkillTree | null = null;
  readonly fault: SkillberthError | null = null;
  /** Whether `found` is what was placed, line endings and executable bits apart. */
  readonly isIntact: boolean;
  /** Whose own library it was written in. */
  readonly own: Ownership;
  /** The skill whose digest covers this one, which lies inside it and shares its state. */
  readonly within: Standing | null;
  readonly #account: Account;
  readonly #folder: Folder;
  readonly #evidence: Evidence;
  #ban: BanMatch | null | undefined;

  /** `content` is where the bytes lie meanwhile, for a folder that is about to be put back. */
  constructor(account: Account, folder: Folder, content = folder.path) {
    this.#account = account;
    this.#folder = folder;
    this.#evidence = new Evidence(account, folder, this);
    this.path = account.placeOf(folder.path);
    this.name = basename(this.path, ".md").normalize("NFC");
    const placements = account.placementsAt(this.path, folder.scope);
    this.scope = placements.scope;
    try {
      if (existsSync(content)) this.found = readFound(content, account.limits);
    } catch (error) {
      this.fault = systemCode(error) ? unreadable(error as Error) : expected(error);
    }

    const isClaimed = placements.claims(this.path);
    this.own = isClaimed ? null : account.ownershipOf(this.path);
    this.within = isClaimed || this.own ? null : enclosingSkill(account, folder);
    const placement = this.own || this.within ? null : placements.compare(this.path, this.found);
    this.state = placement?.state ?? this.within?.state ?? "own";
    this.wanted = placement?.wanted ?? null;
    this.placed = placement?.placed ?? null;
    this.isIntact = Boolean(placement?.intact);
  }

  /** The entry that it is measured against: what was placed, failing that what is wanted. */
  get entry(): LockEntry | null {
    if (this.state === "missing") return this.wanted;
    return this.state === "unmanaged" ? null : (this.placed ?? this.wanted);
  }

  get source(): SkillSource | null {
    const { root } = this.#folder;
    if (this.within) return this.within.source;
    if (this.entry) return this.entry.source;
    if (this.own) {
      const { workspace } = this.#account;
      const real = realPath(this.path);
      const path =
        this.own === "user"
          ? `skills/${portableRelative(libraryOf(workspace, this.own) as string, real)}`
          : portableRelative(scopeFor(workspace).root, real);
      return { kind: "own", location: this.own, path };
    }
    if (root?.kind === "plugin" || root?.kind === "bundled") {
      const path = portableRelative(root.path, this.#folder.path);
      return { kind: root.kind, location: root.plugin ?? "codex", path };
    }
    const claimed = this.#evidence.claimed();
    return claimed && lockedSourceOf(claimed, this.scope);
  }

  /** A ban holds on the bytes found, on those placed, and on wherever either is said to be from. */
  get ban(): BanMatch | null {
    if (this.#ban === undefined) {
      this.#ban = this.#evidence.judgement.banIn(this.#account.policy) ?? this.within?.ban ?? null;
    }
    return this.#ban;
  }

  /** `ban`, for what is made of the skill as well. */
  banOn({ tree, signer }: Derived): BanMatch | null {
    return this.#evidence.judgement.of(tree, signer).banIn(this.#account.policy) ?? this.ban;
  }

  /** Whether this machine itself saw the placed bytes come from where the lock says. */
  get isWitnessed(): boolean {
    return this.within?.isWitnessed ?? this.#evidence.judgement.isWitnessed;
  }

  /** Whether anything but a project's lock, which anyone can write, says that it was installed. */
  get isConfirmed(): boolean {
    if (this.within) return this.within.isConfirmed;
    if (this.state === "own" || this.state === "unmanaged") return false;
    const { policy, workspace } = this.#account;
    if (this.isWitnessed || this.scope.kind === "user") return true;
    return this.#evidence.judgement.classIn(policy, [], workspace.now()) !== "untrusted";
  }

  /** As on a fresh machine: only the lock says where the bytes came from, until an install checks. */
  get awaitsConfirmation(): boolean {
    return this.isIntact && !this.isWitnessed && this.entry?.source.kind !== "adopted";
  }

  /** `found`, or the reason that there is nothing to be had. */
  requireFound(): SkillTree {
    if (this.found) return this.found;
    if (this.fault) throw this.fault;
    const restore = next("install-locked", { scope: this.scope });
    const hint = this.wanted ? advise`Restore it with ${restore}.` : "Check the path.";
    throw unsafe("skill-absent", `There is no skill at ${this.path}.`, hint);
  }

  /** The class of the bytes found, without vetting. Null when there are none. */
  async trust(): Promise<TrustClass | null> {
    if (this.state === "missing") return null;
    if (this.ban) return "blacklisted";
    if (!this.found) return null;
    const policy = await this.#account.policyOf(this.scope);
    const routes = await this.#evidence.presentRoutes();
    const alone = this.#evidence.judgement.classIn(policy, routes, this.#account.workspace.now());
    return alone === "untrusted" && this.within ? this.within.trust() : alone;
  }

  /**
   * Vets the bytes found and decides on them. An own skill may be judged `as` it would be exported.
   * It is slow the first time for each digest.
   */
  async assess(as?: Derived): Promise<Assessed> {
    this.requireFound();
    const account = this.#account;
    const policy = await account.policyOf(this.scope);
    const judgement = as
      ? this.#evidence.judgement.of(as.tree, as.signer)
      : this.#evidence.judgement;
    const routes = await this.#evidence.presentRoutes(as?.own);
    const report = await account.vet(judgement.tree);
    const now = account.workspace.now();
    const { subject, decision: made } = judgement.decideIn(policy, routes, report, now);
    const decision = made.allowed || as ? made : { ...made, ...hinted(adviceOn(this, made)) };
    if (!this.within || (decision.class !== "untrusted" && !this.within.ban)) {
      return { subject, report, decision };
    }
    const outer = (await this.within.assess()).decision;
    return { subject, report, decision: outer.class === "untrusted" ? decision : outer };
  }

  /** The own skill that it was installed from, and whether that has changed since. */
  async original(): Promise<{ path: string; hasChanged: boolean } | null> {
    const source = await this.#evidence.localSource();
    if (!source?.own || !this.entry) return null;
    const now = source.tree && asDigested(this.#account.workspace, source.tree, this.entry.digest);
    return { path: folderOf(source.origin), hasChanged: source.tree !== null && !now };
  }

  /** The folders and files that this account was read from, and the digests that it speaks of. */
  async grounds(): Promise<{ paths: string[]; digests: string[] }> {
    const outer = await this.within?.grounds();
    const source = await this.#evidence.localSource();
    const digests = [this.found, this.placed, this.wanted].flatMap((one) => one?.digest ?? []);
    const paths = [
      this.path,
      ...(source?.paths ?? []),
      ...this.#evidence.marks(),
      ...(outer?.paths ?? []),
    ];
    return {
      paths: [...new Set(paths)],
      digests: [...new Set([...digests, ...(outer?.digests ?? [])])],
    };
  }
}

/** The skill around a folder, if its digest covers that folder. */
function enclosingSkill(account: Account, folder: Folder): Standing | null {
  const { root, path } = folder;
  // Of all roots only a plugin's can be a skill itself.
  const above = foldersAbove(folder).find(
    (one) => (one !== root?.path || root.kind === "plugin") && existsSync(join(one, ENTRY_FILE)),
  );
  if (above === undefined) return null;
  const outer = account.standingOf({ ...folder, path: above });
  const prefix = `${portableRelative(above, path)}/`.normalize("NFC");
  // What lies under node_modules, or beyond a link, is in no digest of the outer skill.
  return outer.found?.files.some((file) => file.path.startsWith(prefix)) ? outer : null;
}

function unreadable({ message }: Error): SkillberthError {
  return unsafe("skill-unreadable", `${message}.`, "Mend the cause, or remove the skill by hand.");
}
