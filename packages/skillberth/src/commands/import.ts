import { planImport } from "@skillberth/install";
import { carryOut, optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";

export function run(input: PlanFlags & { names: string[] }, context: Context): Promise<Outcome> {
  const options = optionsFrom(input, context);
  return carryOut(context, () => planImport(input.names, options), {
    nothing: "No agent's folder here holds a skill to adopt.",
  });
}
