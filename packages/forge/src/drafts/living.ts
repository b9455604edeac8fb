import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  createFile,
  createTree,
  ENTRY_FILE,
  entryFileOf,
  readFolder,
  type SkillTree,
} from "@skillberth/bundle";
import type { OwnSkill } from "@skillberth/discover";
import { createFiles } from "@skillberth/scaffold";
import { editHeader, type HeaderFields } from "@skillberth/schema";
import { loadConfig, type Workspace, writeAtomically } from "@skillberth/workspace";

/** An own skill's files as they lie in the library, before any export. */
export function readLiving(workspace: Workspace, { path, flat, scope }: OwnSkill): SkillTree {
  if (flat) return createTree([createFile(ENTRY_FILE, readFileSync(path))]);
  return readFolder(path, { limits: loadConfig(workspace, scope).limits, outsideLinks: "omit" });
}

/**
 * Writes only the files that differ, so that links and files outside the tree stay as they are.
 * The old files are copied first, and the folder that holds them is returned.
 */
export function rewriteLiving(
  { user }: Workspace,
  skill: OwnSkill,
  before: SkillTree,
  after: SkillTree,
): string {
  const backup = join(user.stateDir, "revisions", before.digest.slice(-16));
  if (!existsSync(backup)) createFiles({ folder: backup, files: before.files });

  const old = new Map(before.files.map((file) => [file.path, file]));
  const entry = entryFileOf(after);
  for (const path of old.keys()) {
    if (!after.files.some((file) => file.path === path)) rmSync(join(skill.path, path));
  }
  // The entry file comes last, so that the new version never stands above old files.
  for (const file of after.files.toSorted((a, b) => Number(a === entry) - Number(b === entry))) {
    const target = skill.flat ? skill.path : join(skill.path, file.path);
    const was = old.get(file.path);
    if (was?.sha256 !== file.sha256) writeAtomically(target, file.bytes);
    if (file.executable !== (was?.executable ?? false))
      chmodSync(target, file.executable ? 0o755 : 0o644);
  }
  return backup;
}

export function withEntry(tree: SkillTree, bytes: Buffer): SkillTree {
  const entry = entryFileOf(tree);
  const others = tree.files.filter((file) => file !== entry);
  return createTree(
    [...others, createFile(entry?.path ?? ENTRY_FILE, bytes, entry?.executable)],
    tree.omitted,
  );
}

export function entryBytes(tree: SkillTree): Buffer {
  return entryFileOf(tree)?.bytes ?? Buffer.alloc(0);
}

export function withHeader(tree: SkillTree, set: HeaderFields): SkillTree {
  return withEntry(tree, editHeader(entryBytes(tree), { set }));
}
