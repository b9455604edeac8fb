// What an author keeps out of exports: by .skillignore, and failing a word there, by git's lists.
import { existsSync, statSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { below, isWithin } from "@skillberth/bundle";
import { decodeText } from "@skillberth/schema";
import { Git, portableRelative, readIfPresent } from "@skillberth/workspace";
import ignore, { type Ignore } from "ignore";
import { foldersAbove } from "../scan/reference.js";

export const IGNORE_FILE = ".skillignore";
export const IGNORED_BY_GIT = "ignored by git";

/** One list, with the folder that its patterns start from. */
interface List {
  folder: string;
  rules: Ignore;
  /** For a list that lies above the library: the way down to that. */
  way?: string;
}

export class IgnoreLists {
  readonly #lists = new Map<string, List | null>();
  readonly #tracked = new Map<string, Set<string>>();
  #outer: List[] | undefined;

  constructor(
    private readonly root: string,
    /** Null where there is no such file. */
    private readonly read: (path: string) => Buffer | null,
  ) {}

  /** Why a path is left out of the export of `skill`, or null. */
  reasonFor(path: string, isFolder: boolean, skill: string): string | null {
    const own = this.#listsAbove(path, IGNORE_FILE);
    const asked = verdictOf(own, path, isFolder);
    if (asked !== null) return asked ? `listed in ${IGNORE_FILE}` : null;

    this.#outer ??= outerListsOf(this.root);
    // A list that ignores the whole skill, as for an agent's folder, is not about its files.
    const gits = [...this.#listsAbove(path, ".gitignore"), ...this.#outer].filter(
      (list) => !hides(list, skill),
    );
    if (!verdictOf(gits, path, isFolder)) return null;
    const isWanted = foldersAbove(path).some((folder) => verdictOf(own, folder, true) === false);
    return isWanted || this.#isTracked(path) ? null : IGNORED_BY_GIT;
  }

  /** Nearest first. */
  #listsAbove(path: string, name: string): List[] {
    return foldersAbove(path).flatMap((folder) => this.#list(folder, name));
  }

  #list(folder: string, name: string): List[] {
    const file = below(folder, name);
    if (!this.#lists.has(file)) {
      const bytes = this.read(file);
      this.#lists.set(file, bytes && { folder, rules: rulesIn(bytes) });
    }
    const list = this.#lists.get(file);
    return list ? [list] : [];
  }

  /** What was added in spite of a list is in every clone, so it is part of the skill. */
  #isTracked(path: string): boolean {
    const { dir, base } = posix.parse(path);
    const names = this.#tracked.get(dir) ?? new Git(this.root).trackedIn(join(this.root, dir));
    this.#tracked.set(dir, names);
    return names.has(base) || names.has(base.normalize("NFC"));
  }
}

function rulesIn(bytes: Buffer): Ignore {
  const lines = decodeText(bytes)
    .text.normalize("NFC")
    .split(/\r\n?|\n/);
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
}

/** Nearest first: those between a library and its repository's top, then the clone's own. */
function outerListsOf(root: string): List[] {
  const listAt = (file: string, start: string): List[] => {
    const bytes = existsSync(file) && readIfPresent(file);
    return bytes ? [{ folder: "", rules: rulesIn(bytes), way: portableRelative(start, root) }] : [];
  };
  const above: string[] = [];
  let top = root;
  while (!existsSync(join(top, ".git"))) {
    if (top === dirname(top)) return [];
    top = dirname(top);
    above.push(top);
  }
  return [
    ...above.flatMap((folder) => listAt(join(folder, ".gitignore"), folder)),
    ...listAt(excludesOf(top), top),
  ];
}

/** In a linked work tree or a submodule, `.git` is a file that leads elsewhere. */
function excludesOf(top: string): string {
  const usual = join(top, ".git", "info", "exclude");
  if (statSync(join(top, ".git")).isDirectory()) return usual;
  const answer = new Git(top).output(["rev-parse", "--git-path", "info/exclude"]);
  return answer ? resolve(top, answer.toString().trim()) : usual;
}

/** Whether the nearest list that speaks of a path ignores it. Null if none does. */
function verdictOf(lists: readonly List[], path: string, isFolder: boolean): boolean | null {
  for (const { folder, rules, way = "" } of lists) {
    if (path === folder || !isWithin(folder, path)) continue;
    const rest =
      below(way, path.slice(folder === "" ? 0 : folder.length + 1)) + (isFolder ? "/" : "");
    const { ignored, unignored } = rules.test(rest.normalize("NFC"));
    if (ignored || unignored) return ignored;
  }
  return null;
}

function hides(list: List, skill: string): boolean {
  return verdictOf([list], /\.md$/i.test(skill) ? skill : below(skill, "SKILL.md"), false) === true;
}
