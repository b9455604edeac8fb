// Files beyond a skill's own whose coming or going changes what it is. A kept answer watches them.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import type { OwnFolders } from "@skillberth/discover";
import { contains, realPath } from "@skillberth/workspace";
import { type Folder, foldersAbove } from "./folders.js";

/** What decides whether the folder at a real path is own. None, if it lies in no library. */
export function ownershipMarksOf(libraries: readonly OwnFolders[], real: string): string[] {
  const folders = foldersUpTo(libraries, real);
  if (folders.length === 0 && !libraries.some((library) => library.holding(real))) return [];
  const marks = [join(real, ENTRY_FILE)];
  for (const folder of folders) {
    // One file stands for a whole repository.
    const head = join(folder, ".git", "HEAD");
    marks.push(existsSync(head) ? head : dirname(head));
  }
  return marks;
}

/** A path in a library and the folders above it, of which none may be a clone. */
export function foldersUpTo(libraries: readonly OwnFolders[], real: string): string[] {
  const scope = libraries.find((library) => library.holding(real))?.scope;
  if (!scope) return [];
  const top = contains(scope.libraryRoot, real)
    ? scope.libraryRoot
    : dirname(realPath(scope.skillsDir));
  const folders: string[] = [];
  for (let folder = real; folder !== top && contains(top, folder); folder = dirname(folder)) {
    folders.push(folder);
  }
  return folders;
}

/** The entry files of the skills that could lie around a folder. */
export function enclosingMarksOf(folder: Folder): string[] {
  return foldersAbove(folder).map((above) => join(above, ENTRY_FILE));
}
