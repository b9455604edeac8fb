import { readdirSync } from "node:fs";
import { join } from "node:path";
import { entryFileOf, type SkillTree } from "@skillberth/bundle";
import { OwnFolders } from "@skillberth/discover";
import { isMissing } from "@skillberth/schema";
import { isFolderName, readOccupant } from "@skillberth/standing";
import type { Planner } from "../plan/planner.js";

/** A name in the agents' folders that the lock does not have. */
export interface Unmanaged {
  name: string;
  /** Each place with that name, and the first target whose folder that is. */
  places: { path: string; target: string }[];
}

/** A real folder that holds a skill. */
export interface Copy {
  path: string;
  tree: SkillTree;
}

/**
 * One agent's folder is the project's `skills/`, which holds own skills too. From there only the
 * names in `installedByOthers` count.
 */
export function listUnmanaged(
  planner: Planner,
  installedByOthers: ReadonlySet<string>,
): Unmanaged[] {
  const targets = new Map<string, string>();
  for (const id of planner.targets.all()) {
    const folder = planner.targets.folderOf(id);
    if (folder && !targets.has(folder)) targets.set(folder, id);
  }
  const library = new OwnFolders(planner.scope);
  const found = new Map<string, Unmanaged>();
  for (const [folder, target] of targets) {
    for (const name of namesIn(folder)) {
      if (planner.buildsOf(planner.spell(name)).length > 0 || name.startsWith(".")) continue;
      if (library.holding(join(folder, name)) && !installedByOthers.has(name)) continue;
      if (!found.has(name)) found.set(name, { name, places: [] });
      found.get(name)?.places.push({ path: join(folder, name), target });
    }
  }
  return [...found.values()];
}

/** The copies that can be adopted where they lie, and why each of the others cannot. */
export function readCopies(
  { limits }: Planner,
  { name, places }: Unmanaged,
): { copies: Copy[]; targets: string[]; problems: string[] } {
  const read = places.map((place) => ({ ...place, occupant: readOccupant(place.path, limits) }));
  const skills = read.flatMap(({ path, occupant }) =>
    occupant.kind === "folder" && entryFileOf(occupant.tree) ? { path, tree: occupant.tree } : [],
  );
  const targets: string[] = [];
  const problems: string[] = [];
  for (const { path, target, occupant } of read) {
    const real = occupant.kind === "link" ? occupant.target : path;
    if (!isFolderName(name)) problems.push(`${path} has a name that some systems cannot store.`);
    else if (skills.some((skill) => skill.path === real)) targets.push(target);
    else if (occupant.kind === "link") problems.push(`${path} is a link to ${real}; install that.`);
    else if (occupant.kind === "other") problems.push(`${path}: ${occupant.problem}`);
    else problems.push(`${path} has no SKILL.md.`);
  }
  return { copies: skills, targets, problems };
}

function namesIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isFile() ? [] : entry.name)).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
