// Turns one step of a plan into staged files and the renames that will put them in place.
import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { writeFiles } from "@skillberth/bundle";
import { formatDocument, systemCode, unsafe } from "@skillberth/schema";
import { type LockEntry, readStored, storeFolder, toStoredLock } from "@skillberth/standing";
import {
  holdStored,
  isPresent,
  nearestPresent,
  realPath,
  type Transaction,
} from "@skillberth/workspace";
import {
  BACKUP_FILE,
  backupNumbers,
  backupsFolder,
  listBackups,
  type StoredBackup,
} from "../backups.js";
import type { Filling, SpotChange, Step } from "../plan/model.js";
import type { Work } from "../plan/planner.js";

export interface Staged {
  /** The lock's new entry. Its mode is `copy` if links were planned and could not be made. */
  entry: LockEntry | null;
  /** The folder that holds what was replaced. */
  backup: string | null;
  /** Places that got a junction, or a copy, because the system refused a symbolic link. */
  fallbacks: { path: string; used: "junction" | "copy" }[];
}

export function stage(transaction: Transaction, work: Work, step: Step): Staged {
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
    if (spot.found !== "nothing") {
      const old = transaction.takeAway(path, backup?.slotOf(spot));
      if (fresh) carryOver(transaction, spot, old, fresh);
    }
    if (fresh) transaction.move(fresh, path);
  }
  if (backup) transaction.move(backup.staged, backup.folder);
  for (const folder of spentBackups(work, step, backup !== null)) transaction.takeAway(folder);
  return { entry, backup: backup?.folder ?? null, fallbacks };
}

/** A new backup supersedes the earlier ones that hold nothing of the user's. */
function spentBackups({ workspace, scope }: Work, step: Step, isBackedUp: boolean): Set<string> {
  const supersedes = isBackedUp && step.action !== "disable";
  const earlier = supersedes ? listBackups(workspace, scope, step.name) : [];
  const spent = new Set(earlier.filter(({ precious }) => !precious).map(({ folder }) => folder));
  return step.consumes ? spent.add(step.consumes) : spent;
}

function stageFolder(transaction: Transaction, path: string, filling: Filling, step: Step): string {
  if (filling.kind === "saved") return transaction.bringNear(filling.path, dirname(path));
  const tree = filling.kind === "tree" ? filling.load() : step.load?.();
  if (!tree) {
    const message = `No link can be made at ${path}.`;
    throw unsafe("link-failed", message, "Install the skill again with --copy.");
  }
  const staged = transaction.scratchNear(dirname(path));
  writeFiles(tree.files, staged);
  return staged;
}

function stageLinks(
  transaction: Transaction,
  { spots }: Step,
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
    const parent = dirname(join(spot.path, path));
    if (realPath(parent) !== parent || isPresent(join(fresh, path))) continue;
    if (lstatSync(nearestPresent(join(fresh, path))).isDirectory()) {
      transaction.move(join(old, path), join(fresh, path));
    }
  }
}

function openBackup(
  transaction: Transaction,
  { workspace, scope }: Work,
  { name, action, before, after }: Step,
  spots: readonly SpotChange[],
): { staged: string; folder: string; slotOf(spot: SpotChange): string } | null {
  const isLost = before !== null && before.digest !== after?.digest;
  const precious = spots.some((spot) => spot.precious);
  if (!precious && !isLost && !["remove", "disable", "rollback"].includes(action)) return null;

  const baseline = before && readStored(storeFolder(workspace), before.digest);
  const saved = spots.filter(({ found }) => found !== "nothing");
  const record: StoredBackup = {
    formatVersion: 1,
    action,
    date: workspace.now().toISOString(),
    lock: toStoredLock(new Map(before ? [[name, before]] : [])),
    saved: saved.map(({ path }) => path),
    // Adopted bytes were never seen at a source, so this may be their only copy.
    precious: precious || (isLost && !baseline?.receipts.length),
    wrote: spots.flatMap(({ filling }) =>
      filling && filling.kind !== "link" ? filling.digest : [],
    ),
  };
  const backups = backupsFolder(workspace, scope);
  const staged = transaction.scratchNear(backups);
  mkdirSync(staged);
  writeFileSync(join(staged, BACKUP_FILE), formatDocument(record));
  if (baseline) holdStored(workspace, baseline.tree.digest, staged);

  const [highest = 0] = backupNumbers(join(backups, name));
  return {
    staged,
    folder: join(backups, name, String(highest + 1)),
    slotOf: (spot) => join(staged, String(saved.indexOf(spot))),
  };
}
