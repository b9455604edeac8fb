import { SkillberthError } from "@skillberth/schema";
import { addBans, type BlacklistEntry, removeBans } from "@skillberth/trust";
import { scopeFor } from "@skillberth/workspace";
import { describeBan } from "../cli/citation.js";
import type { Context, Outcome } from "../cli/command.js";
import { readingOptions, type SourceInput } from "../cli/review-source.js";
import { oneLine } from "../cli/terminal.js";

interface Input extends SourceInput, BlacklistEntry {
  path?: string;
}

export async function block(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const reason = input.reason?.trim();
  if (!reason) throw usage("reason-missing", "A ban needs a reason.", 'Add --reason "why".');
  const { entries, warnings } = await entriesFor(input, context);
  const bans = entries.map((entry) => ({ ...entry, reason }));
  const change = await addBans(workspace, scopeFor(workspace, input.global), bans, { dryRun });

  const file = context.display(change.file);
  const lines = change.entries.map(
    (entry) => `${dryRun ? "Would ban" : "Banned"} ${describeBan(entry)} in ${file}.`,
  );
  const text = [
    ...(lines.length > 0 ? lines : [`${file} already has that ban.`]),
    "`skillberth audit` finds copies that are already installed.",
  ];
  return { data: { ...change, warnings, dryRun }, text };
}

export async function unblock(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const { entries: bans, warnings } = await entriesFor(input, context);
  const change = await removeBans(workspace, scopeFor(workspace, input.global), bans, { dryRun });
  const text = [
    ...change.entries.map(
      (entry) => `${dryRun ? "Would lift" : "Lifted"} the ban on ${describeBan(entry)}.`,
    ),
    "Any other ban still holds; `skillberth trust list` shows those of every layer.",
  ];
  return { data: { ...change, warnings, dryRun }, text };
}

async function entriesFor(
  input: Input,
  context: Context,
): Promise<{ entries: BlacklistEntry[]; warnings: string[] }> {
  const { path, name, versions, source, digest, file, key } = input;
  const entries = [{ name, versions, source }, { digest }, { file }, { key }].filter((entry) =>
    Object.values(entry).some((value) => value !== undefined),
  );
  if (path === undefined && entries.length === 0) {
    const hint = "Give a path, or one of --name, --source, --digest, --file and --key.";
    throw usage("nothing-named", "No skill was named.", hint);
  }
  if (path === undefined) return { entries, warnings: [] };
  const { bansFor } = await import("@skillberth/review");
  const found = await bansFor(path, readingOptions(input, context));
  for (const warning of found.warnings) context.warn(oneLine(warning));
  return { ...found, entries: [...found.entries, ...entries] };
}

function usage(code: string, message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "usage", code, message, hint });
}
