// Compares what lies in the agents' folders with what should, and says what to change. This is
// the one place that decides whether something of the user's may be replaced.
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import { foldersReadBy, HARNESSES } from "@skillberth/discover";
import type { Limits, SkillberthError } from "@skillberth/schema";
import { unsafe } from "@skillberth/schema";
import type { LockEntry, Spot, Targets } from "@skillberth/standing";
import {
  fingerprintOf,
  getTree,
  isUnedited,
  type Occupant,
  readOccupant,
} from "@skillberth/standing";
import { contains, realPath, type Scope, type Workspace } from "@skillberth/workspace";
import type { Action, Filling, SpotChange } from "./model.js";
import { constant } from "./shelf.js";

export interface Site {
  workspace: Workspace;
  scope: Scope;
  targets: Targets;
  limits: Limits;
  /** Edited and unmanaged folders may be replaced, with a backup. */
  overwrite: boolean;
}

export interface Placement {
  name: string;
  action: Action;
  before: LockEntry | null;
  after: LockEntry | null;
  /** The bytes that `after` records. Needed only if a spot has to be filled. */
  tree?: SkillTree;
  /** Folders from a backup, by the path that they go back to. */
  saved?: ReadonlyMap<string, { path: string; occupant: Occupant }>;
  /** What becomes of an edited copy that stays installed. By default it is in the way. */
  onEdit?(local: SkillTree, path: string): SkillTree | "keep";
  /** Whether an edited copy with this digest may go to the backup without `overwrite`. */
  expendable?(digest: string): boolean;
  /** Move node_modules and the like into the new folder. */
  carry?: boolean;
}

/** `"baseline"` stands for the placement's own tree, which the caller holds. */
export type PlacedSpot = Omit<SpotChange, "filling"> & { filling: Filling | "baseline" | null };

export interface Placed {
  spots: PlacedSpot[];
  /** Edited copies that stay as they are. */
  kept: string[];
}

/** Omissions that no tool makes again. */
const IRREPLACEABLE = new Set(["version-control", "outside-link", "broken-link", "link-loop"]);

export function place(site: Site, placement: Placement): Placed {
  const { name, action, before, after, saved = new Map() } = placement;
  const spotsOf = (entry: LockEntry | null): Spot[] =>
    entry && !entry.disabled ? site.targets.spotsOf(name, entry) : [];
  // Whoever pulls a lock that disables a skill still has its folders.
  const held = spotsOf(action === "disable" && before ? enabled(before) : before);
  const wanted = spotsOf(after);
  const placed: Placed = { spots: [], kept: [] };

  for (const path of new Set([...[...wanted, ...held].map((it) => it.path), ...saved.keys()])) {
    const occupant = readOccupant(path, site.limits);
    const managed = held.some((spot) => spot.path === path);
    const state = stateOf(site, placement, occupant, managed ? held : null);
    const filling = fillingFor(site, placement, { path, occupant, state }, wanted);
    if (filling === "keep" && state === "edited") placed.kept.push(path);
    if (filling === "keep" || (filling === null && occupant.kind === "nothing")) continue;

    const found = fingerprintOf(occupant);
    const merged = typeof filling === "object" && filling?.kind === "tree";
    const allowed = merged || site.overwrite || (managed && placement.expendable?.(found));
    if (state !== "disposable" && !allowed) throw inTheWay(placement, path, occupant, state);
    if (filling !== null) checkWithinScope(site, placement, path, occupant);

    const omitted = occupant.kind === "folder" ? occupant.tree.omitted : [];
    const isFolder = filling === "baseline" || (filling !== null && filling.kind !== "link");
    const carries = placement.carry === true && managed && isFolder;
    const precious =
      state !== "disposable" ||
      (!carries && omitted.some(({ reason }) => IRREPLACEABLE.has(reason)));
    const carry = carries ? omitted.map((omission) => omission.path) : [];
    placed.spots.push({ path, found, precious, carry, filling });
  }
  return placed;
}

export function enabled({ disabled: _, ...entry }: LockEntry): LockEntry {
  return entry;
}

/** `disposable` is nothing, or only what a source gave or Skillberth made. */
type State = "disposable" | "edited" | "unmanaged";

