import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Scope, STATE_FOLDER } from "@skillberth/workspace";
import { HARNESSES } from "./harness/table.js";
import { isClutter, list } from "./walk.js";

/** Deep enough for `apps/web/src/features/billing`. Each further level lists many more folders. */
const MAX_DEPTH = 5;

const PROJECT_MARKERS = [".git", STATE_FOLDER];

/**
 * The harness folders that an agent would read if it were started further down in a project.
 * Another repository within it answers for itself, and links are not followed.
 */
export function foldersBelow(project: Scope): string[] {
  // Without a marker the "project" is only the working folder, which may be a whole disk.
  if (!PROJECT_MARKERS.some((marker) => existsSync(join(project.root, marker)))) return [];
  const known = [...new Set(HARNESSES.flatMap((harness) => harness.project))];
  const found: string[] = [];

  const search = (folder: string, depth: number): void => {
    const entries = list(folder);
    if (entries instanceof Error) return;
    if (depth > 0 && entries.some(({ name }) => name === ".git")) return;
    for (const entry of entries) {
      const { name } = entry;
      if (name.startsWith(".")) {
        const inside = depth > 0 ? known.filter((path) => path.startsWith(`${name}/`)) : [];
        found.push(...inside.map((path) => join(folder, path)));
      } else if (depth < MAX_DEPTH && entry.isDirectory() && !isClutter(name, false)) {
        const path = join(folder, name);
        if (path !== project.skillsDir) search(path, depth + 1);
      }
    }
  };
  search(project.root, 0);
  return found;
}
