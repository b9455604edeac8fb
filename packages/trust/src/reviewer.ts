import { spawnSync } from "node:child_process";
import { userInfo } from "node:os";
import type { Workspace } from "@skillberth/workspace";

/** Git's user.name, else the name of the account. */
export function defaultReviewer({ cwd, env }: Workspace): string {
  const { stdout } = spawnSync("git", ["config", "user.name"], {
    cwd,
    // Windows would otherwise look for git in the project's folder first.
    env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" },
    encoding: "utf8",
    timeout: 5000,
  });
  return stdout?.trim() || env.USER || env.USERNAME || accountName();
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return "unknown";
  }
}
