// A change is a list of renames, written down before the first is made. Deleting one empty file
// commits it. Until then, whoever finds the journal undoes it.
//
// The journal is kept with the user, never in the project: a repository could otherwise ship
// one that moves any file on the machine.
import { lstatSync, mkdirSync, mkdtempSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type DocumentFormat, formatDocument } from "@skillberth/schema";
import { readDocument } from "../files.js";
import { contains, type Workspace } from "../workspace.js";
import {
  copy,
  discard,
  isPresent,
  namesIn,
  remove,
  removeIfEmpty,
  rename,
  replaceFile,
} from "./disk.js";

export interface Rename {
  from: string;
  to: string;
  /** Where the file that this one replaces is kept meanwhile. */
  former?: string;
}

export interface Journal {
  formatVersion: 1 | 2;
  /** Where the project lay when this was written. */
  root?: string;
  /** Folders to delete when the work ends, either way. */
  staging: string[];
  moves: Rename[];
  /** Folders that the moves need and that were not there. */
  made?: string[];
  /** Once no file is at this path, the moves stand. */
  commit: string | null;
}

/** Something that was changed after a crash, and that undoing the crashed work would have lost. */
export interface Rescued {
  path: string;
  keptAt: string;
}

export const JOURNAL_FORMAT: DocumentFormat<Journal> = { name: "journal", version: 2 };

/** It exists only during or after an interrupted change, so one look tells that there is none. */
export function journalsFolder({ user }: Workspace): string {
  return join(user.stateDir, "journals");
}

export function journalPath(workspace: Workspace, key: string): string {
  return join(journalsFolder(workspace), `${key}.json`);
}

/** The keys of the journals that are there, whole or half written. */
export function pendingKeys(workspace: Workspace): Set<string> {
  return new Set(namesIn(journalsFolder(workspace)).map((name) => name.replace(/\.json.*/, "")));
}

export function writeJournal(path: string, journal: Journal): void {
  replaceFile(path, formatDocument(journal), { staged: draftOf(path) });
}

export function dropJournal(path: string): void {
  remove(path);
  removeIfEmpty(dirname(path));
}

/** Undoes all that is not committed, and may itself be interrupted. Returns what it could not delete. */
export function settle({ staging, moves, made = [], commit }: Journal): string[] {
  if (commit !== null && isPresent(commit)) {
    for (const move of moves.toReversed()) undo(move);
    for (const folder of made.toSorted().reverse()) removeIfEmpty(folder);
    // First, so that a half-deleted staging folder is never taken for moves that were made.
    remove(commit);
  }
  return staging.filter((folder) => !discard(folder));
}

/** Settles the journal of a process that died. `locate` says where one of its paths lies now. */
export function settleAbandoned(
  workspace: Workspace,
  key: string,
  locate: (path: string, journal: Journal) => string = (path) => path,
): Rescued[] {
  const path = journalPath(workspace, key);
  remove(draftOf(path));
  const stored = readDocument(JOURNAL_FORMAT, path);
  const journal = stored && mapPaths(stored, (it) => locate(it, stored));
  const rescued = journal ? endangeredBy(journal).map((it) => rescue(workspace, it)) : [];
  if (journal) settle(journal);
  dropJournal(path);
  return rescued;
}

function undo({ from, to, former }: Rename): void {
  const [source, target] = former === undefined ? [to, from] : [former, to];
  if (isPresent(from) || !isPresent(source)) return;
  mkdirSync(dirname(target), { recursive: true });
  rename(source, target);
}

/** Time passes between a crash and the next command, and people and git go on working. */
function endangeredBy({ staging, moves, commit }: Journal): { path: string; at: string }[] {
  if (commit === null || !isPresent(commit)) return [];
  const stagedAt = lstatSync(commit).mtimeMs;
  const isStaged = (path: string): boolean => staging.some((folder) => contains(folder, path));
  const filled = new Set(moves.filter(({ from }) => !isPresent(from)).map(({ to }) => to));
  return moves.flatMap(({ from, to, former }) => {
    if (!isPresent(to) || isStaged(from) === isStaged(to)) return [];
    // What was taken away cannot go back if someone else has filled its place.
    if (isStaged(to)) return isPresent(from) && !filled.has(from) ? { path: from, at: to } : [];
    const isPlaced = !isPresent(from) && (former === undefined || isPresent(former));
    return isPlaced && hasFileNewerThan(stagedAt, to) ? { path: to, at: to } : [];
  });
}

function hasFileNewerThan(time: number, path: string): boolean {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return stats.mtimeMs > time;
  return namesIn(path).some((name) => hasFileNewerThan(time, join(path, name)));
}

function rescue({ user, now }: Workspace, { path, at }: { path: string; at: string }): Rescued {
  const parent = join(user.stateDir, "rescued");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, `${now().toISOString().slice(0, 10)}-`));
  return { path, keptAt: copy(at, join(folder, basename(path))) };
}

function mapPaths(journal: Journal, map: (path: string) => string): Journal {
  return {
    ...journal,
    staging: journal.staging.map(map),
    moves: journal.moves.map(({ from, to, former }) => ({
      from: map(from),
      to: map(to),
      former: former && map(former),
    })),
    made: journal.made?.map(map),
    commit: journal.commit && map(journal.commit),
  };
}

/** A fixed name will do, since only the holder of the lock writes it. */
function draftOf(path: string): string {
  return `${path}.new`;
}
