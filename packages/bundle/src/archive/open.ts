import { basename, dirname } from "node:path";
import { DEFAULT_LIMITS, type Limits, unsafe } from "@skillberth/schema";
import { checkPath, checkPaths } from "../paths.js";
import { omissionReason } from "../selection.js";
import { resolvePath } from "../source/links.js";
import { listedSource } from "../source/listed.js";
import { locateSkills } from "../source/locate.js";
import { linkLeaves, selectFiles } from "../source/read-tree.js";
import type { FileSource } from "../source/source.js";
import { refuseStandIns } from "../stand-ins.js";
import { inMemory, type PagedBytes } from "./paged.js";
import { isGzip, listTar } from "./read-tar.js";
import { listZip } from "./read-zip.js";

export interface OpenedArchive extends FileSource {
  /** Guesses that had to be made, such as a file name's encoding. */
  readonly warnings: readonly string[];
}

/** Recognises an archive by its first bytes, whatever the file is called. */
export function archiveKind(bytes: Buffer): "zip" | "tar" | null {
  if (bytes.toString("latin1", 0, 2) === "PK" && (bytes[2] ?? 0) < 0x09) return "zip";
  return isGzip(bytes) || bytes.toString("latin1", 257, 262) === "ustar" ? "tar" : null;
}

/**
 * Opens a ZIP, tar or gzipped tar held in memory. Anything damaged, unsafe or over a limit is
 * refused here, cheapest check first, so that a bad archive costs little time and memory.
 */
export function openArchive(
  bytes: Buffer,
  label: string,
  { limits = DEFAULT_LIMITS }: { limits?: Limits } = {},
): Promise<OpenedArchive> {
  return openPaged(inMemory(bytes), label, limits);
}

/** Once this returns, every file has been checked and can be read. */
export async function openPaged(
  archive: PagedBytes,
  label: string,
  limits: Limits,
): Promise<OpenedArchive> {
  const { bytes, need } = archive;
  need(0, 512);
  const kind = archiveKind(bytes);
  if (kind === null) {
    refuseStandIns([{ path: basename(label), bytes }], dirname(label));
    const message = `${label} is ${bytes.length === 0 ? "empty" : "not a ZIP or tar archive, or is corrupt at its start"}.`;
    throw unsafe(
      "archive-unrecognised",
      message,
      "Name a skill's folder, or a .zip, .skill or .tar.gz file.",
    );
  }
  const { files, folders, warnings, prepare } = await (kind === "zip" ? listZip : listTar)(
    archive,
    label,
    limits,
  );
  for (const folder of folders) if (folder !== "") checkPath(folder);
  for (const { path } of files) checkPath(path);
  const counts = (path: string): boolean => path.split("/").every((name) => !omissionReason(name));
  const counted = files.filter(({ path }) => counts(path));
  checkPaths(counted.map(({ path }) => path));

  const name = label.replace(/^.*[/\\]/, "").replace(/\.(zip|skill|tgz|tar(\.gz)?)$/i, "");
  const source = listedSource({ label, name }, files);
  for (const link of counted.filter((file) => file.kind === "link")) {
    const found = resolvePath(source, link.path);
    if ("problem" in found && found.problem === "outside-link") throw linkLeaves(source, link.path);
  }
  for (const { folder } of locateSkills(source, { limits }).locations) {
    selectFiles(source, folder, { limits });
  }
  await prepare();
  return { ...source, warnings };
}
