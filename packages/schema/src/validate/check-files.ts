import { posix } from "node:path";
import type { Diagnostic } from "../diagnostic.js";
import { formatBytes } from "../limits.js";
import { diagnose, type HeaderCode } from "./codes.js";

export interface ListedPath {
  path: string;
  size: number;
  /** Given for Markdown files, whose links are then checked. */
  bytes?: Uint8Array;
}

const UPLOAD = { files: 200, bytes: 30_000_000 };
/** Leaves room for the folders above a skill within Windows' 260 characters. */
const MAX_PORTABLE_PATH = 200;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}

export function checkFiles(files: readonly ListedPath[], entry: string): Diagnostic[] {
  const found: Diagnostic[] = [];
  const report = (code: HeaderCode, message: string, file = entry): void => {
    found.push(diagnose(code, message, { file, line: 1, column: 1 }));
  };

  for (const { path } of files) {
    const problem = portabilityProblem(path);
    if (problem)
      report("path-not-portable", `The path ${problem}, which Windows cannot store.`, path);
    if (path.toLowerCase().endsWith("/skill.md")) {
      report(
        "nested-skill",
        "A second SKILL.md lies inside this skill; it travels as one of its files.",
        path,
      );
    }
  }
  if (files.length > UPLOAD.files) {
    const message = `The skill has ${files.length} files; uploads take ${UPLOAD.files}. Fullest: ${fullestFolders(files)}.`;
    report("upload-too-many-files", message);
  }
  const size = files.reduce((total, file) => total + file.size, 0);
  if (size >= UPLOAD.bytes) {
    report(
      "upload-too-large",
      `The skill holds ${formatBytes(size)}; uploads must stay under 30 MB.`,
    );
  }
  return found;
}

function portabilityProblem(path: string): string | null {
  const character = /[<>:"|?*]/.exec(path)?.[0];
  if (character) return `holds ${character}`;
  if (path.length > MAX_PORTABLE_PATH) return `has ${path.length} characters`;
  const names = path.split("/");
  if (names.some((name) => WINDOWS_DEVICE.test(name))) return "uses a device's name";
  return names.some((name) => /[. ]$/.test(name))
    ? "has a name that ends in a dot or a space"
    : null;
}

function fullestFolders(files: readonly ListedPath[]): string {
  const counts = new Map<string, number>();
  for (const { path } of files)
    counts.set(posix.dirname(path), (counts.get(posix.dirname(path)) ?? 0) + 1);
  return [...counts]
    .sort(([, left], [, right]) => right - left)
    .slice(0, 3)
    .map(([folder, count]) => `${folder}/ (${count})`)
    .join(", ");
}
