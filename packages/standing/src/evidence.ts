import { join } from "node:path";
import { ENTRY_FILE, type SkillTree } from "@skillberth/bundle";
import { sameContent } from "@skillberth/versions";
import { type Origin, realPath } from "@skillberth/workspace";
import type { Account } from "./account.js";
import type { Folder } from "./folders.js";
import { linkTargetsOf } from "./found.js";
import { Judgement } from "./judgement.js";
import { type LocalSource, readLocalSource } from "./local-source.js";
import { enclosingMarksOf, ownershipMarksOf } from "./marks.js";
import { folderOf, folderOrigin, originOf } from "./origins.js";
import type { Ownership } from "./ownership.js";
import { emptyTree, NO_ROUTE, provenanceOf, type Route } from "./provenance.js";

import type { Standing } from "./standing.js";

export class Evidence {
  #judgement: Judgement | undefined;
  #locked: Origin | null | undefined;
  #localSource: Promise<LocalSource> | undefined;

  constructor(
    private readonly account: Account,
    private readonly folder: Folder,
    private readonly standing: Standing,
  ) {}

  get judgement(): Judgement {
    const { workspace, ownershipOf } = this.account;
    const { entry, scope, name, found } = this.standing;
    // Its name can still be checked, so that making a skill unreadable does not hide it from a ban.
    const tree = found ?? emptyTree("");
    this.#judgement ??= new Judgement(
      provenanceOf(workspace, tree, name, entry && { entry, scope }, this.claimed(), ownershipOf),
      this.#place() ?? this.#farEnd(),
      this.account.pluginsOver(this.folder).map(({ identity }) => identity),
    );
    return this.#judgement;
  }

  /** Where our lock, or another installer's, says that it came from. */
  claimed(): Origin | null {
    const { entry, scope, own, within } = this.standing;
    if (entry) {
      this.#locked ??= originOf(entry.source, this.account.workspace, scope);
      return this.#locked;
    }
    return own || within ? null : this.account.foreignOriginOf(scope, this.standing.name);
  }

  /** A library, and the far end of a link, are sources in their own right. An agent's folder is not. */
  #place(): Origin | null {
    if (this.standing.entry) return null;
    const real = realPath(this.standing.path);
    const isSource = real !== this.standing.path || this.account.isInLibrary(real);
    return isSource ? folderOrigin(real) : null;
  }

  /** Where any link on the way leads. Unlike a place it gives no trust, but a ban on it holds. */
  #farEnd(): Origin | null {
    const real = realPath(this.standing.path);
    return this.standing.isIntact || real === this.folder.path ? null : folderOrigin(real);
  }

  /** The routes that looking now bears out. */
  async presentRoutes(own = this.standing.own): Promise<Route[]> {
    const place = this.#place();
    const { found } = this.standing;
    if (!found) return [];
    if (place) return [routeFrom(folderOf(place), found, own)];
    const source = await this.localSource();
    if (!source?.tree || !sameContent(source.tree, found)) return [];
    return [routeFrom(folderOf(source.origin), source.tree, source.own)];
  }

  async localSource(): Promise<LocalSource | null> {
    const { workspace, limits, ownershipOf, policyFault } = this.account;
    const { entry, found, scope } = this.standing;
    const origin = this.claimed();
    if (!found) return null;
    if (!entry) return this.#readOwnNamesake();
    if (origin?.kind !== "folder") return null;
    const own = ownershipOf(folderOf(origin));
    if (!own) {
      // A lock can name any folder, so only one that policy lists is worth reading.
      if (policyFault || this.standing.isWitnessed) return null;
      const policy = await this.account.policyOf(scope);
      const routes = [{ ...NO_ROUTE, origin }];
      if (this.judgement.classIn(policy, routes, workspace.now()) === "untrusted") return null;
    }
    this.#localSource ??= readLocalSource({ workspace, limits, own }, origin, entry);
    return this.#localSource;
  }

  /** A copy made by hand is as good as the own skill whose bytes it has. */
  async #readOwnNamesake(): Promise<LocalSource | null> {
    if (this.standing.state !== "unmanaged" || this.#place()) return null;
    const { workspace, limits, ownershipOf } = this.account;
    const path = this.account.ownPathOf(this.standing.name, this.standing.scope);
    const own = path === null ? null : ownershipOf(path);
    if (path === null || !own) return null;
    this.#localSource ??= readLocalSource({ workspace, limits, own }, folderOrigin(path));
    return this.#localSource;
  }

  /** Files beyond the skill's own whose coming or going changes this evidence. */
  marks(): string[] {
    const { libraries } = this.account;
    const { path, own, state } = this.standing;
    const [real, claimed] = [realPath(path), this.claimed()];
    const farEnd = real === path ? [] : [real];
    const lockedFolder = claimed?.kind === "folder" ? [folderOf(claimed)] : [];
    const sources = new Set([...farEnd, ...lockedFolder, ...this.judgement.sourceFolders]);
    return [
      // The same files may come to lie elsewhere, with the link following them.
      ...farEnd.map((folder) => join(folder, ENTRY_FILE)),
      ...[...sources].flatMap((folder) => ownershipMarksOf(libraries, folder)),
      ...(own ? [] : enclosingMarksOf(this.folder)),
      ...(state === "unmanaged" ? this.#ownEntries() : []),
      ...this.account.pluginsOver(this.folder).flatMap((plugin) => plugin.grounds()),
    ];
  }

  /** Where an own skill of this name could appear, of which this would then be a copy. */
  #ownEntries(): string[] {
    const { name, scope } = this.standing;
    const library = this.account.libraries.find((one) => one.scope.kind === scope.kind);
    return library?.folders.map(({ path }) => join(path, name, ENTRY_FILE)) ?? [];
  }
}

function routeFrom(folder: string, tree: SkillTree, own: Ownership): Route {
  const linked = own ? [] : linkTargetsOf(folder, tree);
  return { ...NO_ROUTE, origin: folderOrigin(folder), own, linked };
}
