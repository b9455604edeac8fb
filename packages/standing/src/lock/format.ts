import { join } from "node:path";
import { HARNESSES, isFolderAgent } from "@skillberth/discover";
import { type DocumentFormat, formatDocument, parseDocument, unsafe } from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";
import { folderKey, isFolderName } from "../names.js";
import { type FollowedSet, type LockDocument, type Refusal, standingRefusals } from "./document.js";
import { agentOfTarget, canonical, type Lock, type LockEntry, sortedRecord } from "./entry.js";

interface StoredLock {
  formatVersion: 1;
  skills: Record<string, LockEntry>;
  sets?: Record<string, FollowedSet>;
  declined?: Record<string, string[]>;
}

export const LOCK_FORMAT: DocumentFormat<StoredLock> = { name: "lock", version: 1 };
const AGENT_IDS = new Set(HARNESSES.map(({ id }) => id));

export function lockPath(scope: Scope): string {
  return join(scope.stateDir, "lock.json");
}

/** Throws on a corrupt or too new one. `path` only names it in that error. */
export function parseLock(content: Uint8Array | string, path: string): LockDocument {
  const { skills, sets = {}, declined = {} } = parseDocument(LOCK_FORMAT, content, path);
  return {
    lock: toLock(skills, path),
    sets: new Map(Object.entries(sets)),
    declined: Object.entries(declined).flatMap(([followed, names]) =>
      names.map((name): Refusal => [followed, name]),
    ),
  };
}

/** Reads a lock that another document holds. */
export function fromStoredLock(stored: object, path: string): Lock {
  return parseLock(formatDocument(stored), path).lock;
}

function toLock(skills: StoredLock["skills"], path: string): Lock {
  const lock = new Map(Object.entries(skills));
  const problem = problemIn(lock);
  if (!problem) return lock;
  const upgrade = problem.includes("unknown agent") ? " A newer Skillberth may know it." : "";
  const hint = `Repair that entry, or restore the file from git.${upgrade}`;
  throw unsafe("lock-corrupt", `${path} cannot be read: ${problem}.`, hint);
}

/** The lock as it is stored. The same entries always give the same text. Throws what no reader would take. */
export function toStoredLock(document: LockDocument): StoredLock {
  const { lock, sets } = document;
  const problem = problemIn(lock);
  if (problem) {
    const hint = "Nothing was changed. Leave that skill out, or take it from another place.";
    throw unsafe("lock-entry-invalid", `The lock cannot record this: ${problem}.`, hint);
  }
  const entries = [...lock].map(([name, entry]) => [name, canonical(entry)] as const);
  const declined = standingRefusals(document);
  return {
    formatVersion: 1,
    skills: sortedRecord(entries),
    ...(sets.size > 0 && { sets: sortedRecord([...sets]) }),
    ...(Object.keys(declined).length > 0 && { declined }),
  };
}

/** What the schema cannot say. */
function problemIn(lock: Lock): string | null {
  const folders = new Set<string>();
  for (const [name, entry] of lock) {
    const problem = folders.has(folderKey(name))
      ? "differs from another skill only in letter case"
      : entryProblem(name, entry);
    if (problem) return `${JSON.stringify(name)} ${problem}`;
    folders.add(folderKey(name));
  }
  return null;
}

function entryProblem(
  name: string,
  { folder = name, source, agents, targets }: LockEntry,
): string | null {
  if (!isFolderName(name) || !isFolderName(folder)) return "is not a folder's name";
  if (/\p{Cc}/u.test(Object.values(source).join())) return "has a control character in its source";
  if (targets.length === 0) return "has no target";
  const unknown = [...agents, ...targets.map(agentOfTarget)].find(
    (id) => !AGENT_IDS.has(id) && !isFolderAgent(id),
  );
  return unknown === undefined ? null : `names the unknown agent ${JSON.stringify(unknown)}`;
}
