// From folders to the few patterns that stand for exactly those.
import { compareText } from "@skillberth/schema";
import { portableRelative } from "@skillberth/workspace";
import { foldersMatching, isGlob } from "../own-folders.js";

/** Folders that differ in one name become one pattern, if that takes in no other folder. */
export function patternsFor(root: string, folders: readonly string[]): string[] {
  const wanted = new Set(folders);
  const left = new Set(folders);
  const patterns: string[] = [];
  for (const folder of folders.toSorted(compareText)) {
    if (!left.has(folder)) continue;
    const parts = patternOf(root, folder).split("/");
    // The last name stays, or a skill that is named by itself would bring in its neighbours.
    const widest = parts
      .slice(0, -1)
      .map((_, at) => parts.with(at, "*"))
      .map((glob) => ({ glob, matches: foldersMatching(root, glob) }))
      .filter(({ matches }) => matches.includes(folder) && matches.every((one) => wanted.has(one)))
      .sort((a, b) => b.matches.length - a.matches.length)
      .find(({ matches }) => matches.length > 1);
    patterns.push((widest?.glob ?? parts).join("/"));
    for (const path of widest?.matches ?? []) left.delete(path);
  }
  return patterns;
}

/** The pattern for one folder, even one with a name such as `[beta]`. */
export function patternOf(root: string, folder: string): string {
  const literal = (name: string): string =>
    isGlob(name) ? name.replace(/[*?[\]{}()]/g, "[$&]") : name;
  const pattern = portableRelative(root, folder).split("/").map(literal).join("/");
  return pattern.replace(/^!/, "./!") || ".";
}
