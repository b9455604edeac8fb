import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, unsafe } from "@skillberth/schema";
import type { Environment } from "@skillberth/workspace";
import { MAX_OUTPUT_BYTES, TOKEN_HELPER } from "../git/run.js";
import { withoutUserInfo } from "../http/credentials.js";
import type { Host } from "./hosts.js";

/** git in the user's own repository, with their settings and hooks. */
export class ProjectGit {
  constructor(
    private readonly cwd: string,
    private readonly env: Environment,
    private readonly host: Host | null,
  ) {}

  async run(
    args: readonly string[],
    { input = "", settings = [] as string[] } = {},
  ): Promise<string> {
    const { cwd, host } = this;
    const all = [
      ...settings,
      ...(host ? [`credential.${host.server}.helper=${TOKEN_HELPER}`] : []),
    ];
    const env = { ...this.env, GIT_TERMINAL_PROMPT: "0", SKILLBERTH_GIT_TOKEN: host?.token };
    const words = [...all.flatMap((setting) => ["-c", setting]), ...args];
    const running = promisify(execFile)("git", words, { cwd, env, maxBuffer: MAX_OUTPUT_BYTES });
    running.child.stdin?.on("error", () => {}).end(input);
    try {
      return (await running).stdout.trim();
    } catch (error) {
      const cause = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
      const message = `git ${args[0]} failed: ${withoutUserInfo(cause)}`;
      throw unsafe("git-failed", message, "`git status` shows how far it came.");
    }
  }

  /** For a question that git answers with its exit status. */
  ask(args: readonly string[]): Promise<string | null> {
    return this.run(args).catch(() => null);
  }
}
