import { type BanRequest, blockSkills, unblockSkills } from "@skillberth/review";
import { describeBan } from "../cli/citation.js";
import type { Context, Outcome } from "../cli/command.js";
import { readingOptions, type SourceInput } from "../cli/review-source.js";

interface Input extends SourceInput, BanRequest {}

export async function block(input: Input, context: Context): Promise<Outcome> {
  const { dryRun } = context;
  const change = await blockSkills(input, { ...readingOptions(input, context), plugins: true });
  for (const warning of change.warnings) context.warn(warning);

  const file = context.display(change.file);
  const lines = change.entries.map(
    (entry) => `${dryRun ? "Would ban" : "Banned"} ${describeBan(entry)} in ${file}.`,
  );
  const text = [
    ...(lines.length > 0 ? lines : [`${file} already has that ban.`]),
    "`skillberth audit` finds copies that are already installed.",
  ];
  return { data: { ...change, dryRun }, text };
}

export async function unblock(input: Input, context: Context): Promise<Outcome> {
  const { dryRun } = context;
  const change = await unblockSkills(input, { ...readingOptions(input, context), plugins: true });
  for (const warning of change.warnings) context.warn(warning);
  const text = [
    ...change.entries.map(
      (entry) => `${dryRun ? "Would lift" : "Lifted"} the ban on ${describeBan(entry)}.`,
    ),
    "Any other ban still holds; `skillberth trust list` shows those of every layer.",
  ];
  return { data: { ...change, dryRun }, text };
}
