// The account of one folder. Every command that says what a skill is or how far it is trusted
// reads it here.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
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
import { sameContent } from "@skillberth/versions";
import type { VetReport } from "@skillberth/vet";
import {
  contains,
  type Origin,
  portableRelative,
  realPath,
  type Scope,
  scopeFor,
} from "@skillberth/workspace";
import type { Account } from "./account.js";
import { adviceOn } from "./advice.js";
import type { Folder } from "./folders.js";
import { asDigested, linkTargetsOf, readFound } from "./found.js";
import { type Judged, Judgement } from "./judgement.js";
import { type LocalSource, readLocalSource } from "./local-source.js";
import type { LockEntry, LockedSource } from "./lock/entry.js";
import { enclosingMarksOf, ownershipMarksOf } from "./marks.js";
import { folderOf, folderOrigin, lockedSourceOf, originOf } from "./origins.js";
import { libraryOf, type Ownership } from "./ownership.js";
import type { State } from "./placements.js";
import { emptyTree, NO_ROUTE, provenanceOf, type Route } from "./provenance.js";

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
  #judgement: Judgement | undefined;
  #ban: BanMatch | null | undefined;
  #localSource: Promise<LocalSource> | undefined;

  /** `content` is where the bytes lie meanwhile, for a folder that is about to be put back. */
  constructor(account: Account, folder: Folder, content = folder.path) {
    this.#account = account;
    this.#folder = folder;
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
    this.within = isClaimed || this.own ? null : this.#enclosing();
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
    const claimed = this.#claimed();
    return claimed && lockedSourceOf(claimed, this.scope);
  }

  /** A ban holds on the bytes found, on those placed, and on wherever either is said to be from. */
  get ban(): BanMatch | null {
    if (this.#ban === undefined) {
      this.#ban = this.#judge().banIn(this.#account.policy) ?? this.within?.ban ?? null;
    }
    return this.#ban;
  }

  /** `ban`, for what is made of the skill as well. */
  banOn({ tree, signer }: Derived): BanMatch | null {
    return this.#judge().of(tree, signer).banIn(this.#account.policy) ?? this.ban;
  }

  /** Whether this machine itself saw the placed bytes come from where the lock says. */
  get isWitnessed(): boolean {
    return this.within?.isWitnessed ?? this.#judge().isWitnessed;
  }

  /** Whether anything but a project's lock, which anyone can write, says that it was installed. */
  get isConfirmed(): boolean {
    if (this.within) return this.within.isConfirmed;
    if (this.state === "own" || this.state === "unmanaged") return false;
    const { policy, workspace } = this.#account;
    if (this.isWitnessed || this.scope.kind === "user") return true;
    return this.#judge().classIn(policy, [], workspace.now()) !== "untrusted";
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
    const routes = await this.#presentRoutes();
    const alone = this.#judge().classIn(policy, routes, this.#account.workspace.now());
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
    const judgement = as ? this.#judge().of(as.tree, as.signer) : this.#judge();
    const routes = await this.#presentRoutes(as?.own);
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
    const source = await this.#readLocalSource();
    if (!source?.own || !this.entry) return null;
    const now = source.tree && asDigested(this.#account.workspace, source.tree, this.entry.digest);
    return { path: folderOf(source.origin), hasChanged: source.tree !== null && !now };
  }

  /** The folders and files that this account was read from, and the digests that it speaks of. */
  async grounds(): Promise<{ paths: string[]; digests: string[] }> {
    const outer = await this.within?.grounds();
    const source = await this.#readLocalSource();
    const digests = [this.found, this.placed, this.wanted].flatMap((one) => one?.digest ?? []);
    const paths = [this.path, ...(source?.paths ?? []), ...this.#marks(), ...(outer?.paths ?? [])];
    return {
      paths: [...new Set(paths)],
      digests: [...new Set([...digests, ...(outer?.digests ?? [])])],
    };
  }

  #marks(): string[] {
    const { libraries } = this.#account;
    const [real, claimed] = [realPath(this.path), this.#claimed()];
    const farEnd = real === this.path ? [] : [real];
    const lockedFolder = claimed?.kind === "folder" ? [folderOf(claimed)] : [];
    const sources = new Set([...farEnd, ...lockedFolder, ...this.#judge().sourceFolders]);
    return [
      // The same files may come to lie elsewhere, with the link following them.
      ...farEnd.map((folder) => join(folder, ENTRY_FILE)),
      ...[...sources].flatMap((folder) => ownershipMarksOf(libraries, folder)),
      ...(this.own ? [] : enclosingMarksOf(this.#folder)),
      ...(this.state === "unmanaged" ? this.#ownEntries() : []),
      ...this.#account.pluginsOver(this.#folder).flatMap((plugin) => plugin.grounds()),
    ];
  }

  /** Where an own skill of this name could appear, of which this would then be a copy. */
  #ownEntries(): string[] {
    const library = this.#account.libraries.find(({ scope }) => scope.kind === this.scope.kind);
    return library?.folders.map(({ path }) => join(path, this.name, ENTRY_FILE)) ?? [];
  }

  #judge(): Judgement {
    const { workspace, ownershipOf } = this.#account;
    const { entry, scope } = this;
    // Its name can still be checked, so that making a skill unreadable does not hide it from a ban.
    const tree = this.found ?? emptyTree("");
    this.#judgement ??= new Judgement(
      provenanceOf(
        workspace,
        tree,
        this.name,
        entry && { entry, scope },
        this.#claimed(),
        ownershipOf,
      ),
      this.#place() ?? this.#farEnd(),
      this.#account.pluginsOver(this.#folder).map(({ identity }) => identity),
    );
    return this.#judgement;
  }

  /** Where our lock, or another installer's, says that it came from. */
  #claimed(): Origin | null {
    const { entry, scope, own, within } = this;
    if (entry) return originOf(entry.source, this.#account.workspace, scope);
    return own || within ? null : this.#account.foreignOriginOf(scope, this.name);
  }

  /** A library, and the far end of a link, are sources in their own right. An agent's folder is not. */
  #place(): Origin | null {
    if (this.entry) return null;
    const real = realPath(this.path);
    const isSource = real !== this.path || this.#account.isInLibrary(real);
    return isSource ? folderOrigin(real) : null;
  }

  /** Where any link on the way leads. Unlike a place it gives no trust, but a ban on it holds. */
  #farEnd(): Origin | null {
    const real = realPath(this.path);
    return this.isIntact || real === this.#folder.path ? null : folderOrigin(real);
  }

  /** The routes that looking now bears out. */
  async #presentRoutes(own = this.own): Promise<Route[]> {
    const place = this.#place();
    const { found } = this;
    if (!found) return [];
    if (place) return [routeFrom(folderOf(place), found, own)];
    const source = await this.#readLocalSource();
    if (!source?.tree || !sameContent(source.tree, found)) return [];
    return [routeFrom(folderOf(source.origin), source.tree, source.own)];
  }

  async #readLocalSource(): Promise<LocalSource | null> {
    const { workspace, limits, ownershipOf, policyFault } = this.#account;
    const [origin, entry] = [this.#claimed(), this.entry];
    if (!this.found) return null;
    if (!entry) return this.#readOwnNamesake();
    if (origin?.kind !== "folder") return null;
    const own = ownershipOf(folderOf(origin));
    if (!own) {
      // A lock can name any folder, so only one that policy lists is worth reading.
      if (policyFault || this.isWitnessed) return null;
      const policy = await this.#account.policyOf(this.scope);
      const routes = [{ ...NO_ROUTE, origin }];
      if (this.#judge().classIn(policy, routes, workspace.now()) === "untrusted") return null;
    }
    this.#localSource ??= readLocalSource({ workspace, limits, own }, origin, entry);
    return this.#localSource;
  }

  /** A copy made by hand is as good as the own skill whose bytes it has. */
  async #readOwnNamesake(): Promise<LocalSource | null> {
    if (this.state !== "unmanaged" || this.#place()) return null;
    const { workspace, limits, ownershipOf } = this.#account;
    const path = this.#account.ownPathOf(this.name, this.scope);
    const own = path === null ? null : ownershipOf(path);
    if (path === null || !own) return null;
    this.#localSource ??= readLocalSource({ workspace, limits, own }, folderOrigin(path));
    return this.#localSource;
  }

  #enclosing(): Standing | null {
    const { root, path } = this.#folder;
    if (!root || dirname(path) === root.path) return null;
    for (let above = dirname(path); contains(root.path, above); above = dirname(above)) {
      const isSkill = existsSync(join(above, ENTRY_FILE));
      if (above === root.path && (!isSkill || root.kind !== "plugin")) break;
      if (!isSkill) continue;
      const outer = this.#account.standingOf({ ...this.#folder, path: above });
      const prefix = `${portableRelative(above, path)}/`.normalize("NFC");
      // What lies under node_modules, or beyond a link, is in no digest of the outer skill.
      return outer.found?.files.some((file) => file.path.startsWith(prefix)) ? outer : null;
    }
    return null;
  }
}

function routeFrom(folder: string, tree: SkillTree, own: Ownership): Route {
  const linked = own ? [] : linkTargetsOf(folder, tree);
  return { ...NO_ROUTE, origin: folderOrigin(folder), own, linked };
}

function unreadable({ message }: Error): SkillberthError {
  return unsafe("skill-unreadable", `${message}.`, "Mend the cause, or remove the skill by hand.");
}
