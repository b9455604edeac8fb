// Other installers drop each metadata.json and executable bits, leave Git LFS pointers, or write
// into the header. Those are not the user's edits, and a skill with them would never match its lock.
import { posix } from "node:path";
import { createTree, entryFileOf, lfsPointerIn, type SkillTree } from "@skillberth/bundle";
import { constant } from "../plan/held-trees.js";
import type { PlacedSpot } from "../plan/place.js";
import { unstamped } from "./stamp.js";
import type { Copy } from "./unmanaged.js";

const DROPPED_FILE = "metadata.json";

export interface Completed extends Copy {
  /** The files that were put back or made executable. */
  mended: string[];
  /** Null when the copy lacks nothing. */
  spot: PlacedSpot | null;
}

/** A copy with what it lost on the way from `source`. Nothing that the user wrote is changed. */
export function complete({ path, tree }: Copy, source: SkillTree): Completed {
  const files = new Map(tree.files.map((file) => [file.path, file]));
  const mended = source.files.flatMap((original) => {
    const found = files.get(original.path);
    const isPointer = found && lfsPointerIn(found.bytes)?.oid === original.sha256;
    const file = isPointer ? undefined : found;
    const isLost = file
      ? original.executable && !file.executable && process.platform !== "win32"
      : isPointer || posix.basename(original.path) === DROPPED_FILE;
    if (!isLost) return [];
    files.set(original.path, { ...(file ?? original), executable: original.executable });
    return original.path;
  });
  const [entry, original] = [entryFileOf(tree), entryFileOf(source)];
  const restored = entry && original && unstamped(files.get(entry.path) ?? entry, original);
  if (restored) {
    files.set(restored.path, restored);
    mended.push(restored.path);
  }
  if (mended.length === 0) return { path, tree, mended, spot: null };

  const whole = createTree([...files.values()]);
  const spot: PlacedSpot = {
    path,
    found: tree.digest,
    placed: undefined,
    precious: true,
    carry: tree.omitted.map((omission) => omission.path),
    filling: { kind: "tree", digest: whole.digest, load: constant(whole) },
  };
  return { path, tree: whole, mended, spot };
}
