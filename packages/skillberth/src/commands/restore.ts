import { restoreSkill } from "@skillberth/forge";
import type { Move } from "@skillberth/library";
import type { Context, Outcome } from "../cli/command.js";
import { withLibrary } from "../cli/library.js";
import { oneLine, table } from "../cli/terminal.js";

interface Input {
  name?: string;
  global?: boolean;
}

export async function run({ name, global }: Input, context: Context): Promise<Outcome> {
  if (name === undefined) return list({ global }, context);
  const { workspace, dryRun } = context;
  const move = await restoreSkill(workspace, { name, global, dryRun });
  for (const warning of move.warnings) context.warn(warning);
  const verb = dryRun ? "Would restore" : "Restored";
  return { data: move, text: oneLine(`${verb} ${move.name} to ${context.display(move.to)}.`) };
}

function list(options: Input, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const archived = await library.archived(options);
    const deleted = await library.deleted(options);
    const row = ({ name }: Move, where: string): string[] => [oneLine(name), oneLine(where)];
    const rows = [
      ...archived.map((move) => row(move, context.display(move.from))),
      ...deleted.map((move) => row(move, `deleted from ${context.display(move.to)}`)),
    ];
    const text = rows.length > 0 ? table(rows) : "The archive is empty.";
    return { data: { archived, deleted }, text };
  });
}
