import { spawnSync } from "node:child_process";
import type { Workspace } from "./workspace.js";

/** Who is at work here, for a header's author or a review: git's user name, else the login. */
export function personAt({ cwd, env }: Workspace): string | null {
  const git = spawnSync("git", ["config", "user.name"], {
    cwd,
    env,
    encoding: "utf8",
    timeout: 5000,
  });
  return git.stdout?.trim() || env.USER || env.USERNAME || env.LOGNAME || null;
}
