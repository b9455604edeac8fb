import { accessSync, constants, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type DocumentFormat, unsafe } from "@skillberth/schema";
import { checkedText } from "../files.js";
import { contains, realPath } from "../workspace.js";
import {
  type Content,
  canRename,
  copy,
  isPresent,
  isSameEntry,
  linkOrCopy,
  modeOf,
  nearestPresent,
  remove,
  rename,
  temporaryName,
  writeNewFile,
} from "./disk.js";
import { type Journal, type Rename, settle } from "./journal.js";

/** Where a transaction stages, and how it is written down. */
export interface StagingSite {
  /** Folders of ours to stage in, the best first. */
  stagingPlaces: readonly string[];
  /** Called before each step that a crash would leave for someone else to tidy. */
  record(journal: Journal): void;
}

/**
 * Collects a change in staging folders, then makes it by renames alone, which need no disk space
 * and show an agent either a whole skill or none. Nothing is visible until the commit, not even
 * to the code that stages, and steps are made in the order given.
 */
export class Transaction {
  readonly #site: StagingSite;
  readonly #journal: Journal = { formatVersion: 2, staging: [], moves: [], commit: null };
  readonly #stagingName = temporaryName("staging");
  readonly #stagingFor = new Map<string, string>();
  /** Where the new content of each written file lies. */
  readonly #written = new Map<string, string>();
  /** Paths that the steps so far leave empty. */
  readonly #vacated = new Set<string>();
  #count = 0;

  constructor(site: StagingSite) {
    this.#site = site;
  }

  /** Creates or replaces a file, which no reader finds missing or half written. Its mode is kept. */
  writeFile(path: string, content: Content): void {
    // Through links, so that a dotfiles set-up keeps working.
    const to = this.#vacated.has(path) ? path : realPath(path);
    const earlier = this.#written.get(to);
    if (earlier) remove(earlier);
    const from = earlier ?? this.scratchNear(dirname(to));
    writeNewFile(from, content, { mode: modeOf(to) });
    if (earlier) return;

    const replaces = isPresent(to) && !this.#vacated.has(to);
    this.#plan({ from, to, former: replaces ? this.scratchNear(dirname(to)) : undefined });
    this.#written.set(to, from);
  }

  /** @internal Where to read a file as `writeFile` has left it so far. */
  current(path: string): string {
    return this.#written.get(realPath(path)) ?? path;
  }

  /** Refuses to write what `readDocument` would not read back. */
  writeDocument<T>(format: DocumentFormat<T>, path: string, value: T): void {
    this.writeFile(path, checkedText(format, path, value));
  }

  /** Adds a folder that `fill` writes out of sight. To replace one, take it away first. */
  addFolder(path: string, fill: (staged: string) => void): void {
    const staged = this.scratchNear(dirname(path));
    mkdirSync(staged);
    fill(staged);
    this.#plan({ from: staged, to: path });
  }

  /** Moves a file, link or folder, also to another file system. It never replaces anything. */
  move(from: string, to: string): void {
    const near = this.#isStaged(from) ? from : this.bringNear(from, dirname(to));
    this.#plan({ from: near, to });
    if (near !== from) this.takeAway(from);
  }

  /** Deletes `path`, or keeps it at the staged path `keepAt`. Returns where it lies meanwhile. */
  takeAway(path: string, keepAt?: string): string {
    const direct = keepAt !== undefined && canRename(dirname(path), dirname(keepAt));
    const to = direct ? keepAt : this.scratchNear(dirname(path));
    if (keepAt !== undefined && !direct) copy(path, keepAt);
    this.#plan({ from: path, to });
    return to;
  }

  /** An unused path from which `move` reaches `folder`, and where no agent looks. */
  scratchNear(folder: string): string {
    const staging = this.#stagingFor.get(folder) ?? this.#openStaging(folder);
    this.#stagingFor.set(folder, staging);
    return join(staging, String(this.#count++));
  }

  /** `path` itself if a rename takes it into `folder`; else a staged copy from which one does. */
  bringNear(path: string, folder: string): string {
    return canRename(dirname(path), folder) ? path : this.copyNear(path, folder);
  }

  /** A staged copy of `path`, from which a rename takes it into `folder`. */
  copyNear(path: string, folder: string): string {
    return copy(path, this.scratchNear(folder));
  }

  /** @internal Makes the renames. */
  commit(): void {
    const { moves } = this.#journal;
    if (!moves[0]) return;
    const uncommitted = this.scratchNear(dirname(moves[0].from));
    writeFileSync(uncommitted, "");
    const parents = new Set(moves.map(({ to }) => dirname(to)));
    this.#journal.made = [...parents].filter((it) => !this.#isStaged(it)).flatMap(missingFolders);
    this.#journal.commit = uncommitted;
    this.#site.record(this.#journal);

    for (const move of moves) make(move);
    remove(uncommitted);
  }

  /** @internal Undoes all unless it was committed. Returns the folders that could not be deleted. */
  end(): string[] {
    return settle(this.#journal);
  }

  #plan(move: Rename): void {
    for (let folder = dirname(move.to); folder !== dirname(folder); folder = dirname(folder)) {
      // Making the folder again would stand in the way of bringing the old one back.
      if (this.#vacated.has(folder)) throw new Error(`${move.to} lies in a folder that was moved.`);
    }
    this.#journal.moves.push(move);
    this.#vacated.add(move.from).delete(move.to);
    this.#written.delete(move.from);
  }

  #isStaged(path: string): boolean {
    return path.includes(this.#stagingName);
  }

  #openStaging(folder: string): string {
    const { staging: opened } = this.#journal;
    const around = opened.find((it) => contains(it, folder));
    if (around) return around;

    const near = this.#site.stagingPlaces.find((it) => canRename(it, folder)) ?? besideOf(folder);
    const staging = join(near ?? folder, this.#stagingName);
    // A skills folder that is a mount of its own leaves only its inside. Most agents skip this name.
    const unseen = near ? staging : join(staging, "node_modules");
    if (!opened.includes(staging)) {
      opened.push(staging);
      this.#site.record(this.#journal);
    }
    mkdirSync(unseen, { recursive: true });
    return unseen;
  }
}

function make({ from, to, former }: Rename): void {
  // A second name for the old file, so that its first is never without content.
  if (former !== undefined) linkOrCopy(to, former);
  else if (!isPresent(to)) mkdirSync(dirname(to), { recursive: true });
  else if (!isRespelling(from, to)) {
    const hint = "Rename it away, then run the command again. Nothing was changed.";
    throw unsafe("place-taken", `${to} is in the way.`, hint);
  }
  rename(from, to);
}

function isRespelling(from: string, to: string): boolean {
  return from.toLowerCase() === to.toLowerCase() && isSameEntry(from, to);
}

/** The folder above, if staging there works. */
function besideOf(folder: string): string | undefined {
  const above = nearestPresent(dirname(folder));
  try {
    accessSync(above, constants.W_OK);
  } catch {
    return undefined;
  }
  return canRename(above, folder) ? above : undefined;
}

function missingFolders(folder: string): string[] {
  return isPresent(folder) || dirname(folder) === folder
    ? []
    : [folder, ...missingFolders(dirname(folder))];
}
