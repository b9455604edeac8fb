import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { digestOf, readFolder, sha256, writeFiles } from "@skillberth/bundle";
import { SkillberthError } from "@skillberth/schema";
import { contains, readIfPresent, realPath, type Workspace } from "@skillberth/workspace";
import type { Artifact } from "./targets/target.js";
import { verifyBundle } from "./verify.js";

export interface OutputOptions {
  workspace: Workspace;
  /** The skills being exported, which no output may replace. */
  sources: readonly string[];
  /** Moves aside whatever else is in the way. */
  overwrite?: boolean;
  dryRun?: boolean;
  /** False for a bundle, which its manifest identifies. */
  remember: boolean;
}

/**
 * Writes each artifact in one step, once all are known to be clear to write. Only an unedited
 * earlier export is replaced unasked. Returns the new paths of anything that was moved aside.
 */
export async function writeArtifacts(
  artifacts: readonly Artifact[],
  options: OutputOptions,
): Promise<string[]> {
  const planned: (Artifact & { backup: string | null })[] = [];
  for (const { path: given, content } of artifacts) {
    const path = realPath(given);
    const source = options.sources.find(
      (skill) => contains(path, skill) || (!Buffer.isBuffer(content) && contains(skill, path)),
    );
    if (source !== undefined)
      throw inTheWay(
        `${path} overlaps ${source}, which is being exported.`,
        "Choose another place with -o.",
      );
    const isClear = await mayReplace({ path, content }, options.workspace);
    if (!isClear && !options.overwrite) {
      throw inTheWay(
        `${path} exists, and is not an unedited earlier export.`,
        "Choose another place with -o, or add --overwrite to have it moved aside.",
      );
    }
    planned.push({ path, content, backup: isClear ? null : unusedName(`${path}.bak`) });
  }

  for (const { path, content, backup } of options.dryRun ? [] : planned) {
    swapIn({ path, content }, backup);
    if (!options.remember) continue;
    const record = recordOf(options.workspace, path);
    mkdirSync(dirname(record), { recursive: true });
    writeFileSync(record, checksumOf(content));
  }
  return planned.flatMap(({ backup }) => backup ?? []);
}

async function mayReplace({ path, content }: Artifact, workspace: Workspace): Promise<boolean> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return true;
  if (!stats.isFile() && !stats.isDirectory())
    throw inTheWay(`${path} is not a file or folder.`, "Name a file with -o.");
  if (stats.isDirectory() === Buffer.isBuffer(content)) return false;
  const expected = [checksumOf(content), readIfPresent(recordOf(workspace, path))?.toString()];
  try {
    if (stats.isFile()) {
      if (stats.size === 0 || expected.includes(sha256(readFileSync(path)))) return true;
      await verifyBundle(path);
      return true;
    }
    const { files, digest, omitted } = readFolder(path);
    const isLitter = omitted.every(({ reason }) => reason === "cache" || reason === "os-litter");
    return isLitter && (files.length === 0 || expected.includes(digest));
  } catch (error) {
    if (error instanceof SkillberthError) return false;
    throw error;
  }
}

function swapIn({ path, content }: Artifact, backup: string | null): void {
  const staged = join(
    dirname(path),
    `.${basename(path).slice(0, 32)}-${randomBytes(6).toString("hex")}.tmp`,
  );
  // A file replaces a file in one rename; a folder has to make way first.
  const former = backup ?? (Buffer.isBuffer(content) || !existsSync(path) ? null : `${staged}.old`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    if (Buffer.isBuffer(content)) writeFileSync(staged, content, { flag: "wx" });
    else writeFiles(content, staged);
    if (former) renameSync(path, former);
    renameSync(staged, path);
  } catch (error) {
    if (former && existsSync(former) && !existsSync(path)) renameSync(former, path);
    rmSync(staged, { recursive: true, force: true });
    throw error;
  }
  if (former && !backup) rmSync(former, { recursive: true, force: true });
}

/** A plain folder has no manifest, so what was written where is noted in the user's cache. */
function recordOf({ user }: Workspace, path: string): string {
  return join(user.stateDir, "cache", "exports", sha256(path));
}

function checksumOf(content: Artifact["content"]): string {
  if (Buffer.isBuffer(content)) return sha256(content);
  return digestOf(content.map(({ path, bytes }) => ({ path, sha256: sha256(bytes) })));
}

function unusedName(path: string): string {
  let name = path;
  for (let count = 2; existsSync(name); count++) name = `${path}${count}`;
  return name;
}

function inTheWay(message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "unsafe", code: "output-in-the-way", message, hint });
}
