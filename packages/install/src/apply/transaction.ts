import { randomBytes } from "node:crypto";
import { cpSync, lstatSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { formatDocument, systemCode } from "@skillberth/schema";
import { LOCK_FORMAT, type Lock, lockPath, toStoredLock } from "@skillberth/standing";
import {
  type Journal,
  journalPath,
  nearestPresent,
  realPath,
  type Scope,
  settle,
  type Workspace,
  writeAtomically,
  writeDocument,
} from "@skillberth/workspace";

/**
 * Collects a change in staging folders, then makes it by renames alone, which need no disk space
 * and show a harness either a whole skill or none. Use it only inside `exclusively`.
 */
export class Transaction {
  readonly #journal: Journal = { formatVersion: 1, staging: [], moves: [], commit: null };
  readonly #journalPath: string;
  readonly #lockPath: string;
  readonly #stateFolders: string[];
  readonly #stagingFor = new Map<string, string>();
  readonly #id = randomBytes(4).toString("hex");
  #count = 0;

  constructor(workspace: Workspace, scope: Scope) {
    this.#journalPath = journalPath(workspace, scope);
    this.#lockPath = realPath(lockPath(scope));
    this.#stateFolders = [scope.stateDir, workspace.user.stateDir];
  }

  /** An unused path from which a rename reaches `folder`, and where no harness looks. */
  scratchNear(folder: string): string {
    const staging = this.#stagingFor.get(folder) ?? this.#openStaging(folder);
    this.#stagingFor.set(folder, staging);
    return join(staging, String(this.#count++));
  }

  /** Plans a rename. If `to` is present now, `from` must be too, or it could not be undone. */
  move(from: string, to: string): void {
    this.#journal.moves.push({ from, to });
  }

  /** `path` itself if a rename takes it into `folder`; else a copy from which one does. */
  bringNear(path: string, folder: string): string {
    return canRename(dirname(path), folder) ? path : copy(path, this.scratchNear(folder));
  }

  /** Plans to take `path` away, into `keepAt` if given. Returns where its content then lies. */
  takeAway(path: string, keepAt?: string): string {
    const direct = keepAt !== undefined && canRename(dirname(path), dirname(keepAt));
    const to = direct ? keepAt : this.scratchNear(dirname(path));
    if (keepAt !== undefined && !direct) copy(path, keepAt);
    this.move(path, to);
    return to;
  }

  /** Makes the renames, the lock's last. With null the lock's file is left as it is. */
  commit(lock: Lock | null): void {
    const staged = this.scratchNear(dirname(this.#lockPath));
    if (lock) writeDocument(LOCK_FORMAT, staged, toStoredLock(lock));
    else writeFileSync(staged, "");
    this.#journal.commit = staged;
    this.#record();

    const made = new Set<string>();
    for (const { from, to } of this.#journal.moves) {
      if (!made.has(dirname(to))) mkdirSync(dirname(to), { recursive: true });
      made.add(dirname(to));
      renameSync(from, to);
    }
    if (lock) renameSync(staged, this.#lockPath);
    else rmSync(staged);
  }

  /** Undoes all unless it was committed. Returns the staging folders that could not be deleted. */
  end(): string[] {
    return settle(this.#journalPath, this.#journal);
  }

  #openStaging(folder: string): string {
    const near = [...this.#stateFolders, dirname(folder)].find((it) => canRename(it, folder));
    const staging = join(near ?? folder, `.skillberth-staging-${this.#id}`);
    // A skills folder that is a mount of its own leaves only its inside. Harnesses skip this name.
    const unseen = near ? staging : join(staging, "node_modules");
    if (!this.#journal.staging.includes(staging)) {
      this.#journal.staging.push(staging);
      this.#record();
      mkdirSync(unseen, { recursive: true });
    }
    return unseen;
  }

  #record(): void {
    writeAtomically(this.#journalPath, formatDocument(this.#journal));
  }
}

function canRename(fromFolder: string, toFolder: string): boolean {
  const [from, to] = [nearestPresent(fromFolder), nearestPresent(toFolder)];
  if (statSync(from).dev !== statSync(to).dev) return false;
  // Bind mounts share a device. Linux says EXDEV before it looks for the file, so none is needed.
  const absent = `.skillberth-${randomBytes(4).toString("hex")}`;
  try {
    renameSync(join(from, absent), join(to, absent));
  } catch (error) {
    if (systemCode(error) === "EXDEV") return false;
  }
  return true;
}

function copy(from: string, to: string): string {
  const hasContent = (path: string): boolean => {
    const stats = lstatSync(path);
    return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
  };
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: hasContent });
  return to;
}
