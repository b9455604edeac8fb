import { rewriteSource } from "@skillberth/review";
import { shellWord } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import { readingOptions, type SourceInput } from "../cli/review-source.js";
import { oneLine, plural } from "../cli/terminal.js";

interface Input extends SourceInput {
  source: string;
  name?: string;
  description?: string;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { dryRun, display } = context;
  const { warnings, ...options } = readingOptions(input, context);
  const wishes = { name: input.name, description: input.description };
  const rewrite = await rewriteSource(input.source, { ...options, ...wishes });
  const { name, path, files, original, capabilities, reference, moved, remaining } = rewrite;

  const text = [
    `${dryRun ? "Would create" : "Created"} the skill ${name}, with a checklist of ${plural(capabilities.length, "capability", "capabilities")}:`,
    ...files.map((file) => `  ${display(file)}`),
    `The original ${dryRun ? "would be" : "is"} in quarantine, at ${display(reference.path)}.`,
    ...moved.map(({ from }) =>
      oneLine(`It ${dryRun ? "would be" : "was"} taken out of ${display(from ?? "")}.`),
    ),
    ...remaining.map((folder) =>
      oneLine(`Agents still read ${display(folder)}, which was left as it is.`),
    ),
    `Its licence: ${oneLine(original.license ?? "none stated")}`,
    ...(dryRun
      ? []
      : [
          `Write your own, then check it with \`skillberth validate ${shellWord(display(path))}\`.`,
        ]),
  ];
  const created = { name: "after_skill_create", payload: { name, type: "skill", path } };
  return { data: { ...rewrite, warnings, dryRun }, text, events: dryRun ? [] : [created] };
}
