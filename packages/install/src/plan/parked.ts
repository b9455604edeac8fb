// A disabled skill's folders wait in a backup, edits and all, while the lock may move on.
import type { Pipeline } from "@skillberth/review";
import { advise, next, wordHint } from "@skillberth/schema";
import { asDigested, type LockEntry, readOccupant } from "@skillberth/standing";
import { type Backup, listBackups, strayBackups } from "../backups.js";
import type { PlannedWrite } from "./model.js";
import type { Saved } from "./place.js";
import type { Planner } from "./planner.js";
import { savedIn } from "./recall.js";

/** Git may bring a folder back to be disabled again, which must not bury the edits of the first. */
export function parkedCopyOf(planner: Planner, name: string): Backup | undefined {
  const parked = parkedCopiesOf(planner, name);
  // One is also precious as the only copy of unedited bytes. The receipt notes only edits.
  const kept = parked.filter(({ precious }) => precious);
  const noted = planner.placements.parked.get(name);
  return kept.find(({ date }) => date === noted) ?? kept[0] ?? parked[0];
}

/** Whatever has become of the one that the receipt names: the project's original may have enabled it. */
function parkedCopiesOf({ workspace, scope, placements }: Planner, name: string): Backup[] {
  const noted = placements.parked.get(name);
  return listBackups(workspace, scope, name).filter(
    ({ action, date, precious }) => action === "disable" || (precious && date === noted),
  );
}

/** The folders that go back, and whether the backup is then used up. */
export function unpark(
  planner: Planner,
  pipeline: Pipeline,
  [name, entry]: readonly [string, LockEntry],
  parked: Backup,
  { warnings, isExact }: { warnings: string[]; isExact: boolean },
): { saved: Map<string, Saved> } & Pick<PlannedWrite, "consumes"> {
  const spots = planner.targets.spotsOf(name, entry);
  const isSameMode = parked.entry?.mode === entry.mode;
  const hasItsSpot = ([path]: [string, Saved]): boolean =>
    isSameMode && spots.some((spot) => spot.path === path);
  const all = [...savedIn(planner, pipeline, name, parked)];
  const fitting = isExact ? [] : all.filter(hasItsSpot).filter((one) => !isOutdone(planner, one));

  const isWhole = fitting.length === all.length;
  const isCurrent = fitting.every(([, { placed }]) => placed?.digest === entry.digest);
  const isUsedUp = !parked.precious || (isWhole && isCurrent);
  if (!isUsedUp && (!isWhole || planner.overwrite)) {
    warnings.push(`Its earlier edits are in ${parked.folder}.`);
  }
  for (const { folder, precious } of parkedCopiesOf(planner, name)) {
    if (precious && folder !== parked.folder) warnings.push(`Its earlier edits are in ${folder}.`);
  }
  return { saved: new Map(fitting), consumes: isUsedUp ? parked.folder : null };
}

/** Git may have brought the folder back with edits, to which an unedited copy has nothing to add. */
function isOutdone(planner: Planner, [path, { occupant, placed }]: [string, Saved]): boolean {
  const { workspace, placements, limits, overwrite } = planner;
  if (overwrite || occupant.kind !== "folder" || !placed) return false;
  if (!asDigested(workspace, occupant.tree, placed.digest)) return false;
  const present = readOccupant(path, limits);
  if (present.kind !== "folder") return false;
  const { state, intact } = placements.compare(path, present.tree);
  return state !== "unmanaged" && !intact;
}

/** For a skill that is enabled with no backup to come back from. */
export function strayWarnings({ workspace, scope, placements }: Planner, name: string): string[] {
  const date = placements.parked.get(name);
  if (date !== undefined) {
    return [
      `It was disabled here with edits on ${date.slice(0, 10)}, which are not among the backups in ${workspace.user.stateDir}. Look on the machine, or under the SKILLBERTH_HOME, that disabled it.`,
    ];
  }
  return strayBackups(workspace, scope, name)
    .filter(({ action }) => action === "disable")
    .map(
      ({ saved, folder }) =>
        `It was disabled with edits at ${saved[0]}, which is gone. If this project lay there, copy them from ${folder}.`,
    );
}

/** A frozen restore gives the exact bytes, so it passes parked edits by. */
export function stillParked({ scope }: Planner, name: string, { folder }: Backup): string {
  const restore = next("install-locked", { scope });
  return wordHint(
    advise`${name} was disabled here with edits. They stay in ${folder} until ${restore} brings them back.`,
  );
}
