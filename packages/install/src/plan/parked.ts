// A disabled skill's folders wait in a backup, edits and all, while the lock may move on.
import type { Pipeline } from "@skillberth/review";
import type { LockEntry } from "@skillberth/standing";
import { type Backup, listBackups, strayBackups } from "../backups.js";
import type { PlannedWrite } from "./model.js";
import type { Saved } from "./place.js";
import type { Planner } from "./planner.js";
import { savedIn } from "./recall.js";

/** Git may bring a folder back to be disabled again, which must not bury the edits of the first. */
export function parkedCopyOf({ workspace, scope }: Planner, name: string): Backup | undefined {
  const parked = listBackups(workspace, scope, name).filter(({ action }) => action === "disable");
  return parked.find(({ precious }) => precious) ?? parked[0];
}

/** The folders that go back, and whether the backup is then used up. */
export function unpark(
  planner: Planner,
  pipeline: Pipeline,
  [name, entry]: readonly [string, LockEntry],
  parked: Backup,
  warnings: string[],
): { saved: Map<string, Saved> } & Pick<PlannedWrite, "consumes"> {
  const spots = planner.targets.spotsOf(name, entry);
  const isSameMode = parked.entry?.mode === entry.mode;
  const hasItsSpot = ([path]: [string, Saved]): boolean =>
    isSameMode && spots.some((spot) => spot.path === path);
  const all = [...savedIn(planner, pipeline, name, parked)];
  const fitting = all.filter(hasItsSpot);

  const isWhole = fitting.length === all.length;
  const isCurrent = fitting.every(([, { placed }]) => placed?.digest === entry.digest);
  const isUsedUp = !parked.precious || (isWhole && isCurrent);
  if (!isUsedUp && (!isWhole || planner.overwrite)) {
    warnings.push(`Its earlier edits are in ${parked.folder}.`);
  }
  return { saved: new Map(fitting), consumes: isUsedUp ? parked.folder : null };
}

export function strayWarnings({ workspace, scope }: Planner, name: string): string[] {
  return strayBackups(workspace, scope, name)
    .filter(({ action }) => action === "disable")
    .map(
      ({ saved, folder }) =>
        `It was disabled with edits at ${saved[0]}, which is gone. If this project lay there, copy them from ${folder}.`,
    );
}
