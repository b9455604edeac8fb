import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { messageOf } from "@skillberth/schema";
import { contains, portableRelative, type Scope, type Workspace } from "@skillberth/workspace";
import { claudePlugins } from "./agents/claude-plugins.js";
import { CODEX_BUNDLED_FOLDER } from "./agents/codex.js";
import { agentOf } from "./agents/index.js";
import { foldersReadBy } from "./harness/folders.js";
import type { Harness } from "./harness/harness.js";
import { expandFolder, foldersUpward, typedPath } from "./harness/paths.js";
import { HARNESSES } from "./harness/table.js";
import { folderAgentsOf } from "./harness/unlisted.js";
import { isAgentHome, OwnFolders } from "./own-folders.js";
import { foldersBelow } from "./subfolders.js";
import { realOrSame, type Skipped, type WalkOptions } from "./walk.js";

/** A folder that is searched for skills. */
export interface Root {
  path: string;
  scope: Scope["kind"];
  /** `library` is a folder of own skills; `custom` comes from SKILLBERTH_SKILLS_DIRS. */
  kind: "library" | "harness" | "plugin" | "bundled" | "custom";
  /** `name@marketplace`, for a plugin's folder. */
  plugin: string | null;
  /** Why that plugin is not in use, or null. */
  disabled: string | null;
  /** True when only an agent that is started in another folder of the project reads it. */
  elsewhere?: boolean;
  /** @internal How the configuration wants a library's folder searched. */
  search?: WalkOptions;
}

/**
 * The roots that exist, strongest first. `everywhere` adds those that an explanation or an audit needs:
 * disabled plugins, harness folders below the project's top, and all that variables replaced.
 */
export function findRoots(
  workspace: Workspace,
  scopes: readonly Scope[],
  { everywhere, skipped }: { everywhere: boolean; skipped: Skipped[] },
): Root[] {
  const roots = customRoots(workspace, skipped);
  if (roots.length === 0 || everywhere) {
    const left = everywhere ? new Set() : foldersLeftBehind(workspace);
    const hasUser = scopes.includes(workspace.user);
    // A plain discovery is the same from every folder of a project.
    const atTop = { ...workspace, cwd: workspace.project?.root ?? workspace.cwd };
    const plugins = hasUser ? claudePlugins(everywhere ? workspace : atTop, skipped) : [];
    for (const scope of scopes) {
      const add = (kind: Root["kind"], paths: Iterable<string>, more?: Partial<Root>): void => {
        for (const path of paths) {
          roots.push({ path, scope: scope.kind, kind, plugin: null, disabled: null, ...more });
        }
      };
      const foldersOf = (harness: Harness): string[] => {
        if (everywhere) return possibleFolders(harness, workspace, scope, skipped);
        const configured = agentOf(harness).moreFolders?.(atTop, scope, skipped) ?? [];
        return [...foldersReadBy(harness, workspace, scope), ...configured];
      };

      roots.push(...libraryRoots(scope, skipped));
      const harnesses = [...HARNESSES, ...folderAgentsOf(scope)];
      add("harness", new Set(harnesses.flatMap(foldersOf).filter((path) => !left.has(path))));
      for (const { key, folders, disabled } of plugins.filter((it) => it.scope === scope.kind)) {
        if (disabled === null || everywhere) add("plugin", folders, { plugin: key, disabled });
      }
      if (scope.kind === "user") add("bundled", [expandFolder(CODEX_BUNDLED_FOLDER, workspace)]);
    }
  }
  if (everywhere && workspace.project) {
    const below = { scope: "project", kind: "harness", plugin: null, disabled: null } as const;
    for (const path of foldersBelow(workspace.project)) {
      roots.push({ path, ...below, elsewhere: true });
    }
  }

  const distinct = new Map<string, Root>();
  for (const root of roots.filter(({ path }) => existsSync(path))) {
    const first = distinct.get(identityOf(root));
    if (!first) distinct.set(identityOf(root), root);
    // An agent that reads a library's folder also loads what the configuration leaves out of it.
    else if (first.search && root.kind !== "library") first.search.admits = undefined;
  }
  return [...distinct.values()];
}

/** An own skill in an agent's folder is found there, so that the agent's view has it. */
function libraryRoots(scope: Scope, skipped: Skipped[]): Root[] {
  let own: OwnFolders;
  try {
    own = new OwnFolders(scope);
  } catch (error) {
    skipped.push({ path: scope.stateDir, reason: messageOf(error) });
    own = new OwnFolders(scope, {});
  }
  skipped.push(...own.refused);
  const isAgents = (path: string): boolean =>
    portableRelative(scope.libraryRoot, path).split("/").some(isAgentHome);
  return own.folders
    .filter(({ path }) => !isAgents(path))
    .map((folder) => ({
      ...{ path: folder.path, scope: scope.kind, kind: "library", plugin: null, disabled: null },
      ...(own.isConfigured && { search: own.searchOf(folder) }),
    }));
}

/** One folder is often reached by several names, as when .claude/skills links to .agents/skills. */
export function identityOf({ path, plugin }: Pick<Root, "path" | "plugin">): string {
  return `${plugin}\0${realOrSame(path)}`;
}

/** The folders that a harness reads when it is started in the working folder, strongest first. */
export function harnessFolders(
  harness: Harness,
  workspace: Workspace,
  scope: Scope,
  skipped: Skipped[],
): string[] {
  const agent = agentOf(harness);
  const configured = agent.moreFolders?.(workspace, scope, skipped) ?? [];
  if (scope.kind === "user" || !(harness.readsSubfolders || agent.readsOnlyWorkingFolder)) {
    return [...foldersReadBy(harness, workspace, scope), ...configured];
  }
  const bases = foldersUpward(workspace).slice(0, harness.readsSubfolders ? undefined : 1);
  const own = harness.project.flatMap((folder) => bases.map((base) => join(base, folder)));
  return [...own, ...configured];
}

/** Those, and the ones that it reads when it is started at the top of the project. */
export function possibleFolders(
  harness: Harness,
  workspace: Workspace,
  scope: Scope,
  skipped: Skipped[],
): string[] {
  const here = harnessFolders(harness, workspace, scope, skipped);
  return [...new Set([...here, ...foldersReadBy(harness, workspace, scope)])];
}

/** Such as ~/.claude/skills once CLAUDE_CONFIG_DIR names another place, though Cursor still reads it. */
function foldersLeftBehind(workspace: Workspace): Set<string> {
  const movable = HARNESSES.flatMap(({ user }) => user).filter((folder) => folder.startsWith("$"));
  const left = new Set(movable.map((folder) => expandFolder(folder, { ...workspace, env: {} })));
  for (const folder of movable) left.delete(expandFolder(folder, workspace));
  return left;
}

function customRoots(workspace: Workspace, skipped: Skipped[]): Root[] {
  const typed = workspace.env.SKILLBERTH_SKILLS_DIRS?.split(delimiter) ?? [];
  return typed
    .filter((text) => text.trim() !== "")
    .map((text): Root => {
      const path = typedPath(text.trim(), workspace);
      if (!existsSync(path)) {
        skipped.push({ path, reason: "SKILLBERTH_SKILLS_DIRS names it, but it does not exist" });
      }
      const { project, user } = workspace;
      const real = realOrSame(path);
      const scope = project && contains(project.root, real) ? project : user;
      const kind = real === realOrSame(scope.skillsDir) ? "library" : "custom";
      return { path, scope: scope.kind, kind, plugin: null, disabled: null };
    });
}
