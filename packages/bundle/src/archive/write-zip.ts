import { constants, crc32, deflateRawSync } from "node:zlib";
import { compareText } from "@skillberth/schema";
import type { ZipInputFile } from "fflate";
import { checkPaths } from "../paths.js";
import type { SkillFile } from "../tree.js";

export type ArchiveFile = Pick<SkillFile, "path" | "bytes" | "executable">;

const DEFLATED = 8;
const UNIX = 3;

/** The same files give the same bytes on one Node build; builds differ in their zlib. */
export async function writeZip(files: readonly ArchiveFile[]): Promise<Buffer> {
  checkPaths(files.map(({ path }) => path));
  const { Zip } = await import("fflate");
  return new Promise((resolve, reject) => {
    const chunks: Uint8Array[] = [];
    const zip = new Zip((error, chunk, isLast) => {
      if (error) return reject(error);
      chunks.push(chunk);
      if (isLast) resolve(Buffer.concat(chunks));
    });
    for (const file of files.toSorted((a, b) => compareText(a.path, b.path))) {
      const entry = entryFor(file);
      zip.add(entry);
      // Node's own zlib is several times faster than fflate's.
      entry.ondata?.(null, deflateRawSync(file.bytes, { level: constants.Z_BEST_SPEED }), true);
    }
    zip.end();
  });
}

function entryFor({ path, bytes, executable }: ArchiveFile): ZipInputFile {
  return {
    filename: path,
    size: bytes.length,
    crc: crc32(bytes),
    compression: DEFLATED,
    os: UNIX,
    attrs: (executable ? 0o100755 : 0o100644) << 16,
    // The earliest day that a ZIP can hold. It is stored in local time, and so given in that.
    mtime: new Date(1980, 0, 1),
  };
}
