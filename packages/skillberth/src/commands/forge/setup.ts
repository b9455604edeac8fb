import { findOwnSkill } from "@skillberth/discover";
import { applyPlan, planSkill } from "@skillberth/scaffold";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../../cli/command.js";

const NAME = "skill-forge";

export async function run(
  input: { agent?: string[]; global?: boolean },
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const scope = scopeFor(workspace, input.global);
  const existing = findOwnSkill(workspace, NAME, [scope]);
  const plan = existing
    ? null
    : planSkill(workspace, {
        name: NAME,
        template: NAME,
        author: "Skillberth",
        portable: true,
        scope,
      });
  if (plan && !dryRun) applyPlan(plan);
  const path = plan?.path ?? existing?.path ?? "";
  return { data: { path }, text: context.display(path) };
}
