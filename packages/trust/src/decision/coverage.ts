// Whether a trusted source covers a skill. What counts is where the bytes lie, not how it was typed.
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isWithin, omissionReason, type SkillTree } from "@skillberth/bundle";
import { contains, type Origin } from "@skillberth/workspace";
import type { SourcePattern } from "../policy/model.js";

export function covers(rule: SourcePattern, origin: Origin, tree: SkillTree): boolean {
  if (isAbsolute(rule.id)) {
    const places = placesOnDisk(origin, tree);
    return places.length > 0 && places.every((place) => liesIn(rule.id, place));
  }
  // A repository is trusted for its commits, so its rule never covers its working folder.
  const same = origin.id === rule.id || (origin.kind === "git" && origin.id === rule.gitId);
  return same && isWithin(rule.subpath, origin.path);
}

/** The real paths that the skill's bytes were read from. None, if it is not from this machine. */
function placesOnDisk({ kind, id, path }: Origin, { linked = [] }: SkillTree): string[] {
  const root = kind === "git" && id.startsWith("file:") ? fileURLToPath(id) : id;
  if (!isAbsolute(root)) return [];
  // The path within an archive or a registry is its author's choice, and no place on disk.
  if (kind !== "folder" && kind !== "git") return [root];
  return [path, ...linked].map((within) => join(root, within));
}

/** No search of a folder enters its `node_modules` or `.git`, so trust in it does not either. */
function liesIn(folder: string, place: string): boolean {
  const names = relative(folder, place).split(sep);
  return contains(folder, place) && names.every((name) => omissionReason(name) === null);
}
