import { isFolderAgent } from "@skillberth/discover";
import { compareText } from "@skillberth/schema";
import type { SourceKind } from "@skillberth/workspace";

/** An origin as the lock spells it: with no machine path, and no claim to trust. */
export interface LockedSource {
  /** `own` is a skill of a library; `adopted` was found installed, with no known source. */
  kind: SourceKind | "own" | "adopted";
  /** A local path is relative to the scope's root. For `own`: `project` or `user`. */
  location: string;
  path: string;
  ref?: string;
  resolved?: string;
  /** The git tag that a range came to. */
  tag?: string;
}

/** A plugin as it was when a skill was taken out of it. */
export interface LockedPlugin {
  name: string;
  version?: string;
  /** Absent if it was not read. */
  digest?: string;
}

export interface LockEntry {
  /** The skill's own name, where its folder has another. */
  name?: string;
  /** Its folder's name, where the key is not: each agent's build of one skill has its own entry. */
  folder?: string;
  source: LockedSource;
  /** Those that it is a skill of there, so that a ban of one holds on this copy. */
  plugins?: LockedPlugin[];
  selfContained?: true;
  version: string | null;
  /** Of the bytes as the source gave them. */
  digest: string;
  executable?: string[];
  requires?: Record<string, string>;
  agents: string[];
  /** The agents whose own folder holds the skill. The others read one of those folders. */
  targets: string[];
  mode: "copy" | "link";
  pinned?: { reason?: string };
  disabled?: true;
  /** It came with every skill in this folder of its source, so new ones there are offered. */
  allOf?: string;
  /** The set that it came with: a URL, or a path from the scope's root. */
  set?: string;
  /** Where its set names it by another word, such as a plugin's name, and all that this word brought. */
  via?: { source: string; name: string; skills: string[] };
}

/** What is wanted in a scope, by folder name. Anyone can write a lock, so it confers no trust. */
export type Lock = ReadonlyMap<string, LockEntry>;

/** The keys of an entry that say which bytes it stands for, and so change together. */
export const CONTENT_KEYS = [
  "name",
  "source",
  "plugins",
  "selfContained",
  "version",
  "digest",
  "executable",
  "requires",
] as const;

/** `entry`, standing for the bytes of `other`. Whom it serves and how it is held stay. */
export function withContentOf(entry: LockEntry, other: LockEntry): LockEntry {
  return { ...entry, ...Object.fromEntries(CONTENT_KEYS.map((key) => [key, other[key]])) };
}

export function sameEntry(left: LockEntry | null, right: LockEntry | null): boolean {
  return JSON.stringify(left && canonical(left)) === JSON.stringify(right && canonical(right));
}

export function canonical(entry: LockEntry): LockEntry {
  const { kind, location, path, ref, resolved, tag } = entry.source;
  const { via } = entry;
  const requires = Object.entries(entry.requires ?? {});
  return {
    // Next to the entry's name, where git's merge by lines cannot move them to a neighbour.
    disabled: entry.disabled,
    pinned: entry.pinned,
    name: entry.name,
    folder: entry.folder,
    source: { kind, location, path, ref, resolved, tag },
    plugins: entry.plugins?.length
      ? entry.plugins.map(({ name, version, digest }) => ({ name, version, digest }))
      : undefined,
    selfContained: entry.selfContained,
    version: entry.version,
    digest: entry.digest,
    executable: entry.executable?.length ? entry.executable.toSorted(compareText) : undefined,
    requires: requires.length > 0 ? sortedRecord(requires) : undefined,
    agents: entry.agents.toSorted(),
    targets: entry.targets.toSorted(),
    mode: entry.mode,
    allOf: entry.allOf,
    set: entry.set,
    via: via && { source: via.source, name: via.name, skills: via.skills.toSorted(compareText) },
  };
}

export function sortedRecord<T>(entries: readonly (readonly [string, T])[]): Record<string, T> {
  return Object.fromEntries(entries.toSorted(([left], [right]) => compareText(left, right)));
}

/** The entries that fill folders of that name: one, or one for each build. */
export function entriesFor(lock: Lock, folder: string): [string, LockEntry][] {
  return [...lock].filter(([key, entry]) => (entry.folder ?? key) === folder);
}

const OWN_FOLDER = "/own";

/** The target for the folder that only this agent reads, where it usually shares one. */
export function ownTarget(agent: string): string {
  return isFolderAgent(agent) ? agent : agent + OWN_FOLDER;
}

export function agentOfTarget(target: string): string {
  return target.endsWith(OWN_FOLDER) && !isFolderAgent(target)
    ? target.slice(0, -OWN_FOLDER.length)
    : target;
}
