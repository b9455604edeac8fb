import { dirname, sep } from "node:path";
import { type CalledSkill, expandFolder, type Root } from "@skillberth/discover";
import type { Folder } from "@skillberth/standing";
import type { Workspace } from "@skillberth/workspace";

/** A skill's folder that is about to be used. */
export interface Target extends Folder {
  root: Root;
  /** Seen from where the agent found it, which decides whose policy holds. */
  workspace: Workspace;
}

export type Searched = Pick<Root, "path" | "scope" | "plugin">;

export function targetAt(
  path: string,
  { scope, plugin, ...searched }: Searched,
  workspace: Workspace,
): Target {
  const bundled = expandFolder("$CODEX_HOME/skills/.system", workspace);
  const isBundled = path.startsWith(bundled + sep);
  const kind = isBundled ? "bundled" : plugin === null ? "harness" : "plugin";
  const root = {
    path: isBundled ? bundled : searched.path,
    scope,
    kind,
    plugin,
    disabled: null,
  } as const;
  return { path, scope, root, workspace };
}

/** A SKILL.md that lies directly in a folder of skills stands for itself, not for all of them. */
export function skillPathOf(entry: string, { path, plugin }: Searched): string {
  return dirname(entry) === path && plugin === null ? entry : dirname(entry);
}

export function targetOf(
  { entry, root, scope, plugin }: Omit<CalledSkill, "name" | "dir">,
  workspace: Workspace,
): Target {
  const searched = { path: root, scope, plugin };
  return targetAt(skillPathOf(entry, searched), searched, workspace);
}
