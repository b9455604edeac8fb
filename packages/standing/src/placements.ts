// Wanted, placed and found, as git has HEAD, index and work tree. This is the one place that
// compares them. It reads no policy, so a skill can be removed while the policy is broken.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import { isFolderAgent } from "@skillberth/discover";
import { isPresent, realPath, type Scope, type Workspace } from "@skillberth/workspace";
import { asDigested, modeChanges, strangersIn } from "./found.js";
import type { LockDocument } from "./lock/document.js";
import { type Lock, type LockEntry, sameEntry } from "./lock/entry.js";
import { type LockOptions, readLockFile } from "./lock/lock.js";
import { isFolderName } from "./names.js";
import { type CheckoutReceipt, type PlacedFolders, readReceipt } from "./receipt.js";
import { Targets } from "./targets.js";
import { Traces } from "./traces.js";

export const STATES = [
  "own",
  "in-step",
  "edited",
  "stale",
  "missing",
  "removed",
  "unmanaged",
] as const;

export type State = (typeof STATES)[number];

/** What one folder holds, against what it should and what it was given. */
export interface Placement {
  state: Exclude<State, "own">;
  /** The lock's entry, if that wants a skill here. */
  wanted: LockEntry | null;
  /** The entry that it was last filled from. Null if it never was, or if that is not known. */
  placed: LockEntry | null;
  /** The bytes that `placed` stands for, if those are what is found, line endings apart. */
  intact: SkillTree | null;
}

type Filled = Pick<Placement, "placed" | "intact">;

