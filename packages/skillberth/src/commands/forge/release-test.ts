import type { SkillTree } from "@skillberth/bundle";
import { testTree } from "@skillberth/forge";
import { SkillberthError } from "@skillberth/schema";
import type { Context } from "../../cli/command.js";
import { oneLine } from "../../cli/terminal.js";
import { outcomeOf, supervised } from "../../cli/testing.js";

/** What `--test` asks of the bytes about to be released. */
export async function testRelease(
  { name, tree }: { name: string; tree: SkillTree },
  timeoutSeconds: number | undefined,
  context: Context,
): Promise<void> {
  const { run } = await supervised(context, (options) =>
    testTree(context.workspace, name, tree, { ...options, timeoutSeconds }),
  );
  if (!run) return context.warn(`A dry run does not run the test of ${oneLine(name)}.`);
  context.note(
    `${run.passed ? "" : run.output.replace(/(?<=[^\n])$/, "\n")}${oneLine(name)} ${outcomeOf(run)}.`,
  );
  if (run.passed) return;
  const hint = `Mend it until \`skillberth test ${name}\` passes.`;
  throw new SkillberthError({
    kind: "problems",
    code: "test-failed",
    message: `${name} ${outcomeOf(run)}.`,
    hint,
  });
}
