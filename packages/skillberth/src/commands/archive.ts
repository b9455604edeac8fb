import type { Context, Outcome } from "../cli/command.js";
import { withLibrary } from "../cli/library.js";
import { oneLine } from "../cli/terminal.js";

export function run(
  { name, global }: { name: string; global?: boolean },
  context: Context,
): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const move = await library.archive(name, { global });
    const verb = context.dryRun ? "Would archive" : "Archived";
    const undo = `skillberth restore ${move.name}${move.scope === "user" ? " -g" : ""}`;
    return {
      data: move,
      text: oneLine(
        `${verb} ${move.name} in ${context.display(move.to)}. \`${undo}\` undoes that.`,
      ),
    };
  });
}
