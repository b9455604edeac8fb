import { decodeText, expected } from "@skillberth/schema";
import type { ThreeWay } from "@skillberth/versions";
import type { Environment, Scope } from "@skillberth/workspace";
import { Git } from "@skillberth/workspace";
import { EMPTY_LOCK, type LockDocument } from "./document.js";
import type { Lock, LockEntry } from "./entry.js";
import { parseLock } from "./format.js";
import { mergeLocks } from "./merge.js";

const FILE = "./lock.json";
/** How far back a folder with no receipt is traced. */
const MAX_COMMITS = 50;

/** The commits of a merge's ancestor and two sides. Empty for no merge. */
type Merge = readonly string[];

/** What git knows of a scope's lock. Outside a repository it knows nothing. */
export class LockHistory {
  readonly #git: Git;
  readonly #meant = new Map<string, LockDocument | null>();
  #entries: Map<string, LockEntry[]> | undefined;

  constructor(scope: Scope, env?: Environment) {
    this.#git = new Git(scope.stateDir, env);
  }

  /** The entries that each skill has had on any branch, newest first. */
  entries(): ReadonlyMap<string, readonly LockEntry[]> {
    this.#entries ??= this.#readEntries();
    return this.#entries;
  }

  /** The lock as it was committed along with the last change to a folder. */
  whenLastChanged(folder: string): Lock | null {
    const [commit] = this.#git.words(["rev-list", "-1", "HEAD", "--", `:(literal)${folder}`]);
    return commit === undefined ? null : (this.#at(commit)?.lock ?? null);
  }

  /** The three sides of a merge, rebase or stash that has stopped at the lock. */
  merging(): ThreeWay<LockDocument> | null {
    const stages = this.#git.read([1, 2, 3].map((stage) => `:${stage}:${FILE}`));
    const locks = stages.map(soundLock);
    const hasUnreadable = stages.some((stage, index) => stage && !locks[index]);
    return (hasUnreadable && this.#sidesOf(this.#mergeUnderWay())) || threeWay(locks);
  }

  /** The file with its markers as git wrote it. Null before git 2.38. */
  asMerged(): Buffer | null {
    return this.#git.read([`AUTO_MERGE:${FILE}`])[0] ?? null;
  }

  /** The ancestor of a merge whose markers were staged, or even committed. */
  lastMergeBase(): LockDocument | null {
    const [base] = this.#lastMerge();
    return base === undefined ? null : (this.#meantAt(base) ?? EMPTY_LOCK);
  }

  /** The sides of the merge that git took for clean, if `text` is still what it made of them. */
  mergedInto(text: string): ThreeWay<LockDocument> | null {
    const staged = this.#git.read([`:${FILE}`])[0];
    const plain = (it: string): string => it.replaceAll("\r", "");
    if (!staged || plain(decodeText(staged).text) !== plain(text)) return null;
    return this.#sidesOf(this.#lastMerge());
  }

  #lastMerge(): Merge {
    const underWay = this.#mergeUnderWay();
    return underWay.length > 0 ? underWay : this.#mergeBehind("HEAD");
  }

  #mergeUnderWay(): Merge {
    return this.#mergeOf(["HEAD", "MERGE_HEAD"]);
  }

  /** The last change to the lock as that commit has it, if it was a merge. */
  #mergeBehind(commit: string): Merge {
    const [, ...parents] = this.#git.words(["rev-list", "-1", "--parents", commit, "--", FILE]);
    return this.#mergeOf(parents);
  }

  #mergeOf(sides: readonly string[]): Merge {
    const [base] = sides.length === 2 ? this.#git.words(["merge-base", ...sides]) : [];
    return base === undefined ? [] : [base, ...sides];
  }

  #sidesOf(merge: Merge): ThreeWay<LockDocument> | null {
    return threeWay(merge.map((commit) => this.#meantAt(commit)));
  }

  /** Git commits a merge that it takes for clean, so one that names a skill twice gets merged again. */
  #meantAt(commit: string): LockDocument | null {
    if (!this.#meant.has(commit)) {
      const [content] = this.#git.read([`${commit}:${FILE}`]);
      this.#meant.set(commit, content ? (soundLock(content) ?? this.#redo(commit)) : null);
    }
    return this.#meant.get(commit) ?? null;
  }

  #redo(commit: string): LockDocument | null {
    const sides = this.#sidesOf(this.#mergeBehind(commit));
    const merged = sides && mergeLocks(sides);
    return merged?.conflicts.length === 0 ? merged : null;
  }

  #at(commit: string): LockDocument | null {
    return soundLock(this.#git.read([`${commit}:${FILE}`])[0]);
  }

  #readEntries(): Map<string, LockEntry[]> {
    const everywhere = ["--all", "--reflog", "--full-history"];
    const commits = this.#git.words(["rev-list", `-${MAX_COMMITS}`, ...everywhere, "--", FILE]);
    const entries = new Map<string, LockEntry[]>();
    const seen = new Set<string>();
    for (const content of this.#git.read(commits.map((commit) => `${commit}:${FILE}`))) {
      for (const [name, entry] of soundLock(content)?.lock ?? []) {
        const key = [name, entry.digest, entry.mode, ...entry.targets].join("/");
        if (!seen.has(key)) entries.set(name, [...(entries.get(name) ?? []), entry]);
        seen.add(key);
      }
    }
    return entries;
  }
}

/** There is no ancestor when both branches made the file. */
function threeWay([base, local, incoming]: (LockDocument | null)[]): ThreeWay<LockDocument> | null {
  return local && incoming ? { base: base ?? EMPTY_LOCK, local, incoming } : null;
}

/** Null for what is no lock, as when a commit holds conflict markers. */
export function soundLock(content: Uint8Array | string | null | undefined): LockDocument | null {
  try {
    return content ? parseLock(content, FILE) : null;
  } catch (error) {
    expected(error);
    return null;
  }
}
