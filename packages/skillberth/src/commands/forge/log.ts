import { readHistory } from "@skillberth/forge";
import type { Context, Outcome } from "../../cli/command.js";
import { entryLines } from "./wording.js";

export function run({ name }: { name?: string }, context: Context): Outcome {
  const { entries, warnings } = readHistory(context.workspace, name);
  for (const warning of warnings) context.warn(warning);
  return {
    data: { entries, warnings },
    text:
      entries.length > 0
        ? entryLines(entries)
        : `The ledger has no entries${name ? " for that skill" : ""}.`,
  };
}
