// Files beyond a skill's own whose coming or going changes what it is. A kept answer watches them.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { contains, scopesOf, type Workspace } from "@skillberth/workspace";
import type { Folder } from "./folders.js";
import { libraryOf } from "./ownership.js";

/** What decides whether the folder at a real path is own. None, if it lies in no library. */
export function ownershipMarksOf(workspace: Workspace, real: string): string[] {
  const libraries = scopesOf(workspace).map(({ kind }) => libraryOf(workspace, kind) as string);
  const library = libraries.find((folder) => contains(folder, real));
  if (library === undefined) return [];
  const marks = [join(real, ENTRY_FILE)];
  for (let folder = real; contains(library, folder); folder = dirname(folder)) {
    // One file stands for a whole repository.
    const head = join(folder, ".git", "HEAD");
    marks.push(existsSync(head) ? head : dirname(head));
  }
  return marks;
}

/** The entry files of the skills that could lie around a folder. */
export function enclosingMarksOf({ root, path }: Folder): string[] {
  if (!root || dirname(path) === root.path) return [];
  const marks: string[] = [];
  for (let above = dirname(path); contains(root.path, above); above = dirname(above)) {
    marks.push(join(above, ENTRY_FILE));
  }
  return marks;
}