/** One scope's lock and receipt, as they were when it was made. */
export class Placements {
  readonly lock: Lock;
  readonly document: LockDocument;
  /** The lock's file holds conflict markers, which `lock` has settled. */
  readonly conflicted: boolean;
  readonly disabled: readonly [string, LockEntry][];
  readonly parked: CheckoutReceipt["parked"];
  readonly warnings: string[];
  readonly targets: Targets;
  readonly traces: Traces;
  readonly #receipt: PlacedFolders | null;
  readonly #wanted = new Map<string, LockEntry>();
  #recorded: Map<string, string[]> | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly scope: Scope,
    { prefer }: Pick<LockOptions, "prefer"> = {},
  ) {
    const file = readLockFile(scope, { env: workspace.env, prefer });
    this.lock = file.lock;
    this.document = file;
    this.conflicted = file.conflicted;
    this.disabled = [...file.lock].filter(([, entry]) => entry.disabled);
    this.warnings = file.warnings;
    this.targets = new Targets(workspace, scope);
    this.traces = new Traces(workspace, scope, this.targets, this.lock);
    const receipt = readReceipt(workspace, scope, this.warnings);
    this.#receipt = receipt?.folders ?? null;
    // A pull may have taken the last skill of a folder out of the lock.
    const filled = [...(this.#receipt?.values() ?? [])].flatMap((entry) => entry?.targets ?? []);
    for (const id of new Set(filled)) {
      if (id.startsWith("./") && isFolderAgent(id)) this.targets.folderOf(id);
    }
    this.parked = receipt?.parked ?? new Map();
    for (const [name, entry] of this.lock) {
      if (entry.disabled) continue;
      for (const { path } of this.targets.spotsOf(name, entry)) this.#wanted.set(path, entry);
    }
  }

  wantedAt(path: string): LockEntry | null {
    return this.#wanted.get(path) ?? null;
  }

  /** What the receipt says of a path: undefined for nothing, null for a folder of unknown content. */
  recordAt(path: string): LockEntry | null | undefined {
    const record = this.#receipt?.get(path);
    // A repository could bring a receipt, which must not reach beyond the agents' folders.
    return record !== undefined && this.isSpot(path) ? record : undefined;
  }

  /** What a skill's folders were last filled from. After a pull that is not the lock's `entry`. */
  lastPlaced(name: string, entry: LockEntry): LockEntry {
    const paths = this.targets.pathsOf(name, entry);
    const placed = paths.map((path) => this.compare(path, this.traces.read(path)));
    return placed.find(({ state, placed }) => placed && state !== "missing")?.placed ?? entry;
  }

  /** Whether an install could put a skill at this path. */
  isSpot(path: string): boolean {
    return this.targets.isInstallFolder(dirname(path)) && isFolderName(basename(path));
  }

  /** Whether the lock or the receipt names the path. It reads no folder. */
  claims(path: string): boolean {
    return this.#wanted.has(path) || this.recordAt(path) !== undefined;
  }

  /** Those of the paths that git ignores and that this checkout never filled, as in a fresh clone. */
  neverRestored(paths: readonly string[]): string[] {
    const wasFilled = (path: string): boolean =>
      this.#receipt
        ? this.recordAt(path) !== undefined
        : this.traces.earlierDigests().has(basename(path));
    return this.traces.ignoredAmong(paths.filter((path) => !wasFilled(path)));
  }

  get hasReceipt(): boolean {
    return this.#receipt !== null;
  }

  /** The paths that the lock wants a skill at, the managed copies of link mode among them. */
  wantedPaths(): string[] {
    return [...this.#wanted.keys()];
  }

  /** The folders that the lock does not want and that may have been placed, by name. */
  unwanted(): ReadonlyMap<string, readonly string[]> {
    if (this.#recorded) return this.#recorded;
    const recorded = [...(this.#receipt?.keys() ?? [])].filter((path) => this.isSpot(path));
    const traced = this.traces.formerPaths((path) => !this.claims(path) && this.#mayBeOurs(path));
    this.#recorded = new Map();
    for (const path of [...recorded, ...traced]) {
      if (this.#wanted.has(path) || !isPresent(path)) continue;
      this.#recorded.set(basename(path), [...(this.#recorded.get(basename(path)) ?? []), path]);
    }
    return this.#recorded;
  }

  /** `found` is null where what lies there cannot be read as a skill, or where nothing does. */
  compare(path: string, found: SkillTree | null): Placement {
    const wanted = this.wantedAt(path);
    if (!found && !existsSync(path)) {
      const state = wanted ? "missing" : this.claims(path) ? "removed" : "unmanaged";
      return { state, wanted, placed: this.recordAt(path) ?? null, intact: null };
    }
    const filled = this.#filledAt(this.#holderOf(path), found);
    if (!filled) return { state: "unmanaged", wanted, placed: null, intact: null };
    return { state: stateOf(wanted, filled, found), wanted, ...filled };
  }

  /** For an edited folder with no `placed`: the versions that it may have started from, each once. */
  suspectsAt(path: string): { likely: LockEntry[]; possible: LockEntry[] } {
    const { traces } = this;
    const all = [this.wantedAt(path), this.recordAt(path), ...traces.entriesAt(path)];
    // A folder that git tracks was last filled here, or along with the lock of its last commit.
    const likely = traces.isTracked(path) ? [this.recordAt(path), traces.committedWith(path)] : all;
    const versions = distinct([...likely, ...all]);
    const count = distinct(likely).length;
    return { likely: versions.slice(0, count), possible: versions.slice(count) };
  }

  /** The receipt as it should be once `changes` are made. A path mapped to undefined is dropped. */
  receiptWith(changes: ReadonlyMap<string, LockEntry | null | undefined>): PlacedFolders {
    const receipt = new Map(this.#receipt ?? this.#firstReceipt());
    // Whatever comes to lie where a removed folder was deleted by hand is not that folder.
    for (const path of receipt.keys()) {
      if (!this.#wanted.has(path) && this.isSpot(path) && !isPresent(path)) receipt.delete(path);
    }
    for (const [path, entry] of changes) {
      if (entry === undefined) receipt.delete(path);
      else receipt.set(path, entry && asPlaced(entry));
    }
    return receipt;
  }

  /** Whether the receipt already says this of the path. */
  records(path: string, entry: LockEntry | null | undefined): boolean {
    const record = this.#receipt?.get(path);
    return record && entry ? sameEntry(record, asPlaced(entry)) : record === entry;
  }

  /** A link is as good as the placed folder that it leads to. */
  #holderOf(path: string): string {
    if (!this.claims(path)) return path;
    const real = realPath(path);
    return basename(real) === basename(path) && this.claims(real) ? real : path;
  }

  /** Null when Skillberth did not fill it. */
  #filledAt(path: string, found: SkillTree | null): Filled | null {
    const [wanted, recorded] = [this.wantedAt(path), this.recordAt(path)];
    const known = this.#match(found, [wanted, recorded]);
    if (known) return known;
    // Git fills the folders that it tracks behind the receipt's back, but only as the lock moves.
    const isStill = recorded?.digest === wanted?.digest;
    if (recorded && (isStill || !this.traces.isTracked(path))) {
      return { placed: recorded, intact: null };
    }
    return this.isSpot(path) ? this.#workOut(path, found) : null;
  }

  #workOut(path: string, found: SkillTree | null): Filled | null {
    const { traces } = this;
    const [wanted, recorded] = [this.wantedAt(path), this.recordAt(path)];
    const mayBeOurs = recorded !== undefined || this.#mayBeOurs(path);
    if (!wanted && !mayBeOurs) return null;

    const earlier = traces.isTracked(path) ? null : traces.earlierEntryAt(path);
    if (earlier && mayBeOurs)
      return this.#match(found, [earlier]) ?? { placed: earlier, intact: null };
    const former = traces.entriesAt(path);
    const exact = this.#match(found, former);
    if (exact) return exact;
    // Other bytes under a name that the lock once had may well be somebody's own work.
    if (!mayBeOurs || (!wanted && recorded === undefined)) return null;

    const [only = null, ...others] = distinct([wanted, recorded, ...former]);
    return { placed: others.length === 0 ? only : null, intact: null };
  }

  /** A receipt lists all that this checkout filled, but not what git checked out. */
  #mayBeOurs(path: string): boolean {
    return !this.#receipt || this.traces.isTracked(path);
  }

  #match(
    found: SkillTree | null,
    entries: readonly (LockEntry | null | undefined)[],
  ): Filled | null {
    if (!found) return null;
    const sameBytes = entries.filter((entry) => entry?.digest === found.digest);
    const exact = sameBytes.find((entry) => entry && hasModesOf(found, entry)) ?? sameBytes[0];
    for (const placed of exact ? [exact] : entries) {
      const intact = placed && asDigested(this.workspace, found, placed.digest);
      if (intact) return { placed, intact };
    }
    return null;
  }

  /** From the first receipt on, a folder that it lacks is nobody's, so it starts with all that may be ours. */
  #firstReceipt(): PlacedFolders {
    const receipt = new Map<string, LockEntry | null>();
    for (const path of this.wantedPaths().filter(isPresent)) {
      receipt.set(path, this.traces.earlierEntryAt(path));
    }
    for (const path of [...this.unwanted().values()].flat()) {
      const { state, placed } = this.compare(path, this.traces.read(path));
      if (state === "removed") receipt.set(path, placed);
    }
    return receipt;
  }
}

function stateOf(
  wanted: LockEntry | null,
  { placed, intact }: Filled,
  found: SkillTree | null,
): Placement["state"] {
  if (!wanted) return "removed";
  if (!placed || !intact || !found) return "edited";
  if (!hasModesOf(found, placed) || strangersIn(found).length > 0) return "edited";
  return placed.digest === wanted.digest && hasModesOf(found, wanted) ? "in-step" : "stale";
}

/** The first entry with each digest. */
function distinct(entries: readonly (LockEntry | null | undefined)[]): LockEntry[] {
  const byDigest = new Map<string, LockEntry>();
  for (const entry of entries) {
    if (entry && !byDigest.has(entry.digest)) byDigest.set(entry.digest, entry);
  }
  return [...byDigest.values()];
}

function hasModesOf(found: SkillTree, entry: LockEntry): boolean {
  const { gained, lost } = modeChanges(found, entry);
  return gained.length + lost.length === 0;
}

/** How a skill is held is the lock's business alone. */
function asPlaced({ pinned: _, disabled: __, ...entry }: LockEntry): LockEntry {
  return entry;
}
