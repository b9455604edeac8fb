import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { decodeText, isBinary, isMissing, SkillberthError } from "@skillberth/schema";
import {
  contains,
  portableRelative,
  realPath,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import { notMet } from "../failures.js";

/** A file that shows real work, as the ledger names it. */
export interface Evidence {
  /** From the project's folder, else from `~`, else absolute. */
  path: string;
  sha256: string;
}

export interface ReadEvidence {
  evidence: Evidence;
  /** Empty for a binary file, such as a screenshot. */
  text: string;
  /** Whether `text` is only the file's beginning. The hash always covers all of it. */
  cut: boolean;
}

const CHUNK_BYTES = 1024 * 1024;
export const MAX_TEXT_BYTES = 64 * CHUNK_BYTES;

/** Throws `gate-evidence` unless the file exists and holds something. */
export function readEvidence(workspace: Workspace, scope: Scope, given: string): ReadEvidence {
  const refuse = (fault: string): SkillberthError =>
    notMet(
      "gate-evidence",
      `The evidence ${given} ${fault}.`,
      "Do the work once for real, keep its transcript, log or output, and name that file.",
    );
  const path = realPath(resolve(workspace.cwd, given));
  try {
    if (!statSync(path).isFile()) throw refuse("is not a regular file");
  } catch (error) {
    throw isMissing(error) ? refuse("does not exist") : error;
  }

  const { sha256, start, cut } = hashFile(path);
  // A terminal recording can hold a stray NUL.
  const binary = isBinary(start) && !isUtf8(start);
  const text = binary ? "" : decodeText(start).text;
  if (!binary && text.trim() === "") throw refuse("is empty");
  return { evidence: { path: recordedPath(workspace, scope, path), sha256 }, text, cut };
}

/** A sentence if the file is no longer what was recorded. */
export function evidenceDrift(
  workspace: Workspace,
  scope: Scope,
  { path, sha256 }: Evidence,
): string | null {
  const place = path.startsWith("~/")
    ? resolve(workspace.home, path.slice(2))
    : resolve(scope.root, path);
  try {
    if (readEvidence(workspace, scope, place).evidence.sha256 === sha256) return null;
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
  }
  return `The evidence ${path} has changed or gone since the draft was made. The ledger gets its hash from then.`;
}

function recordedPath({ home }: Workspace, { kind, root }: Scope, path: string): string {
  if (kind === "project" && contains(root, path)) return portableRelative(root, path);
  return contains(home, path) ? `~/${portableRelative(home, path)}` : path;
}

function hashFile(path: string): { sha256: string; start: Buffer; cut: boolean } {
  const hash = createHash("sha256");
  const kept: Buffer[] = [];
  const descriptor = openSync(path, "r");
  let size = 0;
  try {
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const chunk = buffer.subarray(0, readSync(descriptor, buffer));
      if (chunk.length === 0) break;
      hash.update(chunk);
      if (size < MAX_TEXT_BYTES) kept.push(chunk);
      size += chunk.length;
    }
  } finally {
    closeSync(descriptor);
  }
  return { sha256: hash.digest("hex"), start: Buffer.concat(kept), cut: size > MAX_TEXT_BYTES };
}
