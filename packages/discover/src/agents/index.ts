import type { Harness } from "../harness/harness.js";
import type { Agent } from "./agent.js";
import { assumed } from "./assumed.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { geminiCli } from "./gemini-cli.js";
import { githubCopilot } from "./github-copilot.js";
import { hermesAgent } from "./hermes-agent.js";
import { openCode } from "./opencode.js";

/** Those whose rules were checked by running them. */
export const CHECKED_AGENTS: readonly Agent[] = [
  claudeCode,
  codex,
  geminiCli,
  githubCopilot,
  openCode,
];

const AGENTS = new Map([...CHECKED_AGENTS, hermesAgent].map((agent) => [agent.harness.id, agent]));

export function agentOf(harness: Harness): Agent {
  return AGENTS.get(harness.id) ?? assumed(harness);
}
