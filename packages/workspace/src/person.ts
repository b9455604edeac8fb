import { loadConfig } from "./config.js";
import { Git } from "./git.js";
import type { Scope, Workspace } from "./workspace.js";

/** Who is at work here: git's user name, else the login. */
export function personAt({ cwd, env }: Workspace): string | null {
  const name = new Git(cwd, env).output(["config", "user.name"])?.toString().trim();
  return name || env.USER || env.USERNAME || env.LOGNAME || null;
}

/** Whom a header or a ledger entry names: the configured author, else the person at work. */
export function authorOf(workspace: Workspace, scope?: Scope): string {
  return loadConfig(workspace, scope).author?.trim() || (personAt(workspace) ?? "unknown");
}
