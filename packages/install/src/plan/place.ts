// Derives what to change in each of a skill's folders from its placement. This is the one place
// that decides whether something of the user's may be replaced.
import { lstatSync } from "node:fs";
import type { SkillTree } from "@skillberth/bundle";
import type { Limits } from "@skillberth/schema";
import {
  asDigested,
  type LockEntry,
  markOf,
  modeChanges,
  type Occupant,
  type Placements,
  readOccupant,
  type Spot,
  strangersIn,
  type Targets,
} from "@skillberth/standing";
import type { Scope, Workspace } from "@skillberth/workspace";
import { constant, executablesOf, withExecutables } from "./held-trees.js";
import type { Action, Filling, ReceiptLine, SpotChange } from "./model.js";
import { checkWithinScope, inTheWay } from "./obstacles.js";

export interface Site {
  workspace: Workspace;
  scope: Scope;
  placements: Placements;
  targets: Targets;
  limits: Limits;
  /** Edited and unmanaged folders may be replaced, with a backup. */
  overwrite: boolean;
}

/** A copy that differs from what it was filled with. */
export interface Edited {
  /** The spot, which for a copy in a backup is where it goes back to. */
  path: string;
  tree: SkillTree;
  /** Null when that is not known. */
  placed: LockEntry | null;
}

/** What becomes of an edited copy: a tree with the edits in it, or nothing, as they cannot be told. */
export type OnEdit = (edited: Edited) => Promise<SkillTree | "leave">;

/** A folder in a backup. */
export interface Saved {
  path: string;
  occupant: Occupant;
  placed: ReceiptLine;
}

/** What is asked for one skill. */
export interface Intent {
  name: string;
  action: Action;
  before: LockEntry | null;
  after: LockEntry | null;
  /** The bytes that `after` records. Needed only if a spot has to be filled. */
  tree?: SkillTree;
  /** Folders from a backup, by the path that they go back to. */
  saved?: ReadonlyMap<string, Saved>;
  /** For an edited copy that stays installed. Without it that copy is in the way. */
  onEdit?: OnEdit;
  /** Whether an edited copy with this digest may go to the backup without `overwrite`. */
  expendable?(digest: string): boolean;
  /** A bit that was set or a link that was added counts as an edit. */
  exact?: boolean;
  /** Move node_modules and the like into the new folder. */
  carry?: boolean;
}

/** `"baseline"` stands for the intent's own tree, which the caller holds. */
export type PlacedSpot = Omit<SpotChange, "filling"> & { filling: Filling | "baseline" | null };

export interface Placed {
  spots: PlacedSpot[];
  /** Edited copies that stay as they are. */
  kept: string[];
  /** What the receipt says of each path afterwards. */
  receipt: Map<string, ReceiptLine>;
}

/** What lies at one spot. `disposable` is nothing, or only what a source gave or Skillberth made. */
export interface Held {
  path: string;
  occupant: Occupant;
  condition: "disposable" | "edited" | "unmanaged";
  placed: ReceiptLine;
}

interface Outcome {
  filling: PlacedSpot["filling"] | "keep";
  placed: ReceiptLine;
  /** The edits that lay there are in `filling`. */
  isMerged?: boolean;
  /** The folder in a backup whose omitted files go into `filling`. */
  carriesFrom?: Saved;
}

/** Omissions that no tool makes again. */
const IRREPLACEABLE = new Set(["version-control", "outside-link", "broken-link", "link-loop"]);

