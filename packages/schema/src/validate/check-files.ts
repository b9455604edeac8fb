import { posix } from "node:path";
import type { Diagnostic } from "../diagnostic.js";
import { formatBytes } from "../limits.js";
import { diagnose, type HeaderCode } from "./codes.js";

export interface ListedPath {
  path: string;
  size: number;
  /** Given for the files whose text is to be checked. */
  bytes?: Uint8Array;
}

const UPLOAD = { files: 200, bytes: 30_000_000 };
/** Leaves room for the folders above a skill within Windows' 260 characters. */
const MAX_PORTABLE_PATH = 200;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i;

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}

export function checkFiles(files: readonly ListedPath[], entry: string): Diagnostic[] {
  const found = checkPortability(files);
  const report = (code: HeaderCode, message: string, file = entry): void => {
    found.push(diagnose(code, message, { file, line: 1, column: 1 }));
  };

  for (const { path } of files) {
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

/** @internal The files that Windows cannot store. */
export function checkPortability(files: readonly { path: string }[]): Diagnostic[] {
  return files.flatMap(({ path }) => {
    const problem = portabilityProblem(path);
    const at = { file: path, line: 1, column: 1 };
    return problem
      ? diagnose("path-not-portable", `Windows cannot store this path: ${problem}.`, at)
      : [];
  });
}

function portabilityProblem(path: string): string | null {
  const character = /[<>:"|?*]/.exec(path)?.[0];
  if (character) return `it holds the character ${character}`;
  if (path.length > MAX_PORTABLE_PATH) return `it has ${path.length} characters`;
  const names = path.split("/");
  const [device] = names.flatMap((name) => WINDOWS_DEVICE.exec(name)?.[1] ?? []);
  if (device) return `${device} is reserved as the name of a device`;
  return names.some((name) => /[. ]$/.test(name)) ? "a name in it ends in a dot or a space" : null;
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
