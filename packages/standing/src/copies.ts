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
import { expected } from "@skillberth/schema";
import {
  type Origin,
  parseSource,
  realPath,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import { readForeignLock } from "./foreign-lock.js";
import { type InstalledSkill, listInstalled } from "./installed.js";
import { originOf } from "./origins.js";

/** A place where an agent finds a skill, or where the lock says that it should. */
export interface Copy {
  /** Its folder, link or one file. The folder above it is a real path. */
  path: string;
  scope: Scope;
  managed: InstalledSkill | null;
  /** Where our lock, or another installer's, says that it came from. */
  claimed: Origin | null;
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
    for (const copy of managedCopies(workspace, scope)) copies.set(copy.path, copy);
  }
  for (const scope of scopes) {
    const foreign = foreignOrigins(workspace, scope, skipped);
    const readsLibrary = detectHarnesses(workspace, scope).some((harness) =>
      foldersReadBy(harness, workspace, scope).includes(scope.skillsDir),
    );
    for (const { dir, entry, flat, root } of skills.filter((it) => it.scope === scope.kind)) {
      const path = placeOf(flat ? entry : dir);
      const shelved = root === scope.skillsDir && !readsLibrary;
      const claimed = foreign.get(basename(path)) ?? null;
      if (!copies.has(path)) copies.set(path, { path, scope, managed: null, claimed, shelved });
    }
  }
  return { copies: [...copies.values()], skipped };
}

export function managedCopies(workspace: Workspace, scope: Scope): Copy[] {
  return listInstalled(workspace, scope).flatMap((managed) => {
    const claimed = originOf(managed.entry.source, workspace, scope);
    return managed.paths.map((path) => ({ path, scope, managed, claimed, shelved: false }));
  });
}

/** By folder name, from the other installer's lock, so that a ban on a source finds its skills too. */
function foreignOrigins(
  workspace: Workspace,
  scope: Scope,
  skipped: Skipped[],
): Map<string, Origin> {
  const origins = new Map<string, Origin>();
  try {
    for (const [name, { source, path }] of readForeignLock(workspace, scope)) {
      if (source === null) continue;
      const { kind, id, location, subpath } = parseSource(source, workspace);
      origins.set(name, { kind, id, location, path: path ?? subpath });
    }
  } catch (error) {
    skipped.push({ path: scope.root, reason: expected(error).message });
  }
  return origins;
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
