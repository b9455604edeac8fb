import { join } from "node:path";
import { HARNESSES } from "@skillberth/discover";
import {
  closestMatch,
  compareText,
  type DocumentFormat,
  parseDocument,
  unsafe,
  usage,
} from "@skillberth/schema";
import { readDocument, type Scope, type SourceKind } from "@skillberth/workspace";
import { folderKey, isFolderName } from "./names.js";

/** An origin as the lock spells it: with no machine path, and no claim to trust. */
export interface LockedSource {
  /** `own` is a skill of a library; `adopted` was found installed, with no known source. */
  kind: SourceKind | "own" | "adopted";
  /** A local path is relative to the scope's root. For `own`: `project` or `user`. */
  location: string;
  path: string;
  ref?: string;
  resolved?: string;
}

export interface LockEntry {
  /** The skill's own name, where its folder has another. */
  name?: string;
  source: LockedSource;
  selfContained?: true;
  version: string | null;
  /** Of the bytes as the source gave them: the baseline for local edits. */
  digest: string;
  executable?: string[];
  requires?: Record<string, string>;
  agents: string[];
  /** The agents whose own folder holds the skill. The others read one of those folders. */
  targets: string[];
  mode: "copy" | "link";
  pinned?: { reason?: string };
  disabled?: true;
}

/** What is installed in a scope, by folder name. Anyone can write a lock, so it confers no trust. */
export type Lock = ReadonlyMap<string, LockEntry>;

interface StoredLock {
  formatVersion: 1;
  skills: Record<string, LockEntry>;
}

export const LOCK_FORMAT: DocumentFormat<StoredLock> = { name: "lock", version: 1 };
const AGENT_IDS = new Set(HARNESSES.map(({ id }) => id));

export function lockPath(scope: Scope): string {
  return join(scope.stateDir, "lock.json");
}

/** Empty when there is no lock. A corrupt or too new one is thrown. */
export function readLock(scope: Scope): Lock {
  const path = lockPath(scope);
  return toLock(readDocument(LOCK_FORMAT, path)?.skills ?? {}, path);
}

/** Reads a lock that another document holds. */
export function fromStoredLock(stored: object, path: string): Lock {
  return toLock(parseDocument(LOCK_FORMAT, JSON.stringify(stored), path).skills, path);
}

function toLock(skills: StoredLock["skills"], path: string): Lock {
  const lock = new Map(Object.entries(skills));
  const folders = new Set<string>();
  for (const [name, entry] of lock) {
    const problem = folders.has(folderKey(name))
      ? "differs from another skill only in letter case"
      : entryProblem(name, entry);
    folders.add(folderKey(name));
    if (problem) {
      const message = `${path} cannot be read: ${JSON.stringify(name)} ${problem}.`;
      const upgrade = problem.includes("unknown agent") ? " A newer Skillberth may know it." : "";
      const hint = `Repair that entry, or restore the file from git.${upgrade}`;
      throw unsafe("lock-corrupt", message, hint);
    }
  }
  return lock;
}

/** The lock as it is stored. The same entries always give the same text. */
export function toStoredLock(lock: Lock): StoredLock {
  const entries = [...lock].map(([name, entry]) => [name, canonical(entry)] as const);
  return { formatVersion: 1, skills: sortedRecord(entries) };
}

export function sameEntry(left: LockEntry | null, right: LockEntry | null): boolean {
  return JSON.stringify(left && canonical(left)) === JSON.stringify(right && canonical(right));
}

/** The named entries, or all of them when no name is given. */
export function selectEntries(
  scope: Scope,
  lock: Lock,
  names: readonly string[],
): [string, LockEntry][] {
  if (names.length === 0 || names.includes("*")) return [...lock];
  const selected = names.map((typed): [string, LockEntry] => {
    const name = typed.normalize("NFC");
    const entry = lock.get(name);
    if (entry) return [name, entry];
    const renamed = [...lock].filter(([, other]) => other.name === name);
    if (renamed[0] && renamed.length === 1) return renamed[0];
    const near = closestMatch(name, [...lock.keys()]);
    const elsewhere = scope.kind === "project" ? "Add -g for the user's skills. " : "";
    throw usage(
      "not-installed",
      `"${typed}" is not in ${lockPath(scope)}.`,
      near
        ? `Did you mean ${near}? ${elsewhere}`.trimEnd()
        : `${elsewhere}\`skillberth import\` adopts skills that were installed another way.`,
    );
  });
  return [...new Map(selected)];
}

function entryProblem(name: string, { source, agents, targets }: LockEntry): string | null {
  if (!isFolderName(name)) return "is not a folder's name";
  if (/\p{Cc}/u.test(Object.values(source).join())) return "has a control character in its source";
  if (targets.length === 0) return "has no target";
  const unknown = [...agents, ...targets].find((id) => !AGENT_IDS.has(id));
  return unknown === undefined ? null : `names the unknown agent ${JSON.stringify(unknown)}`;
}

function canonical(entry: LockEntry): LockEntry {
  const { kind, location, path, ref, resolved } = entry.source;
  const requires = Object.entries(entry.requires ?? {});
  return {
    name: entry.name,
    source: { kind, location, path, ref, resolved },
    selfContained: entry.selfContained,
    version: entry.version,
    digest: entry.digest,
    executable: entry.executable?.length ? entry.executable.toSorted(compareText) : undefined,
    requires: requires.length > 0 ? sortedRecord(requires) : undefined,
    agents: entry.agents.toSorted(),
    targets: entry.targets.toSorted(),
    mode: entry.mode,
    pinned: entry.pinned,
    disabled: entry.disabled,
  };
}

function sortedRecord<T>(entries: readonly (readonly [string, T])[]): Record<string, T> {
  return Object.fromEntries(entries.toSorted(([left], [right]) => compareText(left, right)));
}
