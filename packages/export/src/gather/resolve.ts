import { posix } from "node:path";
import { below, parentOf } from "@skillberth/bundle";
import type { Reference } from "../scan/reference.js";

export interface Located {
  path: string;
  kind: "file" | "folder";
}

export type Locate = (path: string) => Located | null;

/** The folders that one file's references may start from. */
export interface Bases {
  /** Its own; two where it was reached by a symbolic link. */
  file: string[];
  skill?: string;
  /** What `CLAUDE_PLUGIN_ROOT` stands for. */
  plugin?: string;
  /** The plugin's folder, where a manifest says that it is one. */
  declaredPlugin?: string;
  /** Python's search path beyond the file's own folder. */
  search?: string[];
}

export interface Referent extends Located {
  base: string;
  candidate: string;
}

/** The one rule for where a reference leads, in the author's library and in the bundle alike. */
export function resolveReference(
  reference: Reference,
  bases: Bases,
  locate: Locate,
): Referent | null {
  const { kind, path, candidates = [path] } = reference;
  for (const base of basesFor(reference, bases)) {
    for (const [index, candidate] of candidates.entries()) {
      const found = locate(below(base, candidate));
      if (!found) continue;
      if (found.kind === "file") return { ...found, base, candidate };
      // `src/` in a plugin's skill is far more often the user's than the plugin's.
      const isGuess =
        kind === "mention" &&
        reference.anchor === "any" &&
        base === bases.declaredPlugin &&
        base !== bases.skill;
      if (index === candidates.length - 1 && kind !== "module" && !isGuess)
        return { ...found, base, candidate };
    }
  }
  return null;
}

export function basesFor({ kind, anchor, path }: Reference, bases: Bases): string[] {
  const { file, skill, plugin, declaredPlugin, search = [] } = bases;
  if (anchor === "file") return kind === "module" ? [...file, ...search] : file;
  if (anchor !== "any")
    return [anchor === "skill" ? skill : plugin].filter((base) => base !== undefined);
  const all = skill === undefined || file.includes(skill) ? file : [...file, skill];
  if (declaredPlugin === undefined) return all;
  // A bare name, or a path like `.github/x`, means a file of the user's even inside a plugin.
  return kind !== "mention" || /^(?:\.\/)?[^./][^/]*\/./.test(path)
    ? [...all, declaredPlugin]
    : all;
}

/** Finds paths among a set of files, as they will lie once unpacked. */
export class Places {
  readonly #kinds = new Map<string, Located["kind"]>([["", "folder"]]);
  readonly #spellings = new Map<string, string>();

  constructor(paths: Iterable<string> = []) {
    for (const path of paths) this.add(path);
  }

  add(file: string): void {
    for (let path = file; !this.#kinds.has(path); path = parentOf(path)) {
      this.#kinds.set(path, path === file ? "file" : "folder");
      this.#spellings.set(path.toLowerCase(), path);
    }
  }

  /** Whether a new file could lie there, also where letter case is ignored. */
  isFree(file: string): boolean {
    for (let path = file; path !== ""; path = parentOf(path)) {
      const taken = this.#spellings.get(path.toLowerCase());
      if (taken !== undefined) return path !== file && this.#kinds.get(path) === "folder";
    }
    return true;
  }

  readonly locate: Locate = (given) => {
    const isPlain = !/(?:^|\/)\.{0,2}(?:\/|$)|[^ -~]/.test(given);
    const path = isPlain
      ? given
      : posix
          .normalize(given)
          .replace(/^\.\/?$|\/$/, "")
          .normalize("NFC");
    const kind = this.#kinds.get(path);
    return kind ? { path, kind } : null;
  };

  /** Where a reference in the file at `place` leads. */
  resolve(reference: Reference, place: string, search: string[] = []): Referent | null {
    return resolveReference(reference, { file: [parentOf(place)], skill: "", search }, this.locate);
  }

  /** The folders that the file at `place` puts on Python's search path. */
  searchFolders(references: readonly Reference[], place: string): string[] {
    const searched = references.filter(({ kind }) => kind === "search");
    return searched.flatMap((reference) => this.resolve(reference, place)?.path ?? []);
  }
}
