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
  // A source's paths are plain already, and `join` would take a tenth of the time of reading.
  const prefix = join(root, sep);
  const at = <T>(path: string, action: (absolute: string) => T): T =>
    attempt(path === "" ? root : prefix + path, action);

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
          const stats = lstatSync(absolute, { throwIfNoEntry: false });
          return stats ? kindOf(stats) : null;
        } catch (error) {
          if (isMissing(error)) return null;
          throw error;
        }
      }),
    facts(path) {
      const { size, mode } = at(path, (absolute) => lstatSync(absolute));
      return { size, executable: (mode & 0o100) !== 0 };
    },
    read: (path, size) => at(path, (absolute) => readRegularFile(absolute, size)),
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

/** The name may have become a link or a pipe since it was listed. Neither can be read this way. */
function readRegularFile(path: string, size?: number): Buffer {
  const descriptor = openSync(
    path,
    constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW,
  );
  try {
    if (size !== undefined) {
      // One byte more shows whether that was all, without a second look at its size.
      const bytes = Buffer.allocUnsafe(size + 1);
      if (readSync(descriptor, bytes, 0, size + 1, 0) === size) return bytes.subarray(0, size);
    }
    if (!fstatSync(descriptor).isFile()) throw new Error("it is not a regular file");
    return readFileSync(descriptor);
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
