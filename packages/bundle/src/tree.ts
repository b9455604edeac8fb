import { hash } from "node:crypto";
import { compareText } from "@skillberth/schema";
import { checkPaths } from "./paths.js";
import type { OmissionReason } from "./selection.js";

export interface SkillFile {
  /** Relative to the skill's folder: NFC, with forward slashes. */
  readonly path: string;
  readonly bytes: Buffer;
  readonly sha256: string;
  readonly executable: boolean;
}

/** A file or folder of the source that is not part of the skill. */
export interface Omission {
  readonly path: string;
  readonly reason: OmissionReason;
}

/** A skill read once into memory. What is digested, vetted and installed is this one value. */
export interface SkillTree {
  /** Sorted by the UTF-8 bytes of their paths. */
  readonly files: readonly SkillFile[];
  readonly omitted: readonly Omission[];
  readonly digest: string;
  /** The files elsewhere in the source that links brought in. Absent when there are none. */
  readonly linked?: readonly string[];
}

export const ENTRY_FILE = "SKILL.md";

export function sha256(content: Uint8Array | string): string {
  return hash("sha256", content);
}

export function createFile(path: string, content: Buffer | string, executable = false): SkillFile {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { path: path.normalize("NFC"), bytes, sha256: sha256(bytes), executable };
}

/** Sorts and digests files. Throws on paths that are unsafe or that clash with each other. */
export function createTree(
  files: Iterable<SkillFile>,
  omitted: readonly Omission[] = [],
): SkillTree {
  const sorted = sortByPath(files);
  checkPaths(sorted.map(({ path }) => path));
  return { files: sorted, omitted, digest: digestOf(sorted) };
}

/** The SHA-256 of what `sha256sum` prints for the files in path order. Modes play no part. */
export function digestOf(files: Iterable<Pick<SkillFile, "path" | "sha256">>): string {
  const lines = sortByPath(files).map((file) => `${file.sha256}  ${file.path}\n`);
  return `sha256:${sha256(lines.join(""))}`;
}

/** Picks SKILL.md from a folder's names, in another letter case if it must. */
export function entryNameAmong(names: readonly string[]): string | undefined {
  return names.includes(ENTRY_FILE)
    ? ENTRY_FILE
    : names.find((name) => name.toLowerCase() === "skill.md");
}

export function entryFileOf({ files }: SkillTree): SkillFile | undefined {
  const entry = entryNameAmong(files.map(({ path }) => path));
  return files.find(({ path }) => path === entry);
}

export function sizeOf({ files }: SkillTree): number {
  return files.reduce((total, { bytes }) => total + bytes.length, 0);
}

function sortByPath<T extends { path: string }>(files: Iterable<T>): T[] {
  return [...files].sort((left, right) => compareText(left.path, right.path));
}
