// All that a lock file says: its entries, and what is followed that no entry can speak for.
import { compareText } from "@skillberth/schema";
import { type Lock, type LockEntry, sortedRecord } from "./entry.js";

export interface LockDocument {
  readonly lock: Lock;
  /** By location. A set is followed even while none of its skills is installed. */
  readonly sets: ReadonlyMap<string, FollowedSet>;
  /** Without this record, a skill that was removed would come back as new with the next update. */
  readonly declined: readonly Refusal[];
}

export interface FollowedSet {
  /** Whom its first skills are to serve. Later ones serve those that the others do. */
  agents: readonly string[];
}

/** A set's or source's location, and the name of a skill of it that the team does not want. */
export type Refusal = readonly [followed: string, name: string];

export const EMPTY_LOCK: LockDocument = { lock: new Map(), sets: new Map(), declined: [] };

/** The location under which an entry's fellows are declined. Null if it came alone. */
export function followedBy({ set, allOf, source }: LockEntry): string | null {
  return set ?? (allOf === undefined ? null : source.location);
}

/** The locations of `sets`, and of those that `entries` came with. */
export function setsAmong(sets: Iterable<string>, entries: Iterable<LockEntry>): string[] {
  return [...new Set([...sets, ...[...entries].flatMap(({ set }) => set ?? [])])];
}

export function isDeclined({ declined }: LockDocument, [followed, name]: Refusal): boolean {
  return declined.some((one) => one[0] === followed && one[1] === name);
}

/** The refusals by location, but for skills that the lock has and sources that it no longer follows. */
export function standingRefusals({ lock, sets, declined }: LockDocument): Record<string, string[]> {
  if (declined.length === 0) return {};
  const stillFollowed = new Set([...sets.keys(), ...[...lock.values()].map(followedBy)]);
  const isInstalled = (followed: string, name: string): boolean =>
    [...lock].some(
      ([folder, entry]) =>
        (entry.name ?? folder) === name && [entry.set, entry.source.location].includes(followed),
    );
  const names = new Map<string, Set<string>>();
  for (const [followed, name] of declined) {
    if (!stillFollowed.has(followed) || isInstalled(followed, name)) continue;
    names.set(followed, (names.get(followed) ?? new Set<string>()).add(name));
  }
  return sortedRecord([...names].map(([followed, set]) => [followed, [...set].sort(compareText)]));
}
