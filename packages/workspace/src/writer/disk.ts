import { randomBytes } from "node:crypto";
import {
  closeSync,
  cpSync,
  fchmodSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { isMissing, systemCode } from "@skillberth/schema";

/** A list is written part by part, so that large contents are never held twice. */
export type Content = Uint8Array | string | Uint8Array[];

/** Windows gives these while a virus scanner or an indexer has a file open. */
const HELD = ["EPERM", "EBUSY"];
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/** Unlike `existsSync`, true for a link to nothing. */
export function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (isMissing(error)) return false;
    throw error;
  }
}

export function nearestPresent(path: string): string {
  return isPresent(path) || dirname(path) === path ? path : nearestPresent(dirname(path));
}

/** What a folder holds; nothing if it is missing. */
export function namesIn(folder: string): string[] {
  try {
    // Looking first is far cheaper than the error, and most skills have no backups.
    return isPresent(folder) ? readdirSync(folder) : [];
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** Whether two spellings name one thing, as through a mount or where case is ignored. */
export function isSameEntry(left: string, right: string): boolean {
  if (!isPresent(left) || !isPresent(right)) return false;
  const [one, other] = [lstatSync(left, { bigint: true }), lstatSync(right, { bigint: true })];
  return one.dev === other.dev && one.ino === other.ino;
}

/** The rule that selects a skill's files omits names that start with `._`, so none is ever shipped. */
export function temporaryName(purpose: string): string {
  return `._skillberth-${purpose}-${randomBytes(6).toString("hex")}`;
}

export function rename(from: string, to: string): void {
  patiently(() => renameSync(from, to));
}

export function remove(path: string): void {
  patiently(() => rmSync(path, { recursive: true, force: true }));
}

/** Deletes what no longer matters, and says whether that worked. */
export function discard(path: string): boolean {
  try {
    remove(path);
    return true;
  } catch {
    return false;
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, or is gone already.
  }
}

export interface FileOptions {
  mode?: number;
  /** False for a file that is checked whenever it is read, which waiting for the disk cannot help. */
  durable?: boolean;
}

export function modeOf(path: string): number | undefined {
  return isPresent(path) ? statSync(path, { throwIfNoEntry: false })?.mode : undefined;
}

export function writeNewFile(path: string, content: Content, options: FileOptions): void {
  const descriptor = openSync(path, "wx");
  try {
    if (options.mode !== undefined) fchmodSync(descriptor, options.mode);
    for (const part of Array.isArray(content) ? content : [content])
      writeFileSync(descriptor, part);
    if (options.durable ?? true) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** The swap of a single file, which needs no journal. `staged` lies in the same folder. */
export function replaceFile(
  path: string,
  content: Content,
  options: FileOptions & { staged?: string } = {},
): void {
  const { staged = join(dirname(path), temporaryName("file")) } = options;
  try {
    inFolder(dirname(path), () => writeNewFile(staged, content, options));
    rename(staged, path);
  } catch (error) {
    discard(staged);
    throw error;
  }
}

export function canRename(fromFolder: string, toFolder: string): boolean {
  const [from, to] = [nearestPresent(fromFolder), nearestPresent(toFolder)];
  if (statSync(from).dev !== statSync(to).dev) return false;
  // Bind mounts share a device. Linux says EXDEV before it looks for the file, so none is needed.
  const absent = temporaryName("probe");
  try {
    renameSync(join(from, absent), join(to, absent));
  } catch (error) {
    if (systemCode(error) === "EXDEV") return false;
  }
  return true;
}

/** Copies a file, link or folder as it is, but for sockets and the like. Returns `to`. */
export function copy(from: string, to: string): string {
  const hasContent = (path: string): boolean => {
    const stats = lstatSync(path);
    return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
  };
  const exactly = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  cpSync(from, to, { ...exactly, filter: hasContent });
  return to;
}

export function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    // Not every file system has hard links.
    copy(from, to);
  }
}

/** Makes the folder only when it is missed, and again if another process found it empty and removed it. */
function inFolder(folder: string, create: () => void): void {
  for (let attempt = 0; ; attempt++) {
    try {
      create();
      return;
    } catch (error) {
      if (!isMissing(error) || attempt === 5) throw error;
      mkdirSync(folder, { recursive: true });
    }
  }
}

function patiently(change: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      change();
      return;
    } catch (error) {
      if (!HELD.includes(systemCode(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  change();
}
