import { type RetireRequest, retireSkill } from "@skillberth/forge";
import { next, wordHint } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine } from "../cli/terminal.js";

export function run(input: RetireRequest, context: Context): Promise<Outcome> {
  return retire(input, context, context.dryRun ? "Would retire" : "Retired");
}

/** `archive` is the same command, and answers in its own word. */
export function runAsArchive(input: RetireRequest, context: Context): Promise<Outcome> {
  return retire(input, context, context.dryRun ? "Would archive" : "Archived");
}

async function retire(input: RetireRequest, context: Context, verb: string): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const retirement = await retireSkill(workspace, { ...input, dryRun });
  const { name, scope, path, warnings } = retirement;
  const undo = wordHint([next("unarchive", { subject: name, scope })]);
  for (const warning of warnings) context.warn(warning);
  return {
    data: { ...retirement, dryRun },
    text: oneLine(`${verb} ${name} to ${context.display(path)}. ${undo} brings it back.`),
  };
}
