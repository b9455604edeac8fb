import { basename, dirname, join } from "node:path";
import type { DiscoveredSkill, Root } from "@skillberth/discover";
import { contains, realPath, type Scope } from "@skillberth/workspace";

/** A place where an agent or a library has a skill, or where the lock says that it should. */
export interface Folder {
  /** The skill's folder, a link to it, or its one file. */
  path: string;
  scope: Scope["kind"];
  /** The searched folder that it lies in. */
  root?: Root;
}

export function folderAt(skill: DiscoveredSkill, roots: readonly Root[] = []): Folder {
  const { flat, entry, dir, scope, plugin } = skill;
  const root = roots.find((one) => one.path === skill.root && one.plugin === plugin) ?? {
    path: skill.root,
    kind: plugin === null ? "harness" : "plugin",
    scope,
    plugin,
    disabled: null,
  };
  return { path: flat ? entry : dir, scope, root };
}

/** Gives a function that resolves links in all but a path's last name, so that a link stays a link. */
export function placeResolver(): (path: string) => string {
  const realFolders = new Map<string, string>();
  return (path) => {
    const parent = dirname(path);
    const real = realFolders.get(parent) ?? realPath(parent);
    realFolders.set(parent, real);
    return real === parent ? path : join(real, basename(path));
  };
}

/** Nearest first, up to its root. None for a folder that lies directly in that. */
export function foldersAbove({ root, path }: Folder): string[] {
  if (!root || dirname(path) === root.path) return [];
  const folders: string[] = [];
  for (let above = dirname(path); contains(root.path, above); above = dirname(above)) {
    folders.push(above);
  }
  return folders;
}
