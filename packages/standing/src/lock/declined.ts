// What a followed source or set offers and the team does not want. Without this record a skill
// that was removed would come back as new with the next update.
import { compareText } from "@skillberth/schema";
import { type Declined, type Lock, type LockEntry, sortedRecord } from "./entry.js";

/** A set's or source's location, and a skill's name. */
export type Refusal = readonly [followed: string, name: string];

/** The location under which an entry's fellows are declined. Null if it came alone. */
export function followedBy({ set, allOf, source }: LockEntry): string | null {
  return set ?? (allOf === undefined ? null : source.location);
}

export function refusalsIn({ declined = {} }: Pick<Lock, "declined">): Refusal[] {
  return Object.entries(declined).flatMap(([followed, names]) =>
    names.map((name): Refusal => [followed, name]),
  );
}

export function isDeclined(lock: Lock, [followed, name]: Refusal): boolean {
  return refusalsIn(lock).some((one) => one[0] === followed && one[1] === name);
}

/** Records `refusals` on the lock, but for skills that it has and sources that it no longer follows. */
export function withDeclined<T extends Lock>(lock: T, refusals: readonly Refusal[]): T {
  if (refusals.length === 0) return lock;
  const stillFollowed = new Set([...lock.values()].map(followedBy));
  const isInstalled = (followed: string, name: string): boolean =>
    [...lock].some(
      ([folder, entry]) =>
        (entry.name ?? folder) === name && [entry.set, entry.source.location].includes(followed),
    );
  const names = new Map<string, Set<string>>();
  for (const [followed, name] of refusals) {
    if (!stillFollowed.has(followed) || isInstalled(followed, name)) continue;
    names.set(followed, (names.get(followed) ?? new Set<string>()).add(name));
  }
  if (names.size === 0) return lock;
  const lists = [...names].map(
    ([followed, set]) => [followed, [...set].sort(compareText)] as const,
  );
  const declined: Declined = sortedRecord(lists);
  return Object.assign(lock, { declined });
}
