import { openSync, readFileSync, statSync } from "node:fs";
import { DEFAULT_LIMITS, isMissing, type Limits, systemCode, unsafe } from "@skillberth/schema";
import { type OpenedArchive, openPaged } from "./archive/open.js";
import { HELD_BYTES, inMemory, onDisk } from "./archive/paged.js";
import { enforceLimit } from "./failures.js";
import { folderSource, unreadable } from "./source/folder.js";

/** Opens a folder or an archive on disk. */
export async function openPath(
  path: string,
  { limits = DEFAULT_LIMITS }: { limits?: Limits } = {},
): Promise<OpenedArchive & { kind: "folder" | "archive" }> {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return { ...folderSource(path), warnings: [], kind: "folder" };
    if (!stats.isFile()) {
      throw unsafe(
        "source-unreadable",
        `${path} is not a file or folder.`,
        "Save it to a file first.",
      );
    }
    enforceLimit(limits, "archiveBytes", stats.size, path);
    const archive =
      stats.size > HELD_BYTES
        ? onDisk(openSync(path, "r"), stats.size)
        : inMemory(readFileSync(path));
    return { ...(await openPaged(archive, path, limits)), kind: "archive" };
  } catch (error) {
    if (isMissing(error))
      throw unsafe("source-missing", `${path} does not exist.`, "Check the path.", error);
    throw systemCode(error) ? unreadable(path, error) : error;
  }
}
