import type { SkillTree } from "@skillberth/bundle";
import { checkForged, testTree } from "@skillberth/forge";
import { SkillberthError } from "@skillberth/schema";
import type { Context } from "../../cli/command.js";
import { oneLine } from "../../cli/terminal.js";
import { outcomeOf, supervised } from "../../cli/testing.js";

/** What `publish --profile forge` and `publish --test` ask of the bytes about to be released. */
export async function checkRelease(
  { name, tree }: { name: string; tree: SkillTree },
  wanted: { forged: boolean; test?: boolean; timeout?: number },
  context: Context,
): Promise<void> {
  const fault = wanted.forged && checkForged(tree).find(({ severity }) => severity === "error");
  if (fault) {
    const message = `${name} fails the forge profile: ${fault.message}`;
    throw new SkillberthError({
      kind: "problems",
      code: "validation-failed",
      message,
      hint: fault.remedy,
    });
  }
  if (!wanted.test) return;

  const { run } = await supervised(context, (options) =>
    testTree(context.workspace, name, tree, { ...options, timeoutSeconds: wanted.timeout }),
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
