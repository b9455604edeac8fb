// Whose hands a name is in: the project that its last release came from, and the key that signed it.
// Publishers and installers both work a change out from the releases, so none can go unrecorded.
import { compareText } from "@skillberth/schema";
import type { Home, Release } from "./registry.js";
import { byVersion } from "./releases.js";

type Publisher = Pick<Release, "publishedFrom" | "signer" | "description">;

/** In the order of publishing, in which a fix to an old line comes after higher versions. */
function inOrderPublished<T extends Release>(releases: readonly T[]): T[] {
  return releases.toSorted((a, b) => compareText(a.published, b.published) || byVersion(a, b));
}

/** Who holds the name after these releases. One that does not say where it is from changes no home. */
export function holderAfter(releases: readonly Release[]): Release | undefined {
  const ordered = inOrderPublished(releases);
  const last = ordered.at(-1);
  const publishedFrom = ordered.findLast((release) => release.publishedFrom)?.publishedFrom;
  return last && { ...last, publishedFrom };
}

/** How `next` differs from the holder, as words that follow "is". Starting to sign is no change. */
export function changeOfHands(holder: Publisher, next: Publisher): string | null {
  const [before, after] = [holder.publishedFrom, next.publishedFrom];
  const changes: string[] = [];
  if (before && after && !isSameHome(before, after)) {
    // Nothing marks a copy of a folder outside git as the same project, but the skill itself.
    const isCopy = before.loose && after.loose && holder.description === next.description;
    if (!isCopy) changes.push(`published from ${labelOf(after)}, not from ${labelOf(before)}`);
  }
  if (holder.signer !== null && holder.signer !== next.signer) {
    const now = next.signer === null ? "not signed" : `signed by ${next.signer}`;
    changes.push(`${now}, where ${holder.signer} signed before`);
  }
  return changes.length > 0 ? changes.join(", and ") : null;
}

/**
 * The changes of hands that lie between the version that someone holds and the one that they get.
 * For someone who holds none: the last before that one.
 */
export function handoversTo(
  chosen: Release,
  releases: readonly Release[],
  held?: string,
): string[] {
  const ordered = inOrderPublished(releases);
  const [from, to] = [held, chosen.version].map((wanted) =>
    ordered.findIndex(({ version }) => version === wanted),
  ) as [number, number];
  const handovers = ordered.flatMap((release, index) => {
    const isBetween = index > Math.min(from, to) && index <= Math.max(from, to);
    const holder = isBetween && holderAfter(ordered.slice(0, index));
    const change = holder && changeOfHands(holder, release);
    return change ? `${release.version} is ${change}` : [];
  });
  return from < 0 ? handovers.slice(-1) : handovers;
}

/** A fork shares its parent's first commit, so that decides only where a remote is lacking. */
export function isSameHome(left: Home, right: Home): boolean {
  if (left.repository && right.repository) return left.repository === right.repository;
  return (["firstCommit", "folder"] as const).some((key) => left[key] && left[key] === right[key]);
}

function labelOf({ repository, firstCommit, folder }: Home): string {
  if (repository) return repository;
  return firstCommit
    ? `the repository that began with commit ${firstCommit.slice(0, 12)}`
    : `the folder marked ${folder}`;
}
