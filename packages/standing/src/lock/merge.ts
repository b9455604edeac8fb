// Merges two branches' locks as data. Text will not do: two new entries that sort side by side
// conflict as lines, though they have nothing to do with each other.
import type { ThreeWay } from "@skillberth/versions";
import { folderKey } from "../names.js";
import { isDeclined, type LockDocument, type Refusal } from "./document.js";
import { CONTENT_KEYS, canonical, type Lock, type LockEntry, sameEntry } from "./entry.js";

export type Side = "local" | "incoming";

export interface LockMerge extends LockDocument {
  /** Where the sides conflict it has the preferred one. */
  lock: Map<string, LockEntry>;
  conflicts: string[];
}

/** Keys that change together. Each group is settled apart from the others. */
const GROUPS: readonly (readonly (keyof LockEntry)[])[] = [
  CONTENT_KEYS,
  ["mode"],
  ["pinned"],
  ["disabled"],
  ["allOf"],
  ["set", "via"],
];

export function mergeLocks(documents: ThreeWay<LockDocument>, prefer: Side = "local"): LockMerge {
  const locks = mapSides(documents, ({ lock }) => lock);
  const merge: LockMerge = {
    lock: new Map(),
    sets: mergeSets(documents),
    declined: mergeDeclined(documents),
    conflicts: [],
  };
  for (const name of new Set([...locks.local.keys(), ...locks.incoming.keys()])) {
    const sides = mapSides(locks, (lock) => lock.get(name) ?? null);
    const merged = mergeEntry(sides);
    if (merged === "conflict") merge.conflicts.push(name);
    const entry = merged === "conflict" ? sides[prefer] : merged;
    if (entry) merge.lock.set(name, entry);
  }
  for (const name of caseClashesIn(merge.lock).filter((it) => !locks[prefer].has(it))) {
    merge.lock.delete(name);
    merge.conflicts.push(name);
  }
  return merge;
}

function mergeSets(documents: ThreeWay<LockDocument>): LockDocument["sets"] {
  const followed = mergeList(mapSides(documents, ({ sets }) => [...sets.keys()]));
  const agentsOf = (set: string): string[] =>
    mergeList(mapSides(documents, ({ sets }) => sets.get(set)?.agents ?? []));
  return new Map(followed.map((set) => [set, { agents: agentsOf(set).sort() }]));
}

function mergeDeclined({ base, local, incoming }: ThreeWay<LockDocument>): Refusal[] {
  const isKept = (one: Refusal): boolean =>
    !isDeclined(base, one) || (isDeclined(local, one) && isDeclined(incoming, one));
  return [...local.declined, ...incoming.declined].filter(isKept);
}

/** `Demo` from one branch and `demo` from the other would be one folder on many systems. */
function caseClashesIn(lock: Lock): string[] {
  const counts = new Map<string, number>();
  const keys = [...lock.keys()].map(folderKey);
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...lock.keys()].filter((name) => counts.get(folderKey(name)) !== 1);
}

function mergeEntry(sides: ThreeWay<LockEntry | null>): LockEntry | null | "conflict" {
  const { base, local, incoming } = sides;
  if (sameEntry(local, incoming) || sameEntry(incoming, base)) return local;
  if (sameEntry(local, base)) return incoming;
  // One side removed what the other changed.
  if (!local || !incoming) return "conflict";

  const merged = {
    ...local,
    agents: mergeList(mapSides(sides, (entry) => entry?.agents ?? [])),
    targets: mergeList(mapSides(sides, (entry) => entry?.targets ?? [])),
  };
  for (const keys of GROUPS) {
    const values = mapSides(sides, (entry) => valuesOf(entry, keys));
    if (values.local === values.incoming || values.incoming === values.base) continue;
    if (values.local === values.base) {
      Object.assign(merged, Object.fromEntries(keys.map((key) => [key, incoming[key]])));
    } else if (keys !== CONTENT_KEYS || !isSameContent(local, incoming)) return "conflict";
  }
  const movesPinned = [local, incoming].some((it) => it.pinned && it.digest !== merged.digest);
  const servesNobody = merged.agents.length === 0 || merged.targets.length === 0;
  return (movesPinned && merged.pinned) || servesNobody ? "conflict" : merged;
}

/** Two people may take the same bytes from one place at different commits. */
function isSameContent(local: LockEntry, incoming: LockEntry): boolean {
  const unresolved = (entry: LockEntry): string =>
    valuesOf(
      { ...entry, plugins: [], source: { ...entry.source, resolved: undefined } },
      CONTENT_KEYS,
    );
  return unresolved(local) === unresolved(incoming);
}

/** What either side added, less what either took out. */
function mergeList({ base, local, incoming }: ThreeWay<readonly string[]>): string[] {
  const isDropped = (id: string): boolean =>
    base.includes(id) && !(local.includes(id) && incoming.includes(id));
  return [...new Set([...local, ...incoming])].filter((id) => !isDropped(id));
}

function valuesOf(entry: LockEntry | null, keys: readonly (keyof LockEntry)[]): string {
  const stored = entry && canonical(entry);
  return JSON.stringify(keys.map((key) => stored?.[key]));
}

function mapSides<From, To>(sides: ThreeWay<From>, map: (side: From) => To): ThreeWay<To> {
  return { base: map(sides.base), local: map(sides.local), incoming: map(sides.incoming) };
}
