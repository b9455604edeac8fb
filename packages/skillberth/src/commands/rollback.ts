import { listBackups, planRollback } from "@skillberth/install";
import type { Options } from "@skillberth/review";
import { carryOut, optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine, table } from "../cli/terminal.js";

interface Input extends PlanFlags {
  name: string;
  list?: boolean;
  to?: number;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const options = { ...optionsFrom(input, context), to: input.to };
  if (input.list) return list(input.name, options, context);
  return carryOut(context, () => planRollback(input.name, options));
}

function list(name: string, { workspace, scope }: Options, context: Context): Outcome {
  const backups = listBackups(workspace, scope, name);
  const rows = backups.map(({ number, date, action, entry, saved, precious, folder }) => [
    String(number),
    date.slice(0, 10),
    `before ${action}`,
    oneLine(entry?.version ?? entry?.digest.slice(0, 19) ?? (saved[0] ? "unmanaged" : "absent")),
    precious ? "kept for good" : "",
    oneLine(context.display(folder)),
  ]);
  const text = rows.length > 0 ? table(rows) : `${oneLine(name)} has no backups on this machine.`;
  return { data: { backups }, text };
}