function stateOf(
  { workspace }: Site,
  { before, tree }: Placement,
  occupant: Occupant,
  held: readonly Spot[] | null,
): State {
  if (occupant.kind === "nothing") return "disposable";
  if (occupant.kind === "link" && held?.some(({ path }) => path === occupant.target)) {
    return "disposable";
  }
  if (occupant.kind === "folder") {
    const isTree = tree && isUnedited(occupant.tree, tree.digest, constant(tree));
    const digest = held && before?.digest;
    if (isTree || (digest && isUnedited(occupant.tree, digest, () => getTree(workspace, digest)))) {
      return "disposable";
    }
  }
  return held ? "edited" : "unmanaged";
}

function fillingFor(
  { overwrite }: Site,
  { action, tree, saved, onEdit, expendable }: Placement,
  { path, occupant, state }: { path: string; occupant: Occupant; state: State },
  wanted: readonly Spot[],
): PlacedSpot["filling"] | "keep" {
  const backedUp = saved?.get(path);
  if (backedUp) {
    const digest = fingerprintOf(backedUp.occupant);
    // The digest says nothing of omitted files, which the backup may be the last to have.
    const isAll =
      backedUp.occupant.kind === "folder"
        ? backedUp.occupant.tree.omitted.length === 0
        : backedUp.occupant.kind === "link";
    const same = isAll && digest === fingerprintOf(occupant);
    return same ? "keep" : { kind: "saved", digest, path: backedUp.path };
  }
  const spot = wanted.find((candidate) => candidate.path === path);
  if (!spot) return null;

  const target = occupant.kind === "link" ? occupant.target : null;
  if (spot.linkTo) return target === spot.linkTo ? "keep" : { kind: "link", target: spot.linkTo };
  // Other installers link one agent's folder to another's. Such a link follows every update.
  const isOtherCopy = wanted.some((it) => it.path === target && !it.linkTo);
  if (target && isOtherCopy && !isLink(target)) return "keep";

  if (occupant.kind !== "folder") return "baseline";
  const isOutdated =
    action === "restore" && state === "edited" && expendable?.(occupant.tree.digest);
  if (state === "edited" && onEdit && !overwrite && !isOutdated) {
    const result = onEdit(occupant.tree, path);
    if (result === "keep") return result;
    return { kind: "tree", digest: result.digest, load: constant(result) };
  }
  return !tree || isExactly(occupant.tree, tree) ? "keep" : "baseline";
}

function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}

function isExactly(found: SkillTree, wanted: SkillTree): boolean {
  if (found.digest !== wanted.digest) return false;
  // Windows has no executable bit, and some file systems set it on everything.
  return (
    process.platform === "win32" ||
    wanted.files.every(({ executable }, index) => !executable || found.files[index]?.executable)
  );
}

function inTheWay(
  { name, action }: Placement,
  path: string,
  occupant: Occupant,
  state: State,
): SkillberthError {
  const verb = action === "remove" ? "removes" : "replaces";
  const overwrite = `--overwrite ${verb} it and keeps a backup, which \`skillberth rollback\` restores.`;
  if (state === "unmanaged") {
    return unsafe(
      "unmanaged-in-the-way",
      `${path} is in the way, and Skillberth did not install it.`,
      action === "install"
        ? `Install under another name with --as <name>. ${overwrite}`
        : `Move it elsewhere. Or: ${overwrite}`,
    );
  }
  const problem = occupant.kind === "other" ? ` ${occupant.problem}` : "";
  const merge = action === "install" ? "`skillberth update` merges them with a new version. " : "";
  return unsafe("local-edits", `${name} has local edits in ${path}.${problem}`, merge + overwrite);
}

/** A repository can make an agent's folder a link to anywhere, and its lock can name any skill. */
function checkWithinScope(
  { workspace, scope }: Site,
  { action }: Placement,
  path: string,
  occupant: Occupant,
): void {
  if (scope.kind === "user" || contains(scope.root, path)) return;
  const userFolders = HARNESSES.flatMap((it) => foldersReadBy(it, workspace, workspace.user));
  const isUsers = [...userFolders, workspace.user.stateDir].some((folder) =>
    contains(realPath(folder), path),
  );
  const lockAlone = action === "restore" || (action === "update" && occupant.kind === "nothing");
  if (!isUsers && !lockAlone) return;
  throw unsafe(
    "target-outside-project",
    `An agent's folder of this project is a link to ${dirname(path)}, outside it.`,
    isUsers
      ? "That folder is the user's, which a project's policy does not speak for. Install with -g, or replace the link with a folder."
      : "A lock alone writes nothing outside its project. Install the skill by its source, or replace the link with a folder.",
  );
}
