// Only an eval needs the agents, the guard and the JSON reader, so they are loaded for one.
import type { Workspace } from "@skillberth/workspace";
import type { EvalPlan, EvalRequest } from "./plan.js";
import type { EvalReport } from "./report.js";
import type { EvalOptions } from "./run.js";

/** Reads a gold or trusted skill's cases, and says which runs they need. It writes nothing. */
export async function planEvals(workspace: Workspace, request: EvalRequest): Promise<EvalPlan> {
  return (await import("./plan.js")).planEvals(workspace, request);
}

/** Makes a plan's runs through the user's own agent program. This is no sandbox. */
export async function runEvals(
  workspace: Workspace,
  plan: EvalPlan,
  options?: EvalOptions,
): Promise<EvalReport> {
  return (await import("./run.js")).runEvals(workspace, plan, options);
}
