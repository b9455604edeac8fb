// Each backup is a numbered folder that a person can open: backup.json, the replaced folders as
// they were, and the bytes they started from. So it outlives the cache.
import { dirname, join, relative } from "node:path";
import { type DocumentFormat, expected } from "@skillberth/schema";
import { fromStoredLock, isFolderName, type LockEntry } from "@skillberth/standing";
import {
  checkoutOf,
  contains,
  isPresent,
  keptFolder,
  namesIn,
  readDocument,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";

export interface StoredBackup {
  formatVersion: 1;
  action: string;
  date: string;
  /** Where the scope lay then. The first release did not note it. */
  root?: string;
  /** A lock with only this skill's entry, for the bytes that were placed. */
  lock: object;
  /** Where each saved folder lay. The first is now the folder `0`, and so on. */
  saved: string[];
  /** By the same numbers: the entry that each was filled from, or null if that is not known. */
  placed?: Record<number, LockEntry | null>;
  /** It holds edits or unmanaged files, so it is never deleted. */
  precious: boolean;
  /** The digests that the change left in their place. */
  wrote: string[];
}

/** An installed skill as it was before some change. */
export interface Backup extends Omit<StoredBackup, "formatVersion" | "lock"> {
  number: number;
  folder: string;
  /** Null when the lock did not have the skill then. */
  entry: LockEntry | null;
}

/** The `action` of a disabled skill's backup once its edits are in place again. */
export const PUT_BACK = "disable-ended";

export const BACKUP_FILE = "backup.json";
export const BACKUP_FORMAT: DocumentFormat<StoredBackup> = { name: "backup", version: 1 };

export function backupsFolder(workspace: Workspace, scope: Scope): string {
  return keptFolder(workspace, scope, "backups");
}

/** Newest first. */
export function listBackups(workspace: Workspace, scope: Scope, name: string): Backup[] {
  const backups = readBackups(backupsFolder(workspace, scope), name);
  if (backups.length === 0) return [];
  const { rebase } = checkoutOf(workspace, scope);
  const presentPath = (path: string, root: string | undefined): string =>
    root !== undefined && contains(root, path)
      ? join(scope.root, relative(root, path))
      : rebase(path);
  return backups.map((backup) => ({
    ...backup,
    saved: backup.saved.map((path) => presentPath(path, backup.root)),
  }));
}

/**
 * Edits to that skill, kept for a project whose folder is gone. If this one was moved before it had
 * a marker they may be its own, but they may as well be another clone's, so they are only named.
 */
export function strayBackups(workspace: Workspace, scope: Scope, name: string): Backup[] {
  const own = backupsFolder(workspace, scope);
  const others = namesIn(dirname(own)).map((key) => join(dirname(own), key));
  const isGone = (path: string): boolean => !isPresent(dirname(path));
  const readable = (folder: string): Backup[] => {
    try {
      return readBackups(folder, name);
    } catch (error) {
      // Another project's damaged backup must not stop this one.
      expected(error);
      return [];
    }
  };
  return others
    .filter((folder) => folder !== own)
    .flatMap(readable)
    .filter(({ precious, saved }) => precious && saved.every(isGone));
}

function readBackups(backups: string, name: string): Backup[] {
  if (!isFolderName(name)) return [];
  const parent = join(backups, name);
  return backupNumbers(parent).flatMap((number) => {
    const folder = join(parent, String(number));
    const path = join(folder, BACKUP_FILE);
    const stored = readDocument(BACKUP_FORMAT, path);
    if (!stored) return [];
    const { formatVersion: _, lock, ...facts } = stored;
    return { ...facts, number, folder, entry: fromStoredLock(lock, path).get(name) ?? null };
  });
}

/** Highest first. */
export function backupNumbers(folder: string): number[] {
  const names = namesIn(folder).filter((name) => /^\d+$/.test(name));
  return names.map(Number).sort((left, right) => right - left);
}
