import { applyGuardPlan, managedSettings, noticesOn, planInstall } from "@skillberth/guard";
import type { Context, Outcome } from "../../cli/command.js";
import { oneLine } from "../../cli/terminal.js";
import { agreed, changeLines, planData, refusedLines } from "./wording.js";

interface Input {
  agent?: string[];
  global?: boolean;
  warn?: boolean;
  switchOff?: boolean;
  managed?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { agent: agents = [], global, switchOff } = input;
  const { workspace, dryRun } = context;
  const mode = input.warn ? "warn" : "refuse";
  if (input.managed) {
    const managed = managedSettings(agents, mode);
    context.note(`Merge into ${managed.map(({ file }) => file).join(", then ")}:`);
    return { data: { managed }, text: managed.map(({ content }) => content), verbatim: true };
  }

  const plan = await planInstall(workspace, { agents, global, dryRun, mode, switchOff });
  const { refused, switchedOff } = plan;
  const preview = [...changeLines(plan, context), ...refusedLines(refused, context)];
  const applied = await agreed(plan, preview, context);
  if (applied) await applyGuardPlan(workspace, plan);

  const notices = await noticesOn(workspace, plan.scope, plan.agents);
  const result = [
    ...switchedOff.map(({ agent, name }) => oneLine(`${name} is switched off for ${agent}.`)),
    ...(refused.length > 0 && !switchOff && mode === "refuse"
      ? ["The model still sees their descriptions. Add --switch-off to hide them."]
      : []),
    `The guard is installed for ${plan.agents.join(", ")}${mode === "warn" ? ", and only warns" : ""}. An agent that is running needs a restart.`,
    ...notices.map((notice) => oneLine(notice)),
    "`skillberth guard status` checks that it would run.",
  ];
  return {
    data: { ...planData(plan), mode, refused, notices, applied, dryRun },
    text: [...preview, ...(applied ? result : ["Nothing was changed."])],
  };
}
