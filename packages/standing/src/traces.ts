// Where the receipt is silent, as in a project from an earlier release or one that commits its
// installed folders, these tell what a folder may have been filled from.

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ENTRY_FILE, type SkillTree } from "@skillberth/bundle";
import {
  contains,
  Git,
  isPresent,
  loadConfig,
  realPath,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import { entriesFor, type Lock, type LockEntry } from "./lock/entry.js";
import { lockPath } from "./lock/format.js";
import { LockHistory } from "./lock/history.js";
import { readOccupant } from "./occupant.js";
import { lockedSourceOf, originOf, samePlace } from "./origins.js";
import { readEarlierDigests } from "./receipt.js";
import { type Arrival, arrivalsOf, getTree, listArrivals } from "./store.js";
import type { Targets } from "./targets.js";

export class Traces {
  readonly #git: Git;
  readonly #history: LockHistory;
  readonly #tracked = new Map<string, Set<string>>();
  #earlierDigests: Map<string, string> | undefined;
  #arrivals: ReturnType<typeof listArrivals> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly scope: Scope,
    private readonly targets: Targets,
    private readonly lock: Lock,
  ) {
    this.#git = new Git(scope.root, workspace.env);
    this.#history = new LockHistory(scope, workspace.env);
  }

  isTracked(path: string): boolean {
    const folder = dirname(path);
    const names = this.#tracked.get(folder) ?? this.#git.trackedIn(folder);
    this.#tracked.set(folder, names);
    return names.has(basename(path));
  }

  /** Those of the skills' folders that git ignores. */
  ignoredAmong(paths: readonly string[]): string[] {
    // A committed link is as absent as the managed copy that it leads to, and git follows no link.
    const entryOf = (path: string): string =>
      join(isPresent(path) ? this.targets.managedCopyOf(basename(path)) : path, ENTRY_FILE);
    const inside = paths.filter((path) => contains(this.scope.root, entryOf(path)));
    const ignored = inside.length > 0 ? this.#git.ignored(inside.map(entryOf)) : new Set();
    return inside.filter((path) => ignored.has(entryOf(path)));
  }

  earlierDigests(): ReadonlyMap<string, string> {
    this.#earlierDigests ??= readEarlierDigests(this.workspace, this.scope);
    return this.#earlierDigests;
  }

  /** What a release without receipts last put at the path. */
  earlierEntryAt(path: string): LockEntry | null {
    const name = basename(path);
    const digest = this.earlierDigests().get(name);
    if (digest === undefined) return null;
    const locked = this.#entryAt(this.lock, path);
    if (locked?.digest === digest && this.#fills(locked, path)) return locked;
    const committed = this.#committedAt(path).find((entry) => entry.digest === digest);
    if (committed) return committed;

    // The lock that it came from was never committed. That release noted no paths.
    const agent = this.targets.agentOf(dirname(path));
    const isLibrary = dirname(path) === realPath(this.scope.skillsDir);
    if (locked ? !this.#fills(locked, path) : isLibrary) return null;
    const served = locked ?? { agents: [agent], targets: [agent], mode: "copy" as const };
    return this.#entryFrom(digest, arrivalsOf(this.workspace, digest).at(-1), served);
  }

  /** Each entry that may have filled the path: by the lock, its history, and the cache. */
  entriesAt(path: string): LockEntry[] {
    const locked = this.#entryAt(this.lock, path);
    const current = locked && this.#fills(locked, path) ? [locked] : [];
    const committed = this.#committedAt(path);
    const cached = current.length > 0 && committed.length === 0 ? this.#cachedAs(path) : [];
    return [...current, ...committed, ...cached];
  }

  /** The entry that the lock had when a tracked folder was last committed. */
  committedWith(path: string): LockEntry | null {
    const lock = this.#history.whenLastChanged(path);
    return (lock && this.#entryAt(lock, path)) ?? null;
  }

  /** The folders on disk that pass `test` and that an earlier lock wanted. */
  formerPaths(test: (path: string) => boolean): string[] {
    if (!existsSync(lockPath(this.scope))) return [];
    const folders = [...this.targets.allFolders()].filter((folder) => existsSync(folder));
    const library = realPath(this.scope.skillsDir);
    return folders
      .filter((folder) => folder !== library)
      .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
      .filter(test)
      .filter((path) => this.earlierEntryAt(path) !== null || this.entriesAt(path).length > 0);
  }

  read(path: string): SkillTree | null {
    const occupant = readOccupant(realPath(path), loadConfig(this.workspace, this.scope).limits);
    return occupant.kind === "folder" ? occupant.tree : null;
  }

  #committedAt(path: string): LockEntry[] {
    if (!existsSync(lockPath(this.scope))) return [];
    const entries = this.#history.entries().get(basename(path)) ?? [];
    return entries.filter((entry) => this.#fills(entry, path));
  }

  /** Other versions of the locked skill that this machine has fetched from the same place. */
  #cachedAs(path: string): LockEntry[] {
    const locked = this.#entryAt(this.lock, path) as LockEntry;
    const origin = originOf(locked.source, this.workspace, this.scope);
    this.#arrivals ??= listArrivals(this.workspace);
    return [...this.#arrivals].flatMap(([digest, arrivals]) => {
      const arrival = arrivals.findLast((one) => samePlace(one.origin, origin));
      return arrival && digest !== locked.digest ? this.#entryFrom(digest, arrival, locked) : [];
    });
  }

  #entryFrom(
    digest: string,
    arrival: Arrival | undefined,
    served: Partial<LockEntry> & Pick<LockEntry, "agents" | "targets" | "mode">,
  ): LockEntry {
    const unknown = { kind: "adopted", location: "", path: "" } as const;
    const seenAt = arrival && !arrival.own ? lockedSourceOf(arrival.origin, this.scope) : null;
    const files = getTree(this.workspace, digest)?.files ?? [];
    return {
      ...served,
      source: seenAt ?? served.source ?? unknown,
      version: arrival?.version ?? null,
      digest,
      executable: files.filter(({ executable }) => executable).map(({ path }) => path),
    };
  }

  /** The entry for a folder's name; of several builds, the one that lies there. */
  #entryAt(lock: Lock, path: string): LockEntry | undefined {
    const first = lock.get(basename(path));
    if (first && this.#fills(first, path)) return first;
    const builds = entriesFor(lock, basename(path));
    return builds.find(([, entry]) => this.#fills(entry, path))?.[1] ?? first;
  }

  #fills(entry: LockEntry, path: string): boolean {
    return this.targets.spotsOf(basename(path), entry).some((spot) => spot.path === path);
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // Discovery reports a folder that cannot be searched.
    return [];
  }
}
