import { readFileSync, statSync } from "node:fs";
import { DEFAULT_LIMITS, isMissing, type Limits } from "@skillberth/schema";
import { type OpenedArchive, openArchive } from "./archive/open.js";
import { enforceLimit, unsafe } from "./failures.js";
import { folderSource } from "./source/folder.js";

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
    return { ...(await openArchive(readFileSync(path), path, { limits })), kind: "archive" };
  } catch (error) {
    if (!isMissing(error)) throw error;
    throw unsafe("source-missing", `${path} does not exist.`, "Check the path.", error);
  }
}
