import type { SkillberthError } from "@skillberth/schema";
import { type Case, isAboutSkill } from "./case.js";
import { awaitsGrading } from "./grade.js";
import type { EvalPlan, PlannedRun } from "./plan.js";
import type { StoredRun } from "./store.js";

/** `incomplete`: a run or a grading is missing, and those that there are have not failed. */
export type Status = "passed" | "failed" | "incomplete";

export interface Outcome {
  planned: PlannedRun;
  run: StoredRun | null;
  error: SkillberthError | null;
}

export interface Spread {
  mean: number;
  /** The sample's standard deviation. Null for a single value. */
  deviation: number | null;
  min: number;
  max: number;
}

/** Each value is one round: the mean over its cases. So the spread is that between repeats. */
export interface Measures {
  /** The share of assertions that held, without those that only the skill can meet. */
  score: Spread | null;
  seconds: Spread | null;
  tokens: Spread | null;
}

export interface Arms<T> {
  withSkill: T;
  /** Null where nothing was run without it. */
  withoutSkill: T | null;
}

export interface Tally {
  held: number;
  of: number;
}

export interface AssertionReport extends Arms<Tally> {
  text: string;
  /** The agent's verdict is a model's opinion. */
  judgedBy: "code" | "agent";
  /** From the first run with the skill in which it did not hold. */
  failure: string | null;
}

export interface RunReport {
  withSkill: boolean;
  repeat: number;
  /** Null while it is not made or not graded. */
  passed: boolean | null;
  /** Whether it was made by an earlier command. */
  kept: boolean;
  /** Holds run.json, and in outputs/ what the agent wrote. */
  folder: string;
  result: StoredRun | null;
  error: SkillberthError | null;
}

export interface CaseReport extends Arms<Measures> {
  id: string;
  prompt: string;
  status: Status;
  /** Of the runs with the skill: those in which every assertion held, and those that loaded it. */
  passed: Tally;
  triggered: Tally;
  assertions: AssertionReport[];
  runs: RunReport[];
}

export interface EvalReport extends Arms<Measures> {
  status: Status;
  cases: CaseReport[];
  /** The first failure of the agent. */
  error: SkillberthError | null;
  /** Whether the outcome is in the ledger, where `publish` and `forge commit` look for a pass. */
  recorded: boolean;
}

interface Finished extends PlannedRun {
  run: StoredRun;
}

export function summarise(
  { cases, repeats }: EvalPlan,
  outcomes: readonly Outcome[],
): Omit<EvalReport, "recorded"> {
  const reports = cases.map((one) =>
    reportOn(
      one,
      repeats,
      outcomes.filter(({ planned }) => planned.case === one),
    ),
  );
  const status = (["failed", "incomplete"] as const).find((bad) =>
    reports.some((one) => one.status === bad),
  );
  // Like is compared with like: only runs that have a twin in the other arm.
  const finished = finishedAmong(outcomes);
  const paired = finished.filter((one) =>
    finished.some(
      (other) => other !== one && other.case === one.case && other.repeat === one.repeat,
    ),
  );
  return {
    status: status ?? "passed",
    ...byArm(paired.length > 0 ? paired : finished, measuresOf),
    cases: reports,
    error: outcomes.find(({ error }) => error)?.error ?? null,
  };
}

/** A case passes when more than half of its runs with the skill do. */
function reportOn(one: Case, repeats: number, outcomes: readonly Outcome[]): CaseReport {
  const finished = finishedAmong(outcomes);
  const withSkill = finished.filter((it) => it.withSkill).map(({ run }) => run);
  const passed = tally(withSkill.map(passes));
  const hasFailed = (passed.of - passed.held) * 2 >= repeats;
  const assertions = one.assertions.map((assertion, index): AssertionReport => {
    const judged = finished.filter(({ run }) => run.verdicts[index]);
    const failure = withSkill.map(({ verdicts }) => verdicts[index]).find((it) => !it?.held);
    return {
      text: assertion.text,
      judgedBy: assertion.kind === "prose" ? "agent" : "code",
      ...byArm(judged, (runs) => tally(runs.map(({ run }) => run.verdicts[index]?.held === true))),
      failure: failure?.evidence ?? null,
    };
  });
  return {
    id: one.id,
    prompt: one.prompt,
    status: hasFailed ? "failed" : finished.length < outcomes.length ? "incomplete" : "passed",
    passed,
    triggered: tally(withSkill.map(({ triggered }) => triggered)),
    ...byArm(finished, measuresOf),
    assertions,
    runs: outcomes.map(({ planned: { withSkill, repeat, kept, folder }, run, error }) => ({
      ...{ withSkill, repeat, passed: run && !awaitsGrading(one, run) ? passes(run) : null },
      ...{ kept: kept !== null, folder, result: run, error },
    })),
  };
}

function finishedAmong(outcomes: readonly Outcome[]): Finished[] {
  return outcomes.flatMap(({ planned, run }) =>
    run && !awaitsGrading(planned.case, run) ? { ...planned, run } : [],
  );
}

const passes = ({ verdicts }: StoredRun): boolean => verdicts.every((it) => it?.held !== false);

function tally(values: readonly boolean[]): Tally {
  return { held: values.filter(Boolean).length, of: values.length };
}

function byArm<T>(runs: readonly Finished[], sum: (runs: Finished[]) => T): Arms<T> {
  const without = runs.filter(({ withSkill }) => !withSkill);
  return {
    withSkill: sum(runs.filter(({ withSkill }) => withSkill)),
    withoutSkill: without.length > 0 ? sum(without) : null,
  };
}

function measuresOf(runs: readonly Finished[]): Measures {
  const rounds = [...new Set(runs.map(({ repeat }) => repeat))].map((round) =>
    runs.filter(({ repeat }) => repeat === round),
  );
  const overRounds = (value: (run: Finished) => number | null): Spread | null =>
    spreadOf(rounds.map((round) => spreadOf(round.map(value))?.mean ?? null));
  return {
    score: overRounds(scoreOf),
    seconds: overRounds(({ run }) => run.seconds),
    tokens: overRounds(({ run }) => run.tokens),
  };
}

function scoreOf({ case: { assertions }, run }: Finished): number | null {
  const { held, of } = tally(
    assertions.flatMap((one, index) =>
      isAboutSkill(one) ? [] : run.verdicts[index]?.held === true,
    ),
  );
  return of > 0 ? held / of : null;
}

function spreadOf(given: readonly (number | null)[]): Spread | null {
  const values = given.filter((value) => value !== null);
  if (values.length === 0) return null;
  const sum = (terms: number[]): number => terms.reduce((total, term) => total + term);
  const mean = sum(values) / values.length;
  const squares = sum(values.map((value) => (value - mean) ** 2));
  const deviation = values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : null;
  return { mean, deviation, min: Math.min(...values), max: Math.max(...values) };
}
