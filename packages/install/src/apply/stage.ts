// Turns one step of a plan into staged files and the renames that will put them in place.
import { lstatSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { writeFiles } from "@skillberth/bundle";
import { systemCode, unsafe } from "@skillberth/schema";
import type { LockEntry } from "@skillberth/standing";
import { isPresent, nearestPresent, realPath, type Transaction } from "@skillberth/workspace";
import type { Filling, PlannedWrite, SpotChange } from "../plan/model.js";
import type { Work } from "../plan/work.js";
import { openBackup, tidyBackups } from "./backup.js";

export interface Staged {
  /** The lock's new entry. Its mode is `copy` if links were planned and could not be made. */
  entry: LockEntry | null;
  /** The folder that holds what was replaced. */
  backup: string | null;
  /** @internal The date of that backup, if edits wait in it until the skill is enabled. */
  parkedAt?: string;
  /** Places that got a junction, or a copy, because the system refused a symbolic link. */
  fallbacks: { path: string; used: "junction" | "copy" }[];
}

export function stage(transaction: Transaction, work: Work, step: PlannedWrite): Staged {
  const { links, fallbacks } = stageLinks(transaction, step);
  let { after: entry, spots } = step;
  if (entry && !step.before && fallbacks.some(({ used }) => used === "copy")) {
    // A first install simply becomes a copy install, with no managed copy for links to reach.
    entry = { ...entry, mode: "copy" };
    spots = spots.filter(({ filling }) => filling?.kind === "link");
    links.clear();
  }

  const backup = openBackup(transaction, work, step, spots);
  for (const spot of spots) {
    const { path, filling } = spot;
    const fresh = filling && (links.get(path) ?? stageFolder(transaction, path, filling, step));
    const old = spot.found === "nothing" ? null : transaction.takeAway(path, backup?.slotOf(spot));
    const carried = spot.carryFrom ?? old;
    if (fresh && carried) carryOver(transaction, spot, carried, fresh);
    if (fresh) transaction.move(fresh, path);
  }
  if (backup) transaction.move(backup.staged, backup.folder);
  tidyBackups(transaction, work, step, backup !== null);
  return { entry, backup: backup?.folder ?? null, parkedAt: backup?.parkedAt, fallbacks };
}

function stageFolder(
  transaction: Transaction,
  path: string,
  filling: Filling,
  step: PlannedWrite,
): string {
  if (filling.kind === "saved") {
    // Only a rollback empties its backup: a copy of the project may still wait for a disabled one.
    return step.action === "rollback"
      ? transaction.bringNear(filling.path, dirname(path))
      : transaction.copyNear(filling.path, dirname(path));
  }
  const tree = filling.kind === "tree" ? filling.load() : step.load?.();
  if (!tree) {
    // A plan holds the bytes for each link that it saw to be due.
    const message = `The link at ${path} changed while this was planned, and cannot be made again.`;
    throw unsafe("link-failed", message, "No skill was touched. Run it again.");
  }
  const staged = transaction.scratchNear(dirname(path));
  writeFiles(tree.files, staged);
  return staged;
}

function stageLinks(
  transaction: Transaction,
  { spots }: PlannedWrite,
): Pick<Staged, "fallbacks"> & { links: Map<string, string> } {
  const links = new Map<string, string>();
  const fallbacks: Staged["fallbacks"] = [];
  for (const { path, filling } of spots) {
    if (filling?.kind !== "link") continue;
    const staged = transaction.scratchNear(dirname(path));
    // Relative, so that the project can be moved. Windows allows anyone a junction, which is not.
    const isLink = tryLink(relative(dirname(path), filling.target), staged, "dir");
    const isJunction = !isLink && tryLink(filling.target, staged, "junction");
    if (isLink || isJunction) links.set(path, staged);
    if (!isLink) fallbacks.push({ path, used: isJunction ? "junction" : "copy" });
  }
  return { links, fallbacks };
}

function tryLink(target: string, path: string, type: "dir" | "junction"): boolean {
  try {
    symlinkSync(target, path, type);
    return true;
  } catch (error) {
    if (["EPERM", "EACCES", "ENOTSUP", "ENOSYS"].includes(systemCode(error) ?? "")) return false;
    throw error;
  }
}

/** What cannot be carried, since the new version has something else there, stays in the backup. */
function carryOver(transaction: Transaction, spot: SpotChange, old: string, fresh: string): void {
  for (const path of spot.carry) {
    // Through a link within the skill, the same thing is listed twice.
    const parent = dirname(join(realPath(spot.carryFrom ?? spot.path), path));
    if (realPath(parent) !== parent || isPresent(join(fresh, path))) continue;
    if (lstatSync(nearestPresent(join(fresh, path))).isDirectory()) {
      transaction.move(join(old, path), join(fresh, path));
    }
  }
}
