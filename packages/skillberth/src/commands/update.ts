import { planUpdate, type UpdateOptions } from "@skillberth/install";
import { carryOut, optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";
import { summaryOf } from "../cli/plan-lines.js";

type Choices = "from" | "latest" | "allowDowngrade" | "source" | "prune" | "additions" | "decline";

interface Input extends PlanFlags, Pick<UpdateOptions, Choices> {
  names: string[];
}

export function run(input: Input, context: Context): Promise<Outcome> {
  const { names, from, latest, allowDowngrade, source, prune, additions, decline } = input;
  const choices = { from, latest, allowDowngrade, source, prune, additions, decline };
  const options = { ...optionsFrom(input, context), ...choices };
  return carryOut(context, () => planUpdate(names, options), {
    question: (plan) => `${summaryOf(plan)}?`,
    nothing: "No skills are installed here.",
  });
}
