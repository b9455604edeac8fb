// The store of earlier bytes: one file for each digest, in the cache. Whatever must outlive the
// cache, such as a backup or a snapshot, holds a hard link to that file in a folder of its own. So
// the bytes lie on disk once, and no holder depends on the cache or on a count of references.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../workspace.js";
import { type Content, isPresent, linkOrCopy, namesIn, replaceFile } from "../writer/disk.js";

const DIGEST = /^sha256:([0-9a-f]{64})$/;
const FILE = /^([0-9a-f]{64})\.tree$/;

export function storeFolder({ user }: Workspace): string {
  return join(user.stateDir, "cache", "trees");
}

/** Where a digest's file lies, or would, in the store or a holder's folder. Null for other text. */
export function storedPath(folder: string, digest: string): string | null {
  const hex = DIGEST.exec(digest)?.[1];
  return hex ? join(folder, `${hex}.tree`) : null;
}

export function storedDigests(folder: string): string[] {
  return namesIn(folder).flatMap((name) => digestOfFile(name) ?? []);
}

export function digestOfFile(name: string): string | null {
  const hex = FILE.exec(name)?.[1];
  return hex ? `sha256:${hex}` : null;
}

export function putStored(folder: string, digest: string, content: Content): void {
  const path = storedPath(folder, digest);
  if (!path) throw new Error(`${digest} is not a digest.`);
  replaceFile(path, content, { durable: false });
}

/** Gives `holder`, a folder that is being staged, its own hold on a file of the store. */
export function holdStored(workspace: Workspace, digest: string, holder: string): void {
  const [stored, held] = [storedPath(storeFolder(workspace), digest), storedPath(holder, digest)];
  if (!stored || !held || !isPresent(stored)) throw new Error(`${digest} is not in the store.`);
  mkdirSync(holder, { recursive: true });
  linkOrCopy(stored, held);
}
