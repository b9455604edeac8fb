import { join } from "node:path";
import { type DraftRequest, draftSkill } from "@skillberth/forge";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../../cli/command.js";
import { oneLine, plural, style, table } from "../../cli/terminal.js";

interface Input extends Omit<DraftRequest, "phrases" | "scope"> {
  phrase?: string[];
  global?: boolean;
}

export async function run({ phrase, global, ...input }: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const { name } = input;
  const result = await draftSkill(workspace, {
    ...input,
    evidence: input.evidence?.map(context.resolve),
    phrases: phrase,
    scope: scopeFor(workspace, global),
    dryRun,
  });
  const { gates } = result;
  const gateLines = table(
    gates.map(({ gate, passed, message }, index) => [
      `Gate ${index + 1}, ${gate}`,
      passed ? style.green("passed") : style.red("failed"),
      passed ? oneLine(message) : "",
    ]),
  );
  if (result.refusal) return { data: { name, gates }, text: gateLines, error: result.refusal };

  const { refusal: _none, ...drafted } = result;
  for (const warning of drafted.warnings) context.warn(warning);
  const file = context.display(join(drafted.path, "SKILL.md"));
  return {
    data: { name, ...drafted, dryRun },
    text: [
      ...gateLines,
      `${dryRun ? "Would draft" : "Drafted"} ${file} from ${plural(drafted.commands.length, "command")}.`,
      ...(dryRun
        ? []
        : [`Replace each TODO(forge) in it, then run \`skillberth forge commit ${name}\`.`]),
    ],
  };
}
