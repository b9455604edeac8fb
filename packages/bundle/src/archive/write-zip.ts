import { finished } from "node:stream/promises";
import { compareText, unsafe } from "@skillberth/schema";
import { checkPaths } from "../paths.js";
import type { SkillFile } from "../tree.js";

export type ArchiveFile = Pick<SkillFile, "path" | "bytes" | "executable">;

const EARLIEST_ZIP_DATE = new Date(Date.UTC(1980, 0, 1));

/** The same files give the same bytes on one Node build; builds differ in their zlib. */
export async function writeZip(files: readonly ArchiveFile[]): Promise<Buffer> {
  checkPaths(files.map(({ path }) => path));
  // archiver takes the start of such a name for a drive, and drops it in silence.
  const renamed = files.find(({ path }) => /^\w+:/.test(path));
  if (renamed) {
    const message = `"${renamed.path}" cannot be stored at the top of a ZIP because of its colon.`;
    throw unsafe("path-unsafe", message, "Rename the file.");
  }

  const { ZipArchive } = await import("archiver");
  const archive = new ZipArchive();
  for (const { path, bytes, executable } of files.toSorted((a, b) => compareText(a.path, b.path))) {
    archive.append(bytes, {
      name: path,
      date: EARLIEST_ZIP_DATE,
      mode: executable ? 0o755 : 0o644,
    });
  }
  const chunks: Buffer[] = [];
  archive.on("data", (chunk: Buffer) => chunks.push(chunk));
  await Promise.all([finished(archive), archive.finalize()]);
  return Buffer.concat(chunks);
}
