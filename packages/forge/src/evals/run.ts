import { expected, usage } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { attempt } from "./attempt.js";
import type { Launch } from "./converse.js";
import { awaitsGrading, grade } from "./grade.js";
import { recordOutcome } from "./pass.js";
import type { EvalPlan, PlannedRun } from "./plan.js";
import { type EvalReport, type Outcome, summarise } from "./report.js";
import { forgetRun, pruneRuns, writeRun } from "./store.js";

export interface EvalOptions {
  /** How many agents may run at once. Default 1. */
  jobs?: number;
  /** Ends the agents and all that they started. What has finished is kept and reported. */
  signal?: AbortSignal;
  /** Called after each start of the agent, for a run or a grading. */
  onProgress?(run: PlannedRun): void;
}

/** So many failures in a row come from the agent's set-up, which no further run will mend. */
const MAX_FAILURES = 3;

/** Carries out a plan. The outcome of a whole eval of an own skill goes in its ledger. */
export async function runEvals(
  workspace: Workspace,
  plan: EvalPlan,
  { jobs = 1, signal, onProgress }: EvalOptions = {},
): Promise<EvalReport> {
  if (plan.obstacle) throw plan.obstacle;
  if (!(jobs >= 1)) throw usage("usage", "At least one agent has to run.", "Give one job or more.");
  const { agent, args, timeoutSeconds } = plan;
  const launch: Launch = {
    agent,
    program: plan.program ?? agent.program,
    args,
    timeoutSeconds,
    signal,
  };
  pruneRuns(workspace, new Set(plan.runs.map(({ folder }) => folder)));
  // Otherwise a fresh eval that is interrupted would resume with the runs that it was to replace.
  for (const { folder, kept } of plan.runs) if (!kept) forgetRun(folder);

  const outcomes = plan.runs.map(
    (planned): Outcome => ({ planned, run: planned.kept, error: null }),
  );
  const complete = async (outcome: Outcome): Promise<void> => {
    const { planned } = outcome;
    if (!outcome.run) {
      const skill = planned.withSkill ? plan.given : null;
      const { run, outputs } = await attempt(workspace, launch, planned.case, skill);
      writeRun(planned.folder, run, outputs);
      outcome.run = run;
      onProgress?.(planned);
    }
    if (!awaitsGrading(planned.case, outcome.run)) return;
    outcome.run = await grade(workspace, launch, planned.case, outcome.run, planned.folder);
    writeRun(planned.folder, outcome.run);
    onProgress?.(planned);
  };

  const waiting = outcomes.filter(({ planned, run }) => !run || awaitsGrading(planned.case, run));
  let failures = 0;
  const work = async (): Promise<void> => {
    while (failures < MAX_FAILURES && !signal?.aborted) {
      const outcome = waiting.shift();
      if (!outcome) return;
      try {
        await complete(outcome);
        failures = 0;
      } catch (error) {
        if (signal?.aborted) return;
        outcome.error = expected(error);
        failures++;
      }
    }
  };
  // Every job is waited for, so that none is left with an agent running.
  const ended = await Promise.allSettled(
    Array.from({ length: Math.min(jobs, waiting.length) }, work),
  );
  for (const job of ended) if (job.status === "rejected") throw job.reason;

  const report = summarise(plan, outcomes);
  return { ...report, recorded: await recordOutcome(workspace, plan, report.status) };
}
