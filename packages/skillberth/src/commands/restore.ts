import { recordRestoration } from "@skillberth/forge";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { withLibrary } from "../cli/library.js";
import { oneLine, table } from "../cli/terminal.js";

export function run(
  { name, global }: { name?: string; global?: boolean },
  context: Context,
): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    if (name === undefined) {
      const archived = await library.archived({ global });
      const rows = archived.map((old) => [oneLine(old.name), oneLine(context.display(old.from))]);
      return { data: { archived }, text: rows.length > 0 ? table(rows) : "The archive is empty." };
    }
    const move = await library.restore(name, { global });
    const { workspace, dryRun } = context;
    const scope = scopeFor(workspace, move.scope === "user");
    if (!dryRun) await recordRestoration(workspace, scope, move.name);
    const verb = dryRun ? "Would restore" : "Restored";
    return { data: move, text: oneLine(`${verb} ${move.name} to ${context.display(move.to)}.`) };
  });
}