export async function place(site: Site, intent: Intent): Promise<Placed> {
  const { name, before, after } = intent;
  const spotsOf = (entry: LockEntry | null): Spot[] =>
    entry && !entry.disabled ? site.targets.spotsOf(name, entry) : [];
  const wanted = spotsOf(after);
  const named = [...wanted, ...spotsOf(before)].map(({ path }) => path);
  const asked = new Set([...named, ...(intent.saved?.keys() ?? [])]);
  const result: Placed = { spots: [], kept: [], receipt: new Map() };

  for (const path of new Set([...asked, ...(site.placements.unwanted().get(name) ?? [])])) {
    const held = heldAt(site, intent, path);
    if (!asked.has(path) && held.placed === undefined) continue;
    const outcome = await outcomeFor(site, intent, held, wanted);
    result.receipt.set(path, outcome.placed);

    const { filling } = outcome;
    if (filling === "keep" && held.condition === "edited") result.kept.push(path);
    if (filling === "keep" || (filling === null && held.occupant.kind === "nothing")) continue;
    result.spots.push(changeOf(site, intent, held, { ...outcome, filling }));
  }
  return result;
}

export function enabled({ disabled: _, ...entry }: LockEntry): LockEntry {
  return entry;
}

function heldAt(
  { placements, targets, limits, workspace, overwrite }: Site,
  intent: Intent,
  path: string,
): Held {
  const occupant = readOccupant(path, limits);
  if (occupant.kind === "nothing")
    return { path, occupant, condition: "disposable", placed: undefined };
  if (occupant.kind === "link") {
    const { target } = occupant;
    const isOurs = target === targets.managedCopyOf(intent.name) || placements.claims(target);
    const placed = placements.wantedAt(path) ?? placements.recordAt(path);
    if (isOurs && placed !== undefined) return { path, occupant, condition: "disposable", placed };
    return { path, occupant, condition: placed === undefined ? "unmanaged" : "edited", placed };
  }

  const found = occupant.kind === "folder" ? occupant.tree : null;
  const { state, placed, intact } = placements.compare(path, found);
  const isUnmanaged = state === "unmanaged";
  const held = { path, occupant, placed: isUnmanaged ? undefined : placed };
  const isExtended =
    found &&
    placed &&
    (modeChanges(found, placed).gained.length > 0 || strangersIn(found).length > 0);
  if (isExtended && (intent.exact || overwrite)) return { ...held, condition: "edited" };
  const isIncoming = found && intent.tree && asDigested(workspace, found, intent.tree.digest);
  if (intact || isIncoming) return { ...held, condition: "disposable" };
  return { ...held, condition: isUnmanaged ? "unmanaged" : "edited" };
}

async function outcomeFor(
  site: Site,
  intent: Intent,
  held: Held,
  wanted: readonly Spot[],
): Promise<Outcome> {
  const { path, occupant, condition } = held;
  const { after, onEdit } = intent;
  const spot = wanted.find((candidate) => candidate.path === path);
  const saved = intent.saved?.get(path);
  // Our junction is made anew, since a copy of it would be the symbolic link that was refused.
  const isJunction = saved?.occupant.kind === "link" && saved.occupant.target === spot?.linkTo;
  if (saved && !isJunction) return fromBackup(site, intent, held, saved);
  if (!spot || !after) return { filling: null, placed: undefined };

  const target = occupant.kind === "link" ? occupant.target : null;
  if (spot.linkTo) {
    const filling =
      target === spot.linkTo ? "keep" : { kind: "link" as const, target: spot.linkTo };
    return { filling, placed: after };
  }
  // Other installers link one agent's folder to another's. Such a link follows every update.
  const isOtherCopy = wanted.some((it) => it.path === target && !it.linkTo);
  if (target && isOtherCopy && !isLink(target)) return { filling: "keep", placed: after };
  if (occupant.kind !== "folder") return { filling: "baseline", placed: after };

  if (condition === "disposable") return refreshed(intent, held, occupant.tree);
  if (condition === "unmanaged" || site.overwrite || !onEdit) {
    return { filling: "baseline", placed: after };
  }
  const merged = await onEdit({ path, tree: occupant.tree, placed: held.placed ?? null });
  if (merged === "leave") return { filling: "keep", placed: held.placed };
  const filling = isSame(occupant.tree, merged) ? "keep" : fillingOf(merged);
  return { filling, placed: after, isMerged: true };
}

