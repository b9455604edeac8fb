import { randomBytes } from "node:crypto";
import {
  closeSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type DocumentFormat, formatDocument, isMissing, parseDocument } from "@skillberth/schema";
import { realPath } from "./workspace.js";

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
export function writeAtomically(path: string, content: Uint8Array | string): void {
  // Through links, so that a dotfiles set-up keeps working.
  const target = realPath(path);
  const staged = join(dirname(target), `.skillberth-${randomBytes(6).toString("hex")}.tmp`);
  const mode = statSync(target, { throwIfNoEntry: false })?.mode;
  mkdirSync(dirname(target), { recursive: true });
  try {
    const descriptor = openSync(staged, "wx");
    try {
      if (mode !== undefined) fchmodSync(descriptor, mode);
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(staged, target);
  } catch (error) {
    rmSync(staged, { force: true });
    throw error;
  }
}

/** Null when the file is missing. Corrupt and too new are thrown, each under its own code. */
export function readDocument<T>(format: DocumentFormat<T>, path: string): T | null {
  const bytes = readIfPresent(path);
  return bytes && parseDocument(format, bytes, path);
}

/** Refuses to write what `readDocument` would not read back. */
export function writeDocument<T>(format: DocumentFormat<T>, path: string, value: T): void {
  const text = formatDocument(value);
  parseDocument(format, text, `The new ${path}`);
  writeAtomically(path, text);
}
