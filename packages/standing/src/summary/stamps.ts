// Tells, from stat calls alone, whether anything below some paths has changed.
import { readdirSync, type Stats, statSync } from "node:fs";
import { isAbsolute, sep } from "node:path";
import { omissionReason } from "@skillberth/bundle";
import { systemCode } from "@skillberth/schema";

export interface Stamped {
  /** Absolute, or from the folder that they were listed for. */
  paths: string[];
  stamp: string;
}

/**
 * Null when no stamp can vouch for what was read from `tops` since `readAt`: a write within one
 * tick of the file system's clock would leave it as it is, and a link hides changes beyond it.
 */
export function stampBelow(
  folder: string,
  tops: readonly string[],
  readAt: number,
): Stamped | null {
  const paths: string[] = [];
  const walk = (path: string): boolean => {
    const stats = look(path);
    const isInside = path === folder || path.startsWith(folder + sep);
    paths.push(isInside ? path.slice(folder.length + 1) : path);
    if (stats && !isSettled(stats, readAt)) return false;
    if (!stats?.isDirectory()) return true;
    return readdirSync(path, { withFileTypes: true })
      .filter(({ name }) => omissionReason(name) === null)
      .every((entry) => !entry.isSymbolicLink() && walk(path + sep + entry.name));
  };
  try {
    return tops.every(walk) ? { paths, stamp: stampOf(folder, paths) } : null;
  } catch (error) {
    if (systemCode(error)) return null;
    throw error;
  }
}

/** Change times only ever rise and no tool can set them, so their sum shows a change to any. */
export function stampOf(folder: string, paths: readonly string[]): string {
  let [count, inodes, sizes, changed] = [0, 0, 0, 0n];
  for (const path of paths) {
    const stats = look(path === "" ? folder : isAbsolute(path) ? path : folder + sep + path);
    if (!stats) continue;
    count++;
    inodes += stats.ino;
    sizes += stats.size;
    changed += BigInt(Math.round(stats.ctimeMs * 1000));
  }
  return `${count}:${inodes}:${sizes}:${changed}`;
}

/** Whether none of the paths has changed since shortly before `readAt`. */
export function areSettled(paths: readonly string[], readAt: number): boolean {
  return paths.map(look).every((stats) => !stats || isSettled(stats, readAt));
}

/** Some file systems tick only every two seconds. */
function isSettled({ ctimeMs }: Stats, readAt: number): boolean {
  return readAt - ctimeMs > (ctimeMs % 1000 === 0 ? 2000 : 20);
}

function look(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}
