import { planUpdate, type UpdateOptions } from "@skillberth/install";
import { carryOut, optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";
import { plural } from "../cli/terminal.js";

interface Input extends PlanFlags, Pick<UpdateOptions, "from" | "latest" | "allowDowngrade"> {
  names: string[];
}

export function run(input: Input, context: Context): Promise<Outcome> {
  const { names, from, latest, allowDowngrade } = input;
  const options = { ...optionsFrom(input, context), from, latest, allowDowngrade };
  return carryOut(context, () => planUpdate(names, options), {
    question: ({ changes }) => `Update ${plural(changes.length, "skill")}?`,
    nothing: "No skills are installed here.",
  });
}