/** An unedited copy becomes the intent's tree. A bit that the user set on a file stays set. */
function refreshed({ tree, after }: Intent, { placed }: Held, found: SkillTree): Outcome {
  if (!tree) return { filling: "keep", placed };
  const gained = placed ? modeChanges(found, placed).gained : [];
  const wanted = withExecutables(tree, [...executablesOf(tree), ...gained]);
  if (isSame(found, wanted)) return { filling: "keep", placed: after };
  return { filling: gained.length > 0 ? fillingOf(wanted) : "baseline", placed: after };
}

/** A saved folder goes back as it is, unless the lock has moved on since it was filled. */
async function fromBackup(
  site: Site,
  intent: Intent,
  { path, occupant }: Held,
  saved: Saved,
): Promise<Outcome> {
  const { after } = intent;
  const { placed } = saved;
  const tree = saved.occupant.kind === "folder" ? saved.occupant.tree : null;
  if (tree && after && placed !== undefined && placed?.digest !== after.digest) {
    const filling = await caughtUp(site, intent, { path, tree, placed });
    if (filling) return { filling, placed: after, carriesFrom: saved };
  }

  const digest = markOf(saved.occupant);
  // The digest says nothing of omitted files, which the backup may be the last to have.
  const isAll = tree ? tree.omitted.length === 0 : saved.occupant.kind === "link";
  const isThere = isAll && digest === markOf(occupant);
  return { filling: isThere ? "keep" : { kind: "saved", digest, path: saved.path }, placed };
}

/** What an outdated copy in a backup becomes. Null to put it back as it is. */
async function caughtUp(
  { workspace, overwrite }: Site,
  { action, onEdit }: Intent,
  copy: Edited,
): Promise<PlacedSpot["filling"]> {
  const { tree, placed } = copy;
  if (placed && asDigested(workspace, tree, placed.digest)) return "baseline";
  // A rollback uses its backup up, and overwrites only what lies in the way.
  if (overwrite) return action === "rollback" ? null : "baseline";
  const merged = await onEdit?.(copy);
  return merged && merged !== "leave" ? fillingOf(merged) : null;
}

function changeOf(
  site: Site,
  intent: Intent,
  held: Held,
  { filling, isMerged, carriesFrom }: Outcome & Pick<PlacedSpot, "filling">,
): PlacedSpot {
  const { path, occupant, condition, placed } = held;
  const found = markOf(occupant);
  const isExpendable = condition === "edited" && intent.expendable?.(found);
  if (condition !== "disposable" && !isMerged && !isExpendable && !site.overwrite) {
    throw inTheWay(site, intent, held);
  }
  checkWithinScope(site, intent, held, filling === null);

  const isFolder = filling === "baseline" || (filling !== null && filling.kind !== "link");
  const carries = intent.carry === true && placed !== undefined && isFolder && !carriesFrom;
  const losesOmitted =
    !carries && omittedIn(occupant).some(({ reason }) => IRREPLACEABLE.has(reason));
  const donor = carries ? occupant : carriesFrom?.occupant;
  const carried = donor ? omittedIn(donor) : [];
  return {
    path,
    found,
    placed,
    precious: condition !== "disposable" || losesOmitted,
    carry: carried.map((omission) => omission.path),
    carryFrom: carriesFrom?.path,
    filling,
  };
}

function fillingOf(tree: SkillTree): Filling {
  return { kind: "tree", digest: tree.digest, load: constant(tree) };
}

function omittedIn(occupant: Occupant): SkillTree["omitted"] {
  return occupant.kind === "folder" ? occupant.tree.omitted : [];
}

function isSame(found: SkillTree, wanted: SkillTree): boolean {
  if (found.digest !== wanted.digest) return false;
  const { gained, lost } = modeChanges(found, { executable: executablesOf(wanted) });
  return gained.length + lost.length === 0;
}

function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}
