import { lstatSync, readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readFolder, type SkillTree } from "@skillberth/bundle";
import type { Limits } from "@skillberth/schema";
import { expected } from "@skillberth/schema";

/** What lies at a spot. `other` is a file, or a folder that cannot be read as a skill. */
export type Occupant =
  | { kind: "nothing" }
  | { kind: "link"; target: string }
  | { kind: "folder"; tree: SkillTree }
  | { kind: "other"; problem: string };

export function readOccupant(path: string, limits: Limits): Occupant {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return { kind: "nothing" };
  if (stats.isSymbolicLink()) {
    return { kind: "link", target: resolve(dirname(path), readlinkSync(path)) };
  }
  if (!stats.isDirectory()) return { kind: "other", problem: "It is not a folder." };
  try {
    return { kind: "folder", tree: readFolder(path, { limits, outsideLinks: "omit" }) };
  } catch (error) {
    return { kind: "other", problem: expected(error).message };
  }
}

/** Text that changes whenever the occupant does. For a folder it is the digest. */
export function markOf(occupant: Occupant): string {
  if (occupant.kind === "folder") return occupant.tree.digest;
  return occupant.kind === "link" ? `link:${occupant.target}` : occupant.kind;
}
