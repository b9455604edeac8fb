import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { findHarness } from "@skillberth/discover";
import { usage } from "@skillberth/schema";
import { agentsInUse } from "@skillberth/standing";
import type { Workspace } from "@skillberth/workspace";
import type { HeadlessAgent } from "./agent.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { geminiCli } from "./gemini-cli.js";
import { githubCopilot } from "./github-copilot.js";
import { openCode } from "./opencode.js";

export const AGENTS: readonly HeadlessAgent[] = [
  claudeCode,
  codex,
  geminiCli,
  openCode,
  githubCopilot,
];

/** The one that is asked for, else the first that is installed, those in use before the others. */
export function chooseAgent(workspace: Workspace, asked?: string): HeadlessAgent {
  if (asked === undefined) {
    const inUse = agentsInUse(workspace).flatMap(({ id }) => AGENTS.filter((one) => one.id === id));
    const installed = [...inUse, ...AGENTS].find((agent) => programOf(agent, workspace));
    return installed ?? inUse[0] ?? claudeCode;
  }
  const { id } = findHarness(asked);
  const agent = AGENTS.find((one) => one.id === id);
  if (agent) return agent;
  const hint = `Choose one of ${AGENTS.map((one) => one.id).join(", ")}.`;
  throw usage("agent-not-runnable", `Evals cannot be run through ${id}.`, hint);
}

/** Where the agent's program is. It is found from here, since it is started in another folder. */
export function programOf({ program }: HeadlessAgent, { cwd, env }: Workspace): string | null {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const paths = folders.flatMap((folder) =>
    endings.map((end) => resolve(cwd, folder, program + end)),
  );
  return paths.find((path) => existsSync(path)) ?? null;
}
