import { type EvalPlan, planEvals, runEvals } from "@skillberth/forge";
import { hasErrors } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { confirm } from "../cli/prompts.js";
import { oneLine, plural, table } from "../cli/terminal.js";
import { interruptible } from "../cli/testing.js";
import { type Evaluated, settingOf, summaryOf } from "../eval-formats/figures.js";
import { toPage } from "../eval-formats/outline.js";
import { toSuite } from "../eval-formats/suite.js";
import { reportLines } from "../eval-formats/text.js";
import { deliver, destinationOf, type ReportInput } from "../formats/deliver.js";
import { toHtml } from "../formats/html.js";
import { toJunit } from "../formats/junit.js";

const FORMATS = {
  junit: (found: Evaluated) => toJunit(toSuite(found)),
  html: (found: Evaluated) => toHtml(toPage(found)),
};

interface Input extends ReportInput<keyof typeof FORMATS> {
  name: string;
  agent?: string;
  model?: string;
  case?: string[];
  file?: string;
  repeats: number;
  baseline: boolean;
  jobs: number;
  timeout: number;
  fresh?: boolean;
  draft?: boolean;
  agentArgs: string[];
}

const NO_SANDBOX =
  "Each is billed to your own account. This is no sandbox: the agent runs commands unasked, with your rights.";

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const destination = destinationOf(input, FORMATS, context);
  const plan = await planEvals(workspace, {
    ...input,
    cases: input.case,
    timeoutSeconds: input.timeout,
    dryRun,
  });
  const { obstacle, counts } = plan;
  const folder = context.display(plan.skill.dir);
  context.note(plan.diagnostics.flatMap((one) => diagnosticLines(one, folder)).join("\n"));
  for (const warning of plan.warnings) context.warn(warning);

  const data = { ...describe(plan), dryRun };
  // Cases can be looked over on a machine that has no agent.
  if (dryRun && !hasErrors(plan.diagnostics)) return preview(plan, data, context);
  if (obstacle) return { data, text: "", error: obstacle };

  const starts = counts.runs + counts.gradings;
  context.note(
    starts > 0
      ? `${forecast(plan, "Making")}\n${NO_SANDBOX}`
      : "Every run is kept from earlier; --fresh makes them again.",
  );
  if (starts > 0 && context.interactive && !(await confirm(context, "Start?"))) {
    return { data, text: "Nothing was run.", problems: true };
  }

  const progress = context.progress("Evaluating", starts);
  const report = await interruptible(async (signal) => {
    const onProgress = ({ case: { id } }: EvalPlan["runs"][number]): void => progress.step(id);
    const report = await runEvals(workspace, plan, { jobs: input.jobs, signal, onProgress });
    if (signal.aborted)
      context.note(
        "Interrupted. Finished runs are kept: the same command, without --fresh, goes on from there.",
      );
    return report;
  });
  const found = { plan, report };
  const { error, ...results } = report;
  return deliver(
    found,
    {
      data: { ...data, ...results },
      text: () => reportLines(found),
      summary: summaryOf(report),
      problems: report.status !== "passed",
      error: report.status === "incomplete" && error ? error : undefined,
    },
    destination,
    context,
  );
}

function describe({
  skill,
  file,
  agent,
  model,
  repeats,
  counts,
  diagnostics,
  warnings,
}: EvalPlan): object {
  const { name, version, trust, tree } = skill;
  return {
    ...{ name, version, digest: tree.digest, trust, evals: file, agent: agent.id, model },
    ...{ repeats, planned: counts, diagnostics, warnings },
  };
}

function forecast(plan: EvalPlan, verb: string): string {
  const { runs, gradings, kept } = plan.counts;
  const work = `${plural(runs, "run")}${gradings > 0 ? ` and ${plural(gradings, "grading")}` : ""}`;
  const shape = `${plural(plan.cases.length, "case")}, ${plural(plan.repeats, "time")} each`;
  const earlier = kept > 0 ? `; ${plural(kept, "run")} kept from earlier` : "";
  return oneLine(`${verb} ${work} in ${settingOf(plan)}: ${shape}${earlier}.`);
}

function preview(plan: EvalPlan, data: object, context: Context): Outcome {
  const { obstacle } = plan;
  if (obstacle) context.warn(`${obstacle.message} ${obstacle.hint}`);
  const cases = plan.cases.map(({ id, prompt, inputs, assertions }) => ({
    id,
    prompt,
    inputs,
    assertions,
  }));
  const rows = cases.map(({ id, prompt, assertions }) => [
    oneLine(id),
    plural(assertions.length, "assertion"),
    oneLine(prompt, 70),
  ]);
  return {
    data: { ...data, cases, obstacle },
    text: [...table(rows), forecast(plan, "Would make")],
  };
}
