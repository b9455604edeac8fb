import { loadConfig, personAt, type Scope, type Workspace } from "@skillberth/workspace";

/** Who is writing: the configured author, else git's user, else the login name. */
export function authorOf(workspace: Workspace, scope?: Scope): string {
  return loadConfig(workspace, scope).author?.trim() || (personAt(workspace) ?? "unknown");
}
