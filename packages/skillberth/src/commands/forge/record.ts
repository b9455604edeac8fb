import { type RunRequest, recordRun } from "@skillberth/forge";
import { shellWord } from "@skillberth/schema";
import type { Context, Outcome } from "../../cli/command.js";
import { misuse } from "../../cli/misuse.js";
import { oneLine } from "../../cli/terminal.js";

type Input = Omit<RunRequest, "outcome"> & Partial<Pick<RunRequest, "outcome">>;

export async function run({ outcome, ...input }: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  if (outcome === undefined) {
    const hint = "Add --outcome success or --outcome failure.";
    throw misuse("A run needs its outcome.", hint);
  }
  const evidence = input.evidence?.map(context.resolve);
  const entry = await recordRun(workspace, { ...input, outcome, evidence, dryRun });
  const name = oneLine(entry.name);
  return {
    data: { entry, dryRun },
    text: [
      `${dryRun ? "Would record" : "Recorded"} a ${outcome} of ${name}.`,
      ...(outcome === "failure"
        ? [
            `If the skill was at fault, mend it with \`skillberth forge revise ${shellWord(name)}\`.`,
          ]
        : []),
    ],
  };
}
