import type { Context, Outcome } from "../cli/command.js";
import { warnOfSkipped, withLibrary } from "../cli/library.js";
import { oneLine, plural, table } from "../cli/terminal.js";

export function run({ agent }: { agent?: string[] }, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const result = await library.importUsage(agent);
    const { transcripts, imported, alreadyCounted, unmatched } = result;
    warnOfSkipped(context, result.skipped);
    const loads = imported.reduce((total, skill) => total + skill.loads, 0);
    const verb = context.dryRun ? "Would count" : "Counted";
    return {
      data: { ...result, loads },
      text: [
        `${verb} ${plural(loads, "new load")} from ${plural(transcripts, "transcript")}.`,
        ...table(
          imported.map((skill) => [oneLine(skill.name), String(skill.loads)]),
          "  ",
        ),
        ...(alreadyCounted > 0 ? [`${alreadyCounted} had been counted before.`] : []),
        ...(unmatched > 0 ? [`${unmatched} named no skill that is seen from here.`] : []),
      ],
    };
  });
}
