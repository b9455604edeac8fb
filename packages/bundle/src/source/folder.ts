import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isMissing, messageOf, unsafe } from "@skillberth/schema";
import type { EntryKind, FileSource } from "./source.js";

/** The system's own is several times faster, but elsewhere it also respells case and drives. */
const followLinks = process.platform === "linux" ? realpathSync.native : realpathSync;

/** A folder on disk as a source. Links are followed only while they stay below `folder`. */
export function folderSource(folder: string): FileSource {
  const root = attempt(folder, (path) => followLinks(path));
  const at = <T>(path: string, action: (absolute: string) => T): T =>
    attempt(join(root, path), action);

  return {
    label: folder,
    name: basename(resolve(folder)),
    list: (path) =>
      at(path, (absolute) => readdirSync(absolute, { withFileTypes: true })).map((entry) => ({
        name: entry.name,
        kind: kindOf(entry),
      })),
    kindOf: (path) =>
      at(path, (absolute) => {
        try {
          return kindOf(lstatSync(absolute));
        } catch (error) {
          if (isMissing(error)) return null;
          throw error;
        }
      }),
    facts(path) {
      const { size, mode } = at(path, (absolute) => lstatSync(absolute));
      return { size, executable: (mode & 0o100) !== 0 };
    },
    read: (path) => at(path, readRegularFile),
    readLink: (path) =>
      at(path, (link) => {
        const target = readlinkSync(link);
        const local = isAbsolute(target) ? relative(dirname(link), target) : target;
        // Still absolute only when it is on another drive.
        return isAbsolute(local) ? "/" : local.split(sep).join("/");
      }),
  };
}

function kindOf(entry: Dirent | Stats): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "special";
}

/** Checks again after opening: the name may have become a link or a pipe since it was listed. */
function readRegularFile(path: string): Buffer {
  const descriptor = openSync(
    path,
    constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW,
  );
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    // One byte more shows whether that was all, in one call and without a second look at its size.
    const bytes = Buffer.allocUnsafe(stats.size + 1);
    const length = readSync(descriptor, bytes, 0, bytes.length, 0);
    return length === stats.size ? bytes.subarray(0, length) : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function attempt<T>(path: string, action: (path: string) => T): T {
  try {
    return action(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function unreadable(path: string, error: unknown): Error {
  const message = `${path} cannot be read: ${messageOf(error).replace(/, \w+ '.*$/s, "")}.`;
  return unsafe("source-unreadable", message, "Check the path and its permissions.", error);
}
