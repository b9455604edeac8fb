import { readFileSync } from "node:fs";
import { type DocumentFormat, formatDocument, isMissing, parseDocument } from "@skillberth/schema";
import { realPath } from "./workspace.js";
import { type FileOptions, modeOf, replaceFile } from "./writer/disk.js";

/** A file's bytes, or null when there is no such file. Any other failure is thrown. */
export function readIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** Replaces a file in one step, so that no reader or crash meets half of it. Its mode is kept. */
export function writeAtomically(
  path: string,
  content: Uint8Array | string,
  { durable }: Pick<FileOptions, "durable"> = {},
): void {
  // Through links, so that a dotfiles set-up keeps working.
  const target = realPath(path);
  replaceFile(target, content, { mode: modeOf(target), durable });
}

/** Null when the file is missing. Corrupt and too new are thrown, each under its own code. */
export function readDocument<T>(format: DocumentFormat<T>, path: string): T | null {
  const bytes = readIfPresent(path);
  return bytes && parseDocument(format, bytes, path);
}

/** Refuses to write what `readDocument` would not read back. */
export function writeDocument<T>(format: DocumentFormat<T>, path: string, value: T): void {
  writeAtomically(path, checkedText(format, path, value));
}

export function checkedText<T>(format: DocumentFormat<T>, path: string, value: T): string {
  const text = formatDocument(value);
  parseDocument(format, text, `The new ${path}`);
  return text;
}
