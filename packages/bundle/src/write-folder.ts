import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ArchiveFile } from "./archive/write-zip.js";
import { checkPaths } from "./paths.js";

/** Writes files below `folder`. It never replaces a file: stage in a new folder, then rename. */
export function writeFiles(files: readonly ArchiveFile[], folder: string): void {
  checkPaths(files.map(({ path }) => path));
  const made = new Set<string>();
  for (const { path, bytes, executable } of files) {
    const target = join(folder, path);
    const parent = dirname(target);
    if (!made.has(parent)) mkdirSync(parent, { recursive: true });
    made.add(parent);
    writeFileSync(target, bytes, { flag: "wx", mode: executable ? 0o777 : 0o666 });
  }
}
