// The last known files of each own skill, from which `sync --restore` brings back a deleted one.
// The record names a folder by digest and is written last, so a crash leaves the old snapshot whole.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entryFileOf, readFolder, type SkillTree, sha256, writeFiles } from "@skillberth/bundle";
import type { DiscoveredSkill, OwnSkill } from "@skillberth/discover";
import { type DocumentFormat, type Limits, messageOf, SkillberthError } from "@skillberth/schema";
import {
  loadConfig,
  readDocument,
  type Scope,
  scopeFor,
  type Workspace,
  writeDocument,
} from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import { treeOf } from "../tree.js";

export interface Snapshot {
  formatVersion: 1;
  name: string;
  /** The skill's entry file. */
  entry: string;
  digest: string;
  takenAt: string;
}

type Subject = Pick<DiscoveredSkill, "name" | "dir" | "entry" | "flat" | "scope">;

const FORMAT: DocumentFormat<Snapshot> = { name: "snapshot", version: 1 };
const RECORD = "snapshot.json";

/** Returns how many had changed. A skill that cannot be copied is reported and costs no other. */
export function takeSnapshots(shelf: Shelf, skills: readonly Subject[]): number {
  return skills.filter((skill) => {
    try {
      return takeSnapshot(shelf, skill);
    } catch (error) {
      shelf.warn(`No snapshot of ${skill.name} was taken: ${messageOf(error)}`);
      return false;
    }
  }).length;
}

export function subjectOf(skill: Pick<OwnSkill, "name" | "entry" | "flat" | "scope">): Subject {
  return { ...skill, dir: dirname(skill.entry), scope: skill.scope.kind };
}

export function listSnapshots(shelf: Shelf, scope: Scope): Snapshot[] {
  const folder = shelfOf(shelf.workspace, scope);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    try {
      return readDocument(FORMAT, join(folder, name, RECORD)) ?? [];
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      shelf.warn(error.message);
      return [];
    }
  });
}

/** Puts back the files that are missing, the entry file last. It replaces none. */
export function restoreSnapshot(
  { workspace, dryRun }: Shelf,
  scope: Scope,
  snapshot: Snapshot,
): void {
  const tree = readSnapshot(workspace, scope, snapshot, loadConfig(workspace).limits);
  if (dryRun) return;
  const entry = entryFileOf(tree);
  const folder = dirname(snapshot.entry);
  const others = tree.files.filter(
    (file) => file !== entry && !existsSync(join(folder, file.path)),
  );
  writeFiles(entry ? [...others, { ...entry, path: basename(snapshot.entry) }] : others, folder);
}

export function dropSnapshot({ workspace, dryRun }: Shelf, scope: Scope, entry: string): void {
  if (!dryRun) rmSync(folderOf(workspace, scope, entry), { recursive: true, force: true });
}

function takeSnapshot({ workspace, dryRun }: Shelf, skill: Subject): boolean {
  const { name, entry } = skill;
  const folder = folderOf(workspace, scopeFor(workspace, skill.scope === "user"), entry);
  const tree = treeOf(skill, loadConfig(workspace).limits);
  // An editor that died while saving leaves an empty file, which must not replace the last good one.
  if (entryFileOf(tree)?.bytes.length === 0) return false;
  const previous = readDocument(FORMAT, join(folder, RECORD));
  const files = join(folder, contentName(tree.digest));
  if (previous?.digest === tree.digest && existsSync(files)) return false;
  if (dryRun) return true;

  // Private, because a skill's folder may hold an .env file.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const staged = mkdtempSync(join(folder, "staged-"));
  try {
    writeFiles(tree.files, staged);
    renameSync(staged, files);
  } catch (error) {
    rmSync(staged, { recursive: true, force: true });
    // Another process may have taken the same snapshot meanwhile.
    if (!existsSync(files)) throw error;
  }
  const takenAt = workspace.now().toISOString();
  writeDocument(FORMAT, join(folder, RECORD), {
    formatVersion: 1,
    name,
    entry,
    digest: tree.digest,
    takenAt,
  });
  if (previous && previous.digest !== tree.digest) {
    rmSync(join(folder, contentName(previous.digest)), { recursive: true, force: true });
  }
  return true;
}

function readSnapshot(
  workspace: Workspace,
  scope: Scope,
  snapshot: Snapshot,
  limits: Limits,
): SkillTree {
  const files = join(folderOf(workspace, scope, snapshot.entry), contentName(snapshot.digest));
  const tree = existsSync(files) ? readFolder(files, { limits }) : null;
  if (tree?.digest === snapshot.digest) return tree;
  throw new SkillberthError({
    kind: "unsafe",
    code: "snapshot-corrupt",
    message: `The snapshot of ${snapshot.name} no longer has the digest that it was taken with.`,
    hint: `Copy what you can use from ${files} by hand.`,
  });
}

function shelfOf({ user }: Workspace, scope: Scope): string {
  return join(user.stateDir, "snapshots", sha256(scope.skillsDir).slice(0, 16));
}

function folderOf(workspace: Workspace, scope: Scope, entry: string): string {
  return join(shelfOf(workspace, scope), sha256(entry).slice(0, 16));
}

function contentName(digest: string): string {
  return digest.replace("sha256:", "").slice(0, 16);
}
