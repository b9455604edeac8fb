import { applyGuardPlan, planRemoval } from "@skillberth/guard";
import type { Context, Outcome } from "../../cli/command.js";
import { agreed, changeLines, planData } from "./wording.js";

export async function run(
  { agent: agents, global }: { agent?: string[]; global?: boolean },
  context: Context,
): Promise<Outcome> {
  const plan = planRemoval(context.workspace, { agents, global });
  const preview = changeLines(plan, context);
  const applied = await agreed(plan, preview, context);
  if (applied) await applyGuardPlan(context.workspace, plan);

  const elsewhere = plan.scope.kind === "project" ? " Add -g for the user's." : "";
  let result = applied ? "The guard was removed." : "Nothing was changed.";
  if (plan.changes.length === 0) {
    result = `The ${plan.scope.kind}'s settings hold no guard.${elsewhere}`;
  }
  return {
    data: { ...planData(plan), applied, dryRun: context.dryRun },
    text: [...preview, result],
  };
}
