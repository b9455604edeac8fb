// The bytes in a folder now, and how they differ from those that a lock entry stands for.
import { statSync } from "node:fs";
import { join } from "node:path";
import {
  createFile,
  createTree,
  ENTRY_FILE,
  entryFileOf,
  readFolder,
  type SkillTree,
} from "@skillberth/bundle";
import { readRegularFile } from "@skillberth/discover";
import { formatBytes, type Limits, messageOf, SkillberthError } from "@skillberth/schema";
import { sameContent } from "@skillberth/versions";
import { contains, portableRelative, realPath, type Workspace } from "@skillberth/workspace";
import { withEndingsOf } from "./line-endings.js";
import type { LockEntry } from "./lock/entry.js";
import { getTree } from "./store.js";

/**
 * What an agent would read at a skill's folder or one file. Unlike an install, it follows a link
 * to a file elsewhere, since the agent does.
 */
export function readFound(path: string, limits: Limits): SkillTree {
  if (!isKind(path, "isDirectory")) {
    return createTree([createFile(ENTRY_FILE, readWhole(path, limits.entryBytes))]);
  }
  const tree = readFolder(path, { limits, outsideLinks: "omit" });
  const linked = tree.omitted.filter(
    (omission) => omission.reason === "outside-link" && isKind(join(path, omission.path), "isFile"),
  );
  if (linked.length === 0) return tree;
  const files = linked.map((link) =>
    createFile(link.path, readWhole(join(path, link.path), limits.entryBytes)),
  );
  const omitted = tree.omitted.filter((omission) => !linked.includes(omission));
  return createTree([...tree.files, ...files], omitted);
}

/**
 * The files of what was found that lie outside its folder, the entry file apart. They may be the
 * user's own secrets, so they are judged, but never copied or handed on.
 */
export function linkedOutOf(folder: string, found: SkillTree): string[] {
  const [real, entry] = [realPath(folder), entryFileOf(found)];
  return found.files
    .filter((file) => file !== entry && !contains(real, realPath(join(real, file.path))))
    .map(({ path }) => path);
}

/** Where those files really lie, and the entry file too if it is elsewhere, seen from the folder. */
export function linkTargetsOf(folder: string, found: SkillTree): string[] {
  const real = realPath(folder);
  return found.files
    .map(({ path }) => realPath(join(real, path)))
    .filter((target) => !contains(real, target))
    .map((target) => portableRelative(real, target));
}

export function withoutLinkedOut(folder: string, found: SkillTree): SkillTree {
  const outside = linkedOutOf(folder, found);
  if (outside.length === 0) return found;
  const links = outside.map((path) => ({ path, reason: "outside-link" as const }));
  const files = found.files.filter(({ path }) => !outside.includes(path));
  return createTree(files, [...found.omitted, ...links]);
}

/** The bytes of `digest`, if `found` is those but for line endings. Else null. */
export function asDigested(
  workspace: Workspace,
  found: SkillTree,
  digest: string,
): SkillTree | null {
  if (found.digest === digest) return found;
  const stored = getTree(workspace, digest);
  if (stored) return sameContent(found, stored) ? stored : null;
  return withEndingsOf(found, digest);
}

export interface ModeChanges {
  gained: string[];
  lost: string[];
}

/** The digest leaves executable bits out, so they are compared apart. */
export function modeChanges(
  { files }: SkillTree,
  entry: Pick<LockEntry, "executable">,
): ModeChanges {
  // Windows has no such bit, and some file systems set it on everything.
  if (process.platform === "win32" || files.every(({ executable }) => executable)) {
    return { gained: [], lost: [] };
  }
  const locked = new Set(entry.executable);
  const changed = files.filter(({ path, executable }) => executable !== locked.has(path));
  return {
    gained: changed.filter(({ executable }) => executable).map(({ path }) => path),
    lost: changed.filter(({ executable }) => !executable).map(({ path }) => path),
  };
}

/** Links and devices. Install writes only real files, so in a placed folder these came later. */
export function strangersIn({ omitted }: SkillTree): SkillTree["omitted"] {
  return omitted.filter(({ reason }) => /link|special/.test(reason));
}

function isKind(path: string, kind: "isFile" | "isDirectory"): boolean {
  try {
    return statSync(path)[kind]();
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}

function readWhole(path: string, most: number): Buffer {
  try {
    const bytes = readRegularFile(path, most + 1);
    if (bytes.length > most) throw new Error(`it is over the limit of ${formatBytes(most)}`);
    return bytes;
  } catch (error) {
    throw new SkillberthError({
      kind: "unsafe",
      code: "skill-unreadable",
      message: `${path} cannot be read: ${messageOf(error)}.`,
      hint: "Check the file, or raise limits.entryBytes in config.json.",
      cause: error,
    });
  }
}
