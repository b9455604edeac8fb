import { spawnSync } from "node:child_process";
import { loadConfig, type Scope, type Workspace } from "@skillberth/workspace";

/** Who is writing: the configured author, else git's user, else the login name. */
export function authorOf(workspace: Workspace, scope?: Scope): string {
  const { cwd, env } = workspace;
  const fromGit = (): string | undefined =>
    spawnSync("git", ["config", "user.name"], { cwd, env, encoding: "utf8" }).stdout?.trim();
  const configured = loadConfig(workspace, scope).author?.trim();
  return configured || fromGit() || env.USER || env.USERNAME || "unknown";
}
