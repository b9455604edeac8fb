// What one step of a plan does to a skill's backups.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatDocument } from "@skillberth/schema";
import { arrivalsOf, EMPTY_LOCK, getTree, toStoredLock } from "@skillberth/standing";
import { holdStored, readDocument, type Transaction } from "@skillberth/workspace";
import {
  BACKUP_FILE,
  BACKUP_FORMAT,
  backupNumbers,
  backupsFolder,
  listBackups,
  PUT_BACK,
  type StoredBackup,
} from "../backups.js";
import type { PlannedWrite, SpotChange } from "../plan/model.js";
import { enabled } from "../plan/place.js";
import type { Work } from "../plan/work.js";

export interface OpenBackup {
  staged: string;
  folder: string;
  parkedAt: string | undefined;
  slotOf(spot: SpotChange): string;
}

/** Null when the step replaces nothing that anyone could want back. */
export function openBackup(
  transaction: Transaction,
  { workspace, scope }: Work,
  { name, action, former, after }: PlannedWrite,
  spots: readonly SpotChange[],
): OpenBackup | null {
  const isLost = former !== null && former.digest !== after?.digest;
  const precious = spots.some((spot) => spot.precious);
  if (!precious && !isLost && !["remove", "disable", "rollback"].includes(action)) return null;

  const saved = spots.filter(({ found }) => found !== "nothing");
  const placed = saved.flatMap((spot, index) =>
    spot.placed === undefined ? [] : [[index, spot.placed] as const],
  );
  const entry = former && action === "disable" ? enabled(former) : former;
  // Adopted bytes were never seen at a source, so this may be their only copy.
  const isOnlyCopy = isLost && arrivalsOf(workspace, former.digest).length === 0;
  const record: StoredBackup = {
    formatVersion: 1,
    action,
    date: workspace.now().toISOString(),
    root: scope.root,
    lock: toStoredLock({ ...EMPTY_LOCK, lock: new Map(entry ? [[name, entry]] : []) }),
    saved: saved.map(({ path }) => path),
    placed: Object.fromEntries(placed),
    precious: precious || isOnlyCopy,
    wrote: spots.flatMap(({ filling }) =>
      filling && filling.kind !== "link" ? filling.digest : [],
    ),
  };

  const backups = backupsFolder(workspace, scope);
  const staged = transaction.scratchNear(backups);
  mkdirSync(staged);
  writeFileSync(join(staged, BACKUP_FILE), formatDocument(record));
  const baselines = [former, ...saved.map((spot) => spot.placed)].flatMap((it) => it?.digest ?? []);
  for (const digest of new Set(baselines)) {
    if (getTree(workspace, digest)) holdStored(workspace, digest, staged);
  }

  const [highest = 0] = backupNumbers(join(backups, name));
  return {
    staged,
    folder: join(backups, name, String(highest + 1)),
    parkedAt: action === "disable" && precious ? record.date : undefined,
    slotOf: (spot) => join(staged, String(saved.indexOf(spot))),
  };
}

/** A new backup supersedes the earlier ones that hold nothing of the user's. */
export function tidyBackups(
  transaction: Transaction,
  { workspace, scope }: Work,
  { name, action, consumes, unparks }: PlannedWrite,
  isBackedUp: boolean,
): void {
  const supersedes = isBackedUp && action !== "disable";
  if (!supersedes && !unparks && !consumes) return;
  for (const backup of listBackups(workspace, scope, name)) {
    const { folder, precious } = backup;
    const isUnparked = unparks && backup.action === "disable";
    const isRolledBackTo = action === "rollback" && folder === consumes;
    if (isRolledBackTo || (!precious && (supersedes || isUnparked))) {
      transaction.takeAway(folder);
    } else if (isUnparked) {
      const path = join(folder, BACKUP_FILE);
      const stored = readDocument(BACKUP_FORMAT, path) as StoredBackup;
      const outcome = folder === consumes ? PUT_BACK : action;
      transaction.writeDocument(BACKUP_FORMAT, path, { ...stored, action: outcome });
    }
  }
}
