import { type Plan, planRemove } from "@skillberth/install";
import { readLock } from "@skillberth/standing";
import { cancelled, carryOut, optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import { chooseInstalled } from "../cli/choosers.js";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { isConversation, unlessCancelled } from "../cli/prompts.js";
import { plural } from "../cli/terminal.js";

interface Input extends PlanFlags {
  names: string[];
  skill?: string[];
  agent?: string[];
  all?: boolean;
  source?: string;
  dir?: string;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const named = [...input.names, ...(input.skill ?? [])];
  const isOpen = named.length === 0 && !input.all && input.source === undefined;
  if (isOpen && !isConversation(context)) {
    throw misuse("No skill was named.", "Name the skills to remove, before -a, or add --all.");
  }
  const options = {
    ...optionsFrom(input, context),
    agents: input.agent,
    folder: input.dir && context.resolve(input.dir),
    source: input.source,
  };
  const lock = isOpen ? readLock(options.scope) : null;
  if (lock?.size === 0) return { data: {}, text: "No skills are installed here." };
  const picked = lock && (await unlessCancelled(chooseInstalled("Remove which?", lock)));
  if (lock && !picked) return cancelled();

  const names = picked ?? (named.length > 0 ? named : ["*"]);
  const question = ({ changes }: Plan): string | null =>
    named.length === 0 && context.interactive ? `Remove ${plural(changes.length, "skill")}?` : null;
  return carryOut(context, () => planRemove(names, options), { question });
}
