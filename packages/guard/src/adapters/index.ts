import { findHarness } from "@skillberth/discover";
import { usage } from "@skillberth/schema";
import type { Adapter } from "./adapter.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { geminiCli } from "./gemini-cli.js";
import { githubCopilot } from "./github-copilot.js";
import { openCode } from "./opencode.js";

export const ADAPTERS: readonly Adapter[] = [claudeCode, codex, geminiCli, openCode, githubCopilot];

/** The ids of the agents that have a hook which can refuse a skill. */
export const GUARDED_AGENTS: readonly string[] = ADAPTERS.map(({ id }) => id);

export function adapterOf(agent: string): Adapter {
  const { id } = findHarness(agent);
  const adapter = ADAPTERS.find((one) => one.id === id);
  if (adapter) return adapter;
  const hint = `It has one for ${GUARDED_AGENTS.join(", ")}.`;
  throw usage("agent-unguarded", `The guard has no hook for ${id}.`, hint);
}

/** Ids may be joined by commas, and `*` stands for all. */
export function adaptersOf(agents: readonly string[]): Adapter[] {
  const ids = agents.flatMap((list) => list.split(","));
  return ids.includes("*") ? [...ADAPTERS] : [...new Set(ids.map(adapterOf))];
}
