// What the hook would see in a call, for those who read a conversation after it has ended.
import type { Workspace } from "@skillberth/workspace";
import type { Input } from "./adapters/adapter.js";
import { adapterOf } from "./adapters/index.js";
import { filesOf } from "./hook/shell.js";
import { installedFor } from "./installed.js";

export interface Uses {
  /** The skills that it asks the agent's skill tool for. */
  names: string[];
  /** The files that it reads or runs, of those that exist. */
  files: string[];
}

export function usesOf(agent: string, tool: string, input: Input, workspace: Workspace): Uses {
  const adapter = adapterOf(agent);
  const gate = adapter.registrations.find(
    ({ matcher }) => matcher && new RegExp(`^(?:${matcher})$`).test(tool),
  )?.gate;
  if (gate !== "skill") return { names: [], files: gate ? filesOf(input, workspace) : [] };
  try {
    return {
      names: adapter.read({ tool_input: input, toolArgs: input }, gate).names ?? [],
      files: [],
    };
  } catch {
    // A model can leave the name out, and then gets no skill.
    return { names: [], files: [] };
  }
}

/** Whether the agent, started there, has a hook of the guard's. */
export function isGuarded(agent: string, workspace: Workspace): boolean {
  return installedFor(adapterOf(agent), workspace).length > 0;
}
