// A change to folders and lock is a list of renames, written down before the first is made.
// Renaming the new lock into place commits it. Until then, whoever finds the journal undoes it.
//
// The journal is kept with the user, never in the project: a repository could otherwise ship
// one that moves any file on the machine.

import { createHash } from "node:crypto";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { DocumentFormat } from "@skillberth/schema";
import { readDocument } from "../files.js";
import { withMutex } from "../mutex.js";
import { type Scope, scopesOf, type Workspace } from "../workspace.js";
import { discard, isPresent, removeIfEmpty } from "./disk.js";

export interface Move {
  from: string;
  to: string;
}

export interface Journal {
  formatVersion: 1;
  /** Folders to delete when the work ends, either way. */
  staging: string[];
  moves: Move[];
  /** The staged lock. Once it has left this path, the moves stand. */
  commit: string | null;
}

export const JOURNAL_FORMAT: DocumentFormat<Journal> = { name: "journal", version: 1 };

/** Names a scope among the user's files. */
export function scopeKey(scope: Scope): string {
  if (scope.kind === "user") return "user";
  const readable = basename(scope.root).replace(/[^\w-]/g, "");
  return `${readable.slice(0, 32)}-${createHash("sha256").update(scope.root).digest("hex").slice(0, 12)}`;
}

export function journalPath({ user }: Workspace, scope: Scope): string {
  return join(user.stateDir, "journals", `${scopeKey(scope)}.json`);
}

/** Runs `work` while nobody else changes the scope, after settling what a crash left. */
export function exclusively<T>(
  workspace: Workspace,
  scope: Scope,
  work: () => T,
  onWait?: () => void,
): Promise<T> {
  const settled = (): T => {
    const path = journalPath(workspace, scope);
    const journal = readDocument(JOURNAL_FORMAT, path);
    if (journal) settle(path, journal);
    return work();
  };
  return withMutex(join(scope.stateDir, "lock.mutex"), settled, { onWait });
}

/** Finishes or undoes an interrupted change, so that folders and lock are both old or both new. */
export async function recover(workspace: Workspace, scopes = scopesOf(workspace)): Promise<void> {
  for (const scope of scopes) {
    if (isPresent(journalPath(workspace, scope))) await exclusively(workspace, scope, () => {});
  }
}

/** May itself be interrupted and run again. Returns the folders that could not be deleted. */
export function settle(path: string, { staging, moves, commit }: Journal): string[] {
  if (commit !== null && isPresent(commit)) {
    for (const { from, to } of moves.toReversed()) {
      if (isPresent(from) || !isPresent(to)) continue;
      mkdirSync(dirname(from), { recursive: true });
      renameSync(to, from);
    }
    // First, so that a half-deleted staging folder is never taken for moves that were made.
    rmSync(commit);
  }
  const left = staging.filter((folder) => !discard(folder));
  rmSync(path, { force: true });
  removeIfEmpty(dirname(path));
  return left;
}
