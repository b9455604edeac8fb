import { testSkill } from "@skillberth/forge";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine } from "../cli/terminal.js";
import { outcomeOf, supervised } from "../cli/testing.js";

export async function run(
  input: { name: string; timeout: number },
  context: Context,
): Promise<Outcome> {
  const { run, ...test } = await supervised(context, (options) =>
    testSkill(context.workspace, input.name, { ...options, timeoutSeconds: input.timeout }),
  );
  const data = { ...test, ...run, sandbox: false, dryRun: context.dryRun };
  if (!run)
    return { data, text: [`Would run this ${test.language} code, in no sandbox:`, test.code] };
  return {
    data,
    text: [
      ...(run.output === "" ? [] : [run.output.trimEnd()]),
      `${oneLine(test.name)} ${outcomeOf(run)}.`,
    ],
    problems: !run.passed,
  };
}
