import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { contains, expandHome, type Scope, type Workspace } from "@skillberth/workspace";

/** What each variable stands for when it is not set. Of several, the first that exists. */
const VARIABLE_DEFAULTS: Readonly<Record<string, readonly string[]>> = {
  AUTOHAND_HOME: [".autohand"],
  CLAUDE_CONFIG_DIR: [".claude"],
  CODEX_HOME: [".codex"],
  COPILOT_HOME: [".copilot"],
  GROK_HOME: [".grok"],
  HERMES_HOME: [".hermes"],
  OPENCLAW_STATE_DIR: [".openclaw", ".clawdbot", ".moltbot"],
  VIBE_HOME: [".vibe"],
  XDG_CONFIG_HOME: [".config"],
};

/** Makes a folder of the table absolute. */
export function expandFolder(
  folder: string,
  workspace: Workspace,
  scope: Scope = workspace.user,
): string {
  const [first = "", ...rest] = folder.split("/");
  if (first === "~") return join(workspace.home, ...rest);
  if (!first.startsWith("$")) return resolve(scope.root, folder);

  const variable = first.slice(1);
  const set = workspace.env[variable]?.trim();
  if (set) return join(typedPath(set, workspace), ...rest);
  const defaults = (VARIABLE_DEFAULTS[variable] ?? []).map((name) => join(workspace.home, name));
  const existing = defaults.length > 1 ? defaults.find((path) => existsSync(path)) : undefined;
  return join(existing ?? (defaults[0] as string), ...rest);
}

/** A path from a variable or a settings file, where no shell has expanded the `~`. */
export function typedPath(path: string, { cwd, home }: Workspace): string {
  return resolve(cwd, expandHome(path, home));
}

/** The working folder and each above it, up to the top of the repository or else of the project. */
export function foldersUpward({ cwd, home, project }: Workspace): string[] {
  if (!project) return [];
  const folders = [contains(project.root, cwd) ? cwd : project.root];
  for (let folder = folders[0] as string; !existsSync(join(folder, ".git")); ) {
    const above = dirname(folder);
    if (above === folder || above === home) {
      return folders.filter((path) => contains(project.root, path));
    }
    folder = above;
    folders.push(folder);
  }
  return folders;
}
