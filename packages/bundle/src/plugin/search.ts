// Finds the folders that may be a plugin or a marketplace, from names alone.
import { DEFAULT_LIMITS, expected } from "@skillberth/schema";
import { below } from "../paths.js";
import { omissionReason } from "../selection.js";
import { resolvePath } from "../source/links.js";
import { isShelf, type LocateOptions } from "../source/locate.js";
import type { FileSource, FolderEntry } from "../source/source.js";
import { entryNameAmong } from "../tree.js";
import { MANIFESTS, MARKETPLACES, TELLING, USUAL_PATHS } from "./places.js";

export interface Candidate {
  folder: string;
  /** By the name that it goes by, the file in the source. */
  manifests: Map<string, string>;
  marketplaces: string[];
  /** Which of the places that agents look in are there. */
  usual: string[];
  isSkill: boolean;
}

export function looksLikePlugin({ usual, isSkill }: Candidate): boolean {
  if (isSkill) return false;
  const hasPrompts = usual.includes("commands") || usual.includes("agents");
  return (
    TELLING.some((path) => usual.includes(path)) || (usual.includes(".mcp.json") && hasPrompts)
  );
}

/** The folders above `within`, and those from it down. What lies inside a skill is that skill's. */
export function searchCandidates(
  source: FileSource,
  { within = "", limits = DEFAULT_LIMITS }: LocateOptions,
): Candidate[] {
  const names = within === "" ? [] : within.split("/");
  const candidates = names.map((_, depth) => candidateAt(source, names.slice(0, depth).join("/")));
  const search = (folder: string, depth: number): void => {
    const entries = listOrNone(source, folder);
    const candidate = candidateAt(source, folder, entries);
    candidates.push(candidate);
    if (candidate.isSkill || depth >= limits.depth) return;
    for (const { name, kind } of entries) {
      if (kind !== "folder" || omissionReason(name) || isShelf(name)) continue;
      // Their manifests are those of the folder above.
      if (/^\.(?:\w+-)?plugin$/i.test(name) || `${folder}/${name}`.endsWith(".github/plugin"))
        continue;
      search(below(folder, name), depth + 1);
    }
  };
  search(within, 0);
  return candidates;
}

export function candidateAt(
  source: FileSource,
  folder: string,
  entries = listOrNone(source, folder),
): Candidate {
  const find = (path: string): string | null => findFolded(source, folder, path, entries);
  const fileAt = (path: string): string[] => {
    const found = find(path);
    return found !== null && source.kindOf(found) === "file" ? [found] : [];
  };
  const isSkill = holdsSkill(entries);
  return {
    folder,
    manifests: new Map(MANIFESTS.flatMap((name) => fileAt(name).map((file) => [name, file]))),
    marketplaces: MARKETPLACES.flatMap(fileAt),
    usual: USUAL_PATHS.filter((path) => find(path) !== null),
    isSkill,
  };
}

export function holdsSkill(entries: readonly FolderEntry[]): boolean {
  const files = entries.flatMap(({ name, kind }) => (kind === "folder" ? [] : name));
  return entryNameAmong(files) !== undefined;
}

/** The search for skills goes through the same folders, and reports those that cannot be read. */
export function listOrNone(source: FileSource, folder: string): readonly FolderEntry[] {
  try {
    return source.list(folder);
  } catch (error) {
    expected(error);
    return [];
  }
}

/** Follows a lower-case path as a file system that ignores case would, links included. */
function findFolded(
  source: FileSource,
  folder: string,
  path: string,
  entries: readonly FolderEntry[],
): string | null {
  const [first, ...rest] = path.split("/");
  const entry = entries.find(({ name }) => name.toLowerCase() === first);
  const found = entry && resolvePath(source, below(folder, entry.name));
  if (!found || "problem" in found) return null;
  if (rest.length === 0) return found.path;
  if (found.kind !== "folder") return null;
  return findFolded(source, found.path, rest.join("/"), listOrNone(source, found.path));
}
