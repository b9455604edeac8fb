import { auditLibrary } from "@skillberth/forge";
import { shellWord } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../../cli/command.js";
import { oneLine, plural, style, table } from "../../cli/terminal.js";

const COLOURS = { keep: style.green, unknown: style.dim, unused: style.yellow, failing: style.red };

export async function run(
  { days, global }: { days: number; global?: boolean },
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const audit = await auditLibrary(workspace, { days, scope: scopeFor(workspace, global), dryRun });
  for (const warning of audit.warnings) context.warn(warning);

  const { skills } = audit;
  const proposals = skills
    .filter(({ verdict }) => verdict === "unused" || verdict === "failing")
    .map(({ name }) => name);
  const unknown = skills.filter(({ verdict }) => verdict === "unknown").length;
  return {
    data: { ...audit, proposals },
    text: [
      ...table(
        skills.map(({ name, verdict, reason }) => [
          oneLine(name),
          COLOURS[verdict](verdict),
          reason,
        ]),
      ),
      `Audited ${plural(skills.length, "skill")}: ${proposals.length} to retire${unknown > 0 ? `, ${unknown} with too little history to tell` : ""}.`,
      ...proposals.map((name) => `  skillberth retire ${oneLine(shellWord(name))}`),
    ],
  };
}
