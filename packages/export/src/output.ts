import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { digestOf, readFolder, sha256, writeFiles } from "@skillberth/bundle";
import { SkillberthError } from "@skillberth/schema";
import {
  checkoutOf,
  contains,
  isPresent,
  portableRelative,
  readIfPresent,
  realPath,
  type Transaction,
  transactAt,
  type Workspace,
  writeAtomically,
} from "@skillberth/workspace";
import type { Artifact } from "./targets/target.js";
import { verifyBundle } from "./verify.js";

interface Planned extends Artifact {
  /** Where what is in the way goes. */
  backup: string | null;
}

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
  const planned: Planned[] = [];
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

  if (!options.dryRun) await write(planned, options);
  return planned.flatMap(({ backup }) => backup ?? []);
}

async function mayReplace({ path, content }: Artifact, workspace: Workspace): Promise<boolean> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return true;
  if (!stats.isFile() && !stats.isDirectory())
    throw inTheWay(`${path} is not a file or folder.`, "Name a file with -o.");
  if (stats.isDirectory() === Buffer.isBuffer(content)) return false;
  const recorded = recordsOf(workspace, path).map((record) => readIfPresent(record)?.toString());
  const expected = [checksumOf(content), ...recorded];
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

async function write(planned: Planned[], { workspace, remember }: OutputOptions): Promise<void> {
  const [first] = planned;
  if (!first) return;
  const notes = (remember ? planned : []).map(({ path, content }) => ({
    record: recordsOf(workspace, path)[0],
    checksum: checksumOf(content),
  }));
  // A journal and a wait for the disk would cost a large batch more than making its archives does.
  if (planned.length === 1 && Buffer.isBuffer(first.content) && !first.backup) {
    writeAtomically(first.path, first.content, { durable: false });
    for (const { record, checksum } of notes) writeAtomically(record, checksum, { durable: false });
    return;
  }
  await transactAt(workspace, first.path, (transaction) => {
    for (const artifact of planned) stage(transaction, artifact);
    for (const { record, checksum } of notes) transaction.writeFile(record, checksum);
  });
}

function stage(transaction: Transaction, { path, content, backup }: Planned): void {
  if (backup) transaction.move(path, backup);
  if (Buffer.isBuffer(content)) {
    transaction.writeFile(path, content);
    return;
  }
  if (!backup && isPresent(path)) transaction.takeAway(path);
  transaction.addFolder(path, (staged) => writeFiles(content, staged));
}

/**
 * A plain folder has no manifest, so what was written where is noted in the user's cache: within
 * a project by its checkout, which outlasts a move, and otherwise by path.
 */
function recordsOf(workspace: Workspace, path: string): [string, ...string[]] {
  const { user, project } = workspace;
  const recordFor = (name: string): string => join(user.stateDir, "cache", "exports", sha256(name));
  if (!project || !contains(project.root, path)) return [recordFor(path)];
  const { key } = checkoutOf(workspace, project);
  return [recordFor(`${key}:${portableRelative(project.root, path)}`), recordFor(path)];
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
