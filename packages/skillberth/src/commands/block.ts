import { SkillberthError } from "@skillberth/schema";
import { addBans, type BlacklistEntry, removeBans } from "@skillberth/trust";
import { scopeFor } from "@skillberth/workspace";
import { describeBan } from "../cli/citation.js";
import type { Context, Outcome } from "../cli/command.js";
import { readingOptions, type SourceInput } from "../cli/review-source.js";

interface Input extends SourceInput, BlacklistEntry {
  path?: string;
}

export async function block(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const reason = input.reason?.trim();
  if (!reason) throw usage("reason-missing", "A ban needs a reason.", 'Add --reason "why".');
  const bans = (await entriesFor(input, context)).map((entry) => ({ ...entry, reason }));
  const change = await addBans(workspace, scopeFor(workspace, input.global), bans, { dryRun });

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
  const { workspace, dryRun } = context;
  const bans = await entriesFor(input, context);
  const change = await removeBans(workspace, scopeFor(workspace, input.global), bans, { dryRun });
  const text = change.entries.map(
    (entry) => `${dryRun ? "Would lift" : "Lifted"} the ban on ${describeBan(entry)}.`,
  );
  return { data: { ...change, dryRun }, text };
}

async function entriesFor(input: Input, context: Context): Promise<BlacklistEntry[]> {
  const { path, name, versions, source, digest, file, key } = input;
  const entries = [{ name, versions, source }, { digest }, { file }, { key }].filter((entry) =>
    Object.values(entry).some((value) => value !== undefined),
  );
  if (path === undefined && entries.length === 0) {
    const hint = "Give a path, or one of --name, --source, --digest, --file and --key.";
    throw usage("nothing-named", "No skill was named.", hint);
  }
  if (path === undefined) return entries;
  const { bansFor } = await import("@skillberth/install");
  return [...(await bansFor(path, readingOptions(input, context))), ...entries];
}

function usage(code: string, message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "usage", code, message, hint });
}
