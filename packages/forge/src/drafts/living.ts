import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createFile,
  createTree,
  ENTRY_FILE,
  entryFileOf,
  readFolder,
  type SkillFile,
  type SkillTree,
} from "@skillberth/bundle";
import type { OwnSkill } from "@skillberth/discover";
import { stageFiles } from "@skillberth/scaffold";
import { editHeader, type HeaderFields } from "@skillberth/schema";
import { isPresent, loadConfig, type Transaction, type Workspace } from "@skillberth/workspace";

/** An own skill's files as they lie in the library, before any export. */
export function readLiving(workspace: Workspace, { path, flat, scope }: OwnSkill): SkillTree {
  if (flat) return createTree([createFile(ENTRY_FILE, readFileSync(path))]);
  return readFolder(path, { limits: loadConfig(workspace, scope).limits, outsideLinks: "omit" });
}

/** An author's bytes may exist nowhere else, so they stay plain files, which are never pruned. */
export function keepReplaced(
  transaction: Transaction,
  { user }: Workspace,
  { digest, files }: SkillTree,
): string {
  const folder = join(user.stateDir, "revisions", digest.slice(-16));
  if (!isPresent(folder)) stageFiles(transaction, { folder, files });
  return folder;
}

/** Touches only the files that differ, so that links and files outside the tree stay as they are. */
export function rewriteLiving(
  transaction: Transaction,
  skill: OwnSkill,
  before: SkillTree,
  after: SkillTree,
): void {
  if (skill.flat) {
    transaction.writeFile(skill.path, entryBytes(after));
    return;
  }
  const old = new Map(before.files.map((file) => [file.path, file]));
  const added: SkillFile[] = [];
  for (const file of after.files) {
    const was = old.get(file.path);
    // Replacing a file keeps its mode, so one whose mode changes is removed and added.
    if (was?.executable !== file.executable) {
      added.push(file);
      continue;
    }
    old.delete(file.path);
    if (was.sha256 !== file.sha256) transaction.writeFile(join(skill.path, file.path), file.bytes);
  }
  for (const path of old.keys()) transaction.takeAway(join(skill.path, path));
  stageFiles(transaction, { folder: skill.path, files: added }, new Set(old.keys()));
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
