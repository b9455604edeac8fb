// The SKILL.md files that agents are asked about: on disk, or not yet written.
import { existsSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { DEFAULT_LIMITS, readHeader } from "@skillberth/schema";
import { SkillFile, type SkillFileSource } from "../agents/skill-file.js";
import { readRegularFile } from "../entry.js";

/** Our own reading of a header, for a caller that has made it already. */
export type Reading = Pick<ReturnType<typeof readHeader>, "header" | "diagnostics">;

/** Remembers what lies above each folder, since all the skills of a root ask the same. */
export class Disk {
  readonly #above = new Map<string, string | null>();

  /** `ours` spares a second reading to a caller that has one. */
  file(
    { entry, root, plugin }: { entry: string; root: string; plugin: string | null },
    ours?: ReturnType<SkillFileSource["ours"]>,
  ): SkillFile {
    const dir = dirname(entry);
    const file: SkillFile = new SkillFile({
      folder: basename(dir).normalize("NFC"),
      plugin: plugin ? { name: plugin.replace(/@[^@]*$/, ""), isRoot: dir === root } : undefined,
      bytes: () => bytesAt(entry) ?? Buffer.alloc(0),
      ours: () => ours ?? readOurs(file),
      beside: (path) => textAt(join(dir, path)),
      above: (paths) => this.#nearest(dir, paths),
    });
    return file;
  }

  #nearest(folder: string, paths: readonly string[]): string | null {
    const key = [folder, ...paths].join("\0");
    if (!this.#above.has(key)) {
      const here = paths.map((path) => textAt(join(folder, path))).find((text) => text !== null);
      const isTop = dirname(folder) === folder;
      this.#above.set(key, here ?? (isTop ? null : this.#nearest(dirname(folder), paths)));
    }
    return this.#above.get(key) ?? null;
  }
}

/** The SKILL.md at `entry` among a skill's files, once those lie in a folder called `top`. */
export function fileAmong(
  files: readonly { path: string; bytes: Uint8Array }[],
  entry: string,
  top: string,
  reading?: Reading,
): SkillFile {
  const bytesOf = (path: string): Buffer | null => {
    const bytes = files.find((file) => file.path === path)?.bytes;
    return bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) : null;
  };
  const textIn = (folder: string, path: string): string | null =>
    bytesOf(posix.join(folder, path))?.toString() ?? null;
  const nearest = (folder: string, paths: readonly string[]): string | null =>
    paths.map((path) => textIn(folder, path)).find((text) => text !== null) ??
    (folder === "." ? null : nearest(posix.dirname(folder), paths));

  const dir = posix.dirname(entry);
  const file: SkillFile = new SkillFile({
    folder: dir === "." ? top : posix.basename(dir),
    bytes: () => bytesOf(entry) ?? Buffer.alloc(0),
    ours: () => readOurs(file, reading),
    beside: (path) => textIn(dir, path),
    above: (paths) => nearest(dir, paths),
  });
  return file;
}

function readOurs(
  { bytes, source }: SkillFile,
  { header, diagnostics }: Reading = readHeader(bytes),
): ReturnType<SkillFileSource["ours"]> {
  const name = header.name?.trim() ?? source.folder;
  return { name, description: header.description, diagnostics };
}

function textAt(path: string): string | null {
  // Most are missing, and asking first spares an exception.
  return existsSync(path) ? (bytesAt(path)?.toString() ?? null) : null;
}

function bytesAt(path: string): Buffer | null {
  try {
    return readRegularFile(path, DEFAULT_LIMITS.entryBytes);
  } catch {
    return null;
  }
}
