// Trees by digest, one file each: a line of JSON, then the files' bytes. Creating files is what
// an install spends its time on, so the store creates as few as it can.
import { randomBytes } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFile, createTree, type SkillTree } from "@skillberth/bundle";
import { checkAgainstSchema, SkillberthError } from "@skillberth/schema";
import { type Origin, readIfPresent, type Workspace } from "@skillberth/workspace";

/** What this machine saw when it read some bytes from a source. Unlike a lock, it is evidence. */
export interface Receipt {
  name: string;
  version: string | null;
  origin: Origin;
  /** The key whose signature was verified. */
  signer: string | null;
  /** The `skills/` folder, if the bytes were an own skill of that library. */
  own: string | null;
}

export interface StoredTree {
  tree: SkillTree;
  receipts: Receipt[];
}

interface Index {
  formatVersion: 1;
  files: { path: string; size: number; executable: boolean }[];
  receipts: Receipt[];
}

export function storeFolder({ user }: Workspace): string {
  return join(user.stateDir, "cache", "trees");
}

/** Keeps a tree in the user's cache, as a baseline for diffs and for restoring offline. */
export function putTree(workspace: Workspace, tree: SkillTree): void {
  writeStored(storeFolder(workspace), { tree, receipts: [] });
}

/** Null when the cache does not hold those exact bytes. */
export function getTree(workspace: Workspace, digest: string): SkillTree | null {
  return readStored(storeFolder(workspace), digest)?.tree ?? null;
}

/** Each way in which those bytes were seen to reach this machine. */
export function receiptsFor(workspace: Workspace, digest: string): Receipt[] {
  return readStored(storeFolder(workspace), digest)?.receipts ?? [];
}

/** Verified against the digest. A damaged file counts as missing, and the next write mends it. */
export function readStored(folder: string, digest: string): StoredTree | null {
  const bytes = /^sha256:[0-9a-f]{64}$/.test(digest) && readIfPresent(fileOf(folder, digest));
  if (!bytes) return null;
  try {
    let end = bytes.indexOf("\n") + 1;
    const index: Index = JSON.parse(bytes.toString("utf8", 0, end));
    if (checkAgainstSchema("stored-tree", index).length > 0) return null;
    const files = index.files.map(({ path, size, executable }) => {
      end += size;
      return createFile(path, bytes.subarray(end - size, end), executable);
    });
    const tree = createTree(files);
    return tree.digest === digest ? { tree, receipts: index.receipts } : null;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof SkillberthError) return null;
    throw error;
  }
}

/** Adds the receipts to those that are already there. */
export function writeStored(folder: string, { tree, receipts }: StoredTree): void {
  const earlier = readStored(folder, tree.digest)?.receipts;
  const all = new Map([...(earlier ?? []), ...receipts].map((it) => [JSON.stringify(it), it]));
  if (all.size === earlier?.length) return;

  const index: Index = {
    formatVersion: 1,
    files: tree.files.map(({ path, bytes, executable }) => ({
      path,
      size: bytes.length,
      executable,
    })),
    receipts: [...all.values()],
  };
  const parts = [Buffer.from(`${JSON.stringify(index)}\n`), ...tree.files.map((it) => it.bytes)];
  // Not writeAtomically: its fsync would buy nothing for a file that is checked on every read.
  const staged = join(folder, `${randomBytes(6).toString("hex")}.tmp`);
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(staged, Buffer.concat(parts));
    renameSync(staged, fileOf(folder, tree.digest));
  } catch (error) {
    rmSync(staged, { force: true });
    throw error;
  }
}

function fileOf(folder: string, digest: string): string {
  return join(folder, `${digest.slice("sha256:".length)}.tree`);
}
