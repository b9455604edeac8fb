// How a tree lies in the store: one file, with a line of JSON and then the files' bytes. Creating
// files is what an install spends its time on, so there are as few as can be.
import { closeSync, openSync, readSync } from "node:fs";
import { isAbsolute } from "node:path";
import { createFile, createTree, type SkillTree, sizeOf } from "@skillberth/bundle";
import { checkAgainstSchema, isMissing, SkillberthError } from "@skillberth/schema";
import {
  type Checkout,
  checkoutOf,
  holdStored,
  isPresent,
  type Origin,
  putStored,
  readIfPresent,
  storedDigests,
  storedPath,
  storeFolder,
  type Workspace,
} from "@skillberth/workspace";

export { storeFolder };

/** What this machine saw when it read some bytes from a source. Unlike a lock, it is evidence. */
export interface Arrival {
  name: string;
  version: string | null;
  origin: Origin;
  /** The key whose signature was verified. */
  signer: string | null;
  /** The `skills/` folder, if the bytes were an own skill of that library. */
  own: string | null;
  /** The files elsewhere in the source that links brought in. */
  linked?: readonly string[];
}

export interface StoredTree {
  tree: SkillTree;
  arrivals: Arrival[];
}

interface Index {
  formatVersion: 1;
  files: { path: string; size: number; executable: boolean }[];
  /** The arrivals, under the name that the format has for them. */
  receipts: Arrival[];
}

const CHUNK_BYTES = 8192;
/** Up to this size, a copy in memory costs less than a write for each file. */
const JOINED_BYTES = 1024 * 1024;

/** Keeps a tree in the user's cache, as a baseline for diffs and for restoring offline. */
export function putTree(workspace: Workspace, tree: SkillTree): void {
  writeStored(storeFolder(workspace), { tree, arrivals: [] });
}

/** Null when the cache does not hold those exact bytes. */
export function getTree(workspace: Workspace, digest: string): SkillTree | null {
  return readStored(storeFolder(workspace), digest)?.tree ?? null;
}

/**
 * Keeps a tree in `holder`, a folder that is being staged, for as long as that folder exists:
 * neither pruning nor deleting the cache takes it. `readStored(holder, digest)` reads it back.
 */
export function holdTree(workspace: Workspace, tree: SkillTree, holder: string): void {
  const cached = getTree(workspace, tree.digest);
  // The digest leaves modes out.
  const isSame = cached?.files.every(
    (it, index) => it.executable === tree.files[index]?.executable,
  );
  if (isSame) holdStored(workspace, tree.digest, holder);
  else writeStored(holder, { tree, arrivals: [] });
}

/** Like `readStored`, with the arrivals' paths following the project if it has moved. */
export function storedTree(
  workspace: Workspace,
  digest: string,
  folder = storeFolder(workspace),
): StoredTree | null {
  const stored = readStored(folder, digest);
  return stored && { ...stored, arrivals: stored.arrivals.map(rebaserFor(workspace)) };
}

/** Each way in which those bytes were seen to reach this machine. */
export function arrivalsOf(workspace: Workspace, digest: string): Arrival[] {
  return storedTree(workspace, digest)?.arrivals ?? [];
}

/** Where the cache has, or would have, those bytes. Null if `digest` is not one. */
export function treePath(workspace: Workspace, digest: string): string | null {
  return storedPath(storeFolder(workspace), digest);
}

/** `arrivalsOf`, for a caller that holds those bytes, and so need not read the cache's copy. */
export function arrivalsFor(workspace: Workspace, { digest }: SkillTree): Arrival[] {
  return indexOf(workspace, digest)?.receipts.map(rebaserFor(workspace)) ?? [];
}

/** The arrivals of every cached tree, by digest. Only first lines are read, so nothing is verified. */
export function listArrivals(workspace: Workspace): Map<string, Arrival[]> {
  const rebase = rebaserFor(workspace);
  const found = new Map<string, Arrival[]>();
  for (const digest of storedDigests(storeFolder(workspace))) {
    const index = indexOf(workspace, digest);
    if (index) found.set(digest, index.receipts.map(rebase));
  }
  return found;
}

/** Verified against the digest. A damaged file counts as missing, and the next write mends it. */
export function readStored(folder: string, digest: string): StoredTree | null {
  const path = storedPath(folder, digest);
  const bytes = path && readIfPresent(path);
  if (!bytes) return null;
  let end = bytes.indexOf("\n") + 1;
  const index = parseIndex(bytes.toString("utf8", 0, end));
  if (!index) return null;
  try {
    const files = index.files.map(({ path, size, executable }) => {
      end += size;
      return createFile(path, bytes.subarray(end - size, end), executable);
    });
    const tree = createTree(files);
    return tree.digest === digest ? { tree, arrivals: index.receipts } : null;
  } catch (error) {
    if (error instanceof SkillberthError) return null;
    throw error;
  }
}

/** Adds the arrivals to those that are already there. */
export function writeStored(folder: string, { tree, arrivals }: StoredTree): void {
  const earlier = readStored(folder, tree.digest)?.arrivals;
  const all = new Map([...(earlier ?? []), ...arrivals].map((it) => [JSON.stringify(it), it]));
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
  putStored(folder, tree.digest, sizeOf(tree) > JOINED_BYTES ? parts : Buffer.concat(parts));
}

function indexOf(workspace: Workspace, digest: string): Index | null {
  const path = treePath(workspace, digest);
  return path && isPresent(path) ? parseIndex(firstLineOf(path)) : null;
}

function parseIndex(line: string): Index | null {
  try {
    const index: Index = JSON.parse(line);
    return checkAgainstSchema("stored-tree", index).length === 0 ? index : null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** Empty if the file has just been pruned, or has no whole line. */
function firstLineOf(path: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const chunks: Buffer[] = [];
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const chunk = buffer.subarray(0, readSync(descriptor, buffer));
      if (chunk.length === 0) return "";
      const end = chunk.indexOf("\n");
      if (end >= 0) return Buffer.concat([...chunks, chunk.subarray(0, end)]).toString();
      chunks.push(chunk);
    }
  } catch (error) {
    if (isMissing(error)) return "";
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function rebaserFor(workspace: Workspace): (arrival: Arrival) => Arrival {
  const { project } = workspace;
  let checkout: Checkout | undefined;
  const rebase = (path: string): string => {
    if (!project || !isAbsolute(path) || isPresent(path)) return path;
    checkout ??= checkoutOf(workspace, project);
    return checkout.rebaseShared(path);
  };
  return ({ origin, own, ...rest }) => ({
    ...rest,
    origin: { ...origin, id: rebase(origin.id), location: rebase(origin.location) },
    own: own && rebase(own),
  });
}
