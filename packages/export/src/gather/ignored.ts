// What an author keeps out of exports: by .skillignore, and failing a word there, by git's lists.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { below, isWithin } from "@skillberth/bundle";
import { decodeText } from "@skillberth/schema";
import { Git, readIfPresent } from "@skillberth/workspace";
import ignore, { type Ignore } from "ignore";
import { foldersAbove } from "../scan/reference.js";

export const IGNORE_FILE = ".skillignore";
export const IGNORED_BY_GIT = "ignored by git";
const GIT_EXCLUDES = ".git/info/exclude";

/** One list, with the folder that its patterns start from. */
interface List {
  folder: string;
  rules: Ignore;
}

export class IgnoreLists {
  readonly #lists = new Map<string, List | null>();
  readonly #tracked = new Map<string, Set<string>>();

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

    const gits = [
      ...this.#listsAbove(path, ".gitignore"),
      ...this.#list("", GIT_EXCLUDES),
      // A list that ignores the whole skill, as for an agent's folder, is not about its files.
    ].filter((list) => !hides(list, skill));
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
      const bytes = name === GIT_EXCLUDES ? this.#excludes() : this.read(file);
      const lines =
        bytes &&
        decodeText(bytes)
          .text.normalize("NFC")
          .split(/\r\n?|\n/);
      const options = { ignorecase: false, allowRelativePaths: true };
      this.#lists.set(file, lines && { folder, rules: ignore(options).add(lines) });
    }
    const list = this.#lists.get(file);
    return list ? [list] : [];
  }

  /** `read` never looks into `.git`, which in a linked work tree is a file. */
  #excludes(): Buffer | null {
    const path = join(this.root, GIT_EXCLUDES);
    return existsSync(path) ? readIfPresent(path) : null;
  }

  /** What was added in spite of a list is in every clone, so it is part of the skill. */
  #isTracked(path: string): boolean {
    const { dir, base } = posix.parse(path);
    const names = this.#tracked.get(dir) ?? new Git(this.root).trackedIn(join(this.root, dir));
    this.#tracked.set(dir, names);
    return names.has(base) || names.has(base.normalize("NFC"));
  }
}

/** Whether the nearest list that speaks of a path ignores it. Null if none does. */
function verdictOf(lists: readonly List[], path: string, isFolder: boolean): boolean | null {
  for (const { folder, rules } of lists) {
    if (path === folder || !isWithin(folder, path)) continue;
    const rest = path.slice(folder === "" ? 0 : folder.length + 1) + (isFolder ? "/" : "");
    const { ignored, unignored } = rules.test(rest.normalize("NFC"));
    if (ignored || unignored) return ignored;
  }
  return null;
}

function hides(list: List, skill: string): boolean {
  return verdictOf([list], /\.md$/i.test(skill) ? skill : below(skill, "SKILL.md"), false) === true;
}
