import type { SkillTree } from "@skillberth/bundle";
import { checkForged, lackOfPass, testTree } from "@skillberth/forge";
import { SkillberthError } from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";
import type { Context } from "../../cli/command.js";
import { oneLine } from "../../cli/terminal.js";
import { outcomeOf, supervised } from "../../cli/testing.js";

interface Demands {
  forged: boolean;
  test?: boolean;
  timeout?: number;
  /** The scope whose ledger must show a pass of the evals. */
  passedIn: Scope | null;
}

/** What `--profile forge`, `--require-evals` and `--test` ask of the bytes about to be released. */
export async function checkRelease(
  { name, tree }: { name: string; tree: SkillTree },
  wanted: Demands,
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
  const lack = wanted.passedIn && lackOfPass(wanted.passedIn, { name, digest: tree.digest });
  if (lack) throw lack;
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
