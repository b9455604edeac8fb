import { type Plan, planRemove } from "@skillberth/install";
import { carryOut, optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { plural } from "../cli/terminal.js";

interface Input extends PlanFlags {
  names: string[];
  skill?: string[];
  agent?: string[];
  all?: boolean;
  source?: string;
  dir?: string;
}

export function run(input: Input, context: Context): Promise<Outcome> {
  const named = [...input.names, ...(input.skill ?? [])];
  if (named.length === 0 && !input.all && input.source === undefined) {
    throw misuse("No skill was named.", "Name the skills to remove, before -a, or add --all.");
  }
  const names = named.length > 0 ? named : ["*"];
  const options = {
    ...optionsFrom(input, context),
    agents: input.agent,
    folder: input.dir && context.resolve(input.dir),
    source: input.source,
  };
  const question = ({ changes }: Plan): string | null =>
    named.length === 0 && context.interactive ? `Remove ${plural(changes.length, "skill")}?` : null;
  return carryOut(context, () => planRemove(names, options), { question });
}
