import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Limits } from "@skillberth/schema";
import {
  contains,
  loadConfig,
  realPath,
  STATE_FOLDER,
  type Workspace,
} from "@skillberth/workspace";

/**
 * The folder that export may gather from for the skill at `path`: its own project or repository,
 * else its plugin, else its parent folder. It is never the home folder or one above it.
 */
export function gatheringRoot({ home, project, user }: Workspace, path: string): string {
  const skill = realPath(path);
  if (contains(user.skillsDir, skill)) return user.libraryRoot;

  const candidates: string[] = [];
  for (let folder = skill; !contains(folder, home); folder = dirname(folder)) {
    if (folder === dirname(folder)) break;
    candidates.push(folder);
  }
  const nearestWith = (...marks: string[]): string | undefined =>
    candidates.find((folder) => marks.some((mark) => existsSync(join(folder, mark))));
  return (
    nearestWith(".git", STATE_FOLDER) ??
    candidates.find((folder) => folder === project?.root && folder !== skill) ??
    nearestWith(".claude-plugin") ??
    candidates[1] ??
    skill
  );
}

/** What `prepareExport` needs for the skill at `path`, as the workspace has it. */
export function exportOptionsFor(
  workspace: Workspace,
  path: string,
): { root: string; limits: Limits } {
  return { root: gatheringRoot(workspace, path), limits: loadConfig(workspace).limits };
}
