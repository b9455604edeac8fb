import { existsSync } from "node:fs";
import type { SkillTree } from "@skillberth/bundle";
import { expected, type Limits } from "@skillberth/schema";
import { loadConfig, type Scope, type Workspace } from "@skillberth/workspace";
import { readFound } from "./found.js";
import type { LockEntry } from "./lock/entry.js";
import { type Placement, Placements } from "./placements.js";

export interface InstalledCopy {
  /** The skill's folder in an agent's folder. In link mode, the link. */
  path: string;
  /**
   * Whether it holds what was put there, which a pull may have outdated. `unreadable` is something
   * that is not the skill's folder at all, or is over a limit.
   */
  state: "intact" | "edited" | "missing" | "unreadable";
  /** What is there now. */
  tree: SkillTree | null;
  placement: Placement;
}

export interface InstalledSkill {
  /** The folder's name, which is its key in the lock. */
  name: string;
  entry: LockEntry;
  /** Where agents find it. None while it is disabled. */
  paths: string[];
  /** Reads each of `paths`. */
  inspect(): InstalledCopy[];
}

/** The skills that a scope's lock wants. No skill is read until `inspect` is called. */
export function listInstalled(workspace: Workspace, scope: Scope): InstalledSkill[] {
  const placements = new Placements(workspace, scope);
  const { limits } = loadConfig(workspace, scope);
  return [...placements.lock].map(([name, entry]) => {
    const paths = placements.targets.pathsOf(name, entry);
    const inspect = (): InstalledCopy[] => paths.map((path) => copyAt(placements, path, limits));
    return { name, entry, paths, inspect };
  });
}

/**
 * Whether all of a skill's folders were filled from these bytes, and whether any was edited since.
 *
 * @internal
 */
export function presenceOf(
  skill: InstalledSkill | undefined,
  digest: string,
): "in-place" | "edited" | "absent" {
  const copies = skill?.entry.digest === digest ? skill.inspect() : [];
  const wereFilled = copies.every(
    ({ tree, placement }) => tree && placement.placed?.digest === digest,
  );
  if (copies.length === 0 || !wereFilled) return "absent";
  return copies.some(({ placement }) => placement.state === "edited") ? "edited" : "in-place";
}

function copyAt(placements: Placements, path: string, limits: Limits): InstalledCopy {
  let tree: SkillTree | null = null;
  try {
    tree = readFound(path, limits);
  } catch (error) {
    expected(error);
  }
  const placement = placements.compare(path, tree);
  if (!tree) return { path, state: existsSync(path) ? "unreadable" : "missing", tree, placement };
  return { path, state: placement.intact ? "intact" : "edited", tree, placement };
}
