import { advise, closestMatch, next, usage, wordHint } from "@skillberth/schema";
import { type Environment, readIfPresent, type Scope } from "@skillberth/workspace";
import { EMPTY_LOCK, type LockDocument } from "./document.js";
import { entriesFor, type Lock, type LockEntry } from "./entry.js";
import { lockPath, parseLock } from "./format.js";
import type { Side } from "./merge.js";
import { settleConflict } from "./settle.js";

export interface LockFile extends LockDocument {
  /** The file still holds git's conflict markers, and `lock` is what both sides come to. */
  conflicted: boolean;
  /** What settling them had to assume or choose. */
  warnings: string[];
}

export interface LockOptions {
  /** For git, which is asked only about a conflict. */
  env?: Environment;
  /** The side that wins where two branches changed one skill. Without it that is thrown. */
  prefer?: Side;
}

/** Empty when there is no lock. A corrupt or too new one is thrown. */
export function readLock(scope: Scope): Lock {
  return readLockFile(scope).lock;
}

export function readLockFile(scope: Scope, options: LockOptions = {}): LockFile {
  const path = lockPath(scope);
  const bytes = readIfPresent(path);
  if (!bytes) return { ...EMPTY_LOCK, conflicted: false, warnings: [] };
  try {
    return { ...parseLock(bytes, path), conflicted: false, warnings: [] };
  } catch (error) {
    const settled = settleConflict(scope, bytes, options);
    if (!settled) throw error;
    return { ...settled, conflicted: true };
  }
}

/** The named entries, or all of them when no name is given. A name covers all of its builds. */
export function selectEntries(
  scope: Scope,
  lock: Lock,
  names: readonly string[],
): [string, LockEntry][] {
  if (names.length === 0 || names.includes("*")) return [...lock];
  const hasBuilds = [...lock.values()].some(({ folder }) => folder);
  const selected = names.flatMap((typed): [string, LockEntry][] => {
    const name = typed.normalize("NFC");
    const entry = lock.get(name);
    const builds = hasBuilds ? entriesFor(lock, name) : [];
    if (builds.length > 0) return builds;
    if (entry) return [[name, entry]];
    const renamed = [...lock].filter(([, other]) => other.name === name);
    if (renamed.length === 1) return renamed;
    const near = closestMatch(name, [...lock.keys()]);
    const elsewhere =
      scope.kind === "project"
        ? advise`Add ${next("repeat", { scope: "user" })} for the user's skills. `
        : "";
    throw usage(
      "not-installed",
      `"${typed}" is not in ${lockPath(scope)}.`,
      near
        ? `Did you mean ${near}? ${wordHint(elsewhere)}`.trimEnd()
        : advise`${elsewhere}Adopt a skill that was installed another way with ${next("import", { scope })}.`,
    );
  });
  return [...new Map(selected)];
}
