import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createFile, createTree, ENTRY_FILE, readFolder, type SkillTree } from "@skillberth/bundle";
import {
  detectHarnesses,
  discoverSkills,
  foldersReadBy,
  readRegularFile,
  type Skipped,
} from "@skillberth/discover";
import type { Limits } from "@skillberth/schema";
import { realPath, type Scope, type Workspace } from "@skillberth/workspace";
import { type InstalledSkill, listInstalled } from "../installed.js";

/** A place where an agent finds a skill, or where the lock says that it should. */
export interface Copy {
  /** Its folder, link or one file. The folder above it is a real path. */
  path: string;
  scope: Scope;
  managed: InstalledSkill | null;
  /** In the scope's own library, which no agent that is present reads directly. */
  shelved: boolean;
}

/** Every skill in every harness folder of the scopes, whoever put it there. Parents come first. */
export function findCopies(
  workspace: Workspace,
  scopes: readonly Scope[],
): { copies: Copy[]; skipped: Skipped[] } {
  const { skills, skipped } = discoverSkills(workspace, { everywhere: true });
  const copies = new Map<string, Copy>();
  for (const scope of scopes) {
    for (const managed of listInstalled(workspace, scope)) {
      for (const path of managed.paths) copies.set(path, { path, scope, managed, shelved: false });
    }
  }
  for (const scope of scopes) {
    const readsLibrary = detectHarnesses(workspace, scope).some((harness) =>
      foldersReadBy(harness, workspace, scope).includes(scope.skillsDir),
    );
    for (const { dir, entry, flat, root } of skills.filter((it) => it.scope === scope.kind)) {
      const path = placeOf(flat ? entry : dir);
      const shelved = root === scope.skillsDir && !readsLibrary;
      if (!copies.has(path)) copies.set(path, { path, scope, managed: null, shelved });
    }
  }
  return { copies: [...copies.values()], skipped };
}

/** A path with links resolved in all but its last name, so that a link stays a link. */
function placeOf(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

/** What an agent would read there: unlike an install, it follows a link to a file elsewhere. */
export function readCopy(path: string, limits: Limits): SkillTree {
  const read = (file: string): Buffer => readRegularFile(file, limits.entryBytes);
  if (!statSync(path).isDirectory()) return createTree([createFile(ENTRY_FILE, read(path))]);

  const tree = readFolder(realPath(path), { limits, outsideLinks: "omit" });
  const linked = tree.omitted.filter(
    (omission) =>
      omission.reason === "outside-link" &&
      statSync(join(path, omission.path), { throwIfNoEntry: false })?.isFile(),
  );
  if (linked.length === 0) return tree;
  return createTree(
    [...tree.files, ...linked.map((link) => createFile(link.path, read(join(path, link.path))))],
    tree.omitted.filter((omission) => !linked.includes(omission)),
  );
}
