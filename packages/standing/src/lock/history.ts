import { decodeText, expected } from "@skillberth/schema";
import type { ThreeWay } from "@skillberth/versions";
import type { Environment, Scope } from "@skillberth/workspace";
import { Git } from "@skillberth/workspace";
import { EMPTY_LOCK, type LockDocument } from "./document.js";
import type { Lock, LockEntry } from "./entry.js";
import { parseLock } from "./format.js";

const FILE = "./lock.json";
/** How far back a folder with no receipt is traced. */
const MAX_COMMITS = 50;

/** What git knows of a scope's lock. Outside a repository it knows nothing. */
export class LockHistory {
  readonly #git: Git;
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
    const [base, local, incoming] = stages.map(soundLock);
    // There is no first stage when both branches made the file.
    return local && incoming ? { base: base ?? EMPTY_LOCK, local, incoming } : null;
  }

  /** The file with its markers as git wrote it. Null before git 2.38. */
  asMerged(): Buffer | null {
    return this.#git.read([`AUTO_MERGE:${FILE}`])[0] ?? null;
  }

  /** The ancestor of a merge whose markers were staged, or even committed. */
  lastMergeBase(): LockDocument | null {
    const [base] = this.#lastMerge();
    return base === undefined ? null : (this.#at(base) ?? EMPTY_LOCK);
  }

  /** The sides of the merge that git took for clean, if `text` is still what it made of them. */
  mergedInto(text: string): ThreeWay<LockDocument> | null {
    const staged = this.#git.read([`:${FILE}`])[0];
    const plain = (it: string): string => it.replaceAll("\r", "");
    if (!staged || plain(decodeText(staged).text) !== plain(text)) return null;
    const [base, local, incoming] = this.#lastMerge().map((commit) => this.#at(commit));
    return local && incoming ? { base: base ?? EMPTY_LOCK, local, incoming } : null;
  }

  /** The ancestor and the two sides of the merge under way, or of the one that last changed the lock. */
  #lastMerge(): string[] {
    const withBase = (sides: readonly string[]): string[] | null => {
      const [base] = sides.length === 2 ? this.#git.words(["merge-base", ...sides]) : [];
      return base === undefined ? null : [base, ...sides];
    };
    const lastParents = (): string[] =>
      this.#git.words(["rev-list", "-1", "--parents", "HEAD", "--", FILE]).slice(1);
    return withBase(["HEAD", "MERGE_HEAD"]) ?? withBase(lastParents()) ?? [];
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

/** Null for what is no lock, as when a commit holds conflict markers. */
export function soundLock(content: Uint8Array | string | null | undefined): LockDocument | null {
  try {
    return content ? parseLock(content, FILE) : null;
  } catch (error) {
    expected(error);
    return null;
  }
}
