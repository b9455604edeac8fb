// An eval in two steps. The plan says which runs are to be made, and starts and writes nothing.
// `runEvals` makes them, grades them and sums them up.
import { join, posix } from "node:path";
import { digestOf, isWithin } from "@skillberth/bundle";
import { findHarness, skillsCalled } from "@skillberth/discover";
import {
  advise,
  blank,
  closestMatch,
  type Diagnostic,
  hasErrors,
  next,
  type SkillberthError,
  unsafe,
  usage,
} from "@skillberth/schema";
import { openWorkspace, type Workspace } from "@skillberth/workspace";
import { notMet } from "../failures.js";
import type { Permitted } from "../testing/permit.js";
import { type HeadlessAgent, modelArgs } from "./agents/agent.js";
import { AGENTS, chooseAgent, programOf } from "./agents/index.js";
import type { Given } from "./attempt.js";
import { type Case, EVALS_FOLDER, isAboutSkill } from "./case.js";
import { awaitsGrading } from "./grade.js";
import { EVALS_FILE, readEvals, type Suite } from "./read/suite.js";
import { readRun, runFolder, type StoredRun } from "./store.js";

export interface EvalRequest {
  name: string;
  /** The parked draft of that name, in place of the skill. */
  draft?: boolean;
  /** Default: the first whose program is installed. */
  agent?: string;
  /** Default: the agent's own choice. */
  model?: string;
  /** Further arguments for the agent's program. */
  agentArgs?: readonly string[];
  /** Another file of cases, by its path in the skill. */
  file?: string;
  /** Ids. Default: all. */
  cases?: readonly string[];
  /** Default 3. */
  repeats?: number;
  /** Whether to run without the skill as well. Default true. */
  baseline?: boolean;
  /** For each start of the agent. Default 600. */
  timeoutSeconds?: number;
  /** Use no run that was kept. */
  fresh?: boolean;
  dryRun?: boolean;
}

export interface PlannedRun {
  case: Case;
  withSkill: boolean;
  /** Counted from 1. */
  repeat: number;
  folder: string;
  kept: StoredRun | null;
}

export interface EvalPlan {
  skill: Permitted;
  given: Given;
  file: string;
  cases: Case[];
  /** Whether these are all the cases of evals/evals.json, so that the outcome can be recorded. */
  isWhole: boolean;
  agent: HeadlessAgent;
  program: string | null;
  model: string | null;
  args: string[];
  repeats: number;
  timeoutSeconds: number;
  runs: PlannedRun[];
  /** How often the agent is yet to be started, and how many runs need no repeating. */
  counts: { runs: number; gradings: number; kept: number };
  diagnostics: Diagnostic[];
  warnings: string[];
  /** Why it cannot be run. */
  obstacle: SkillberthError | null;
}

const MAX_REPEATS = 100;

/** Throws unless the skill is gold or trusted. */
export async function planEvals(workspace: Workspace, request: EvalRequest): Promise<EvalPlan> {
  const { repeats = 3, timeoutSeconds = 600, baseline = true, model = null } = request;
  if (!(repeats >= 1 && repeats <= MAX_REPEATS)) {
    throw usage("usage", `A case cannot be run ${repeats} times.`, `Give 1 to ${MAX_REPEATS}.`);
  }
  if (!(timeoutSeconds > 0))
    throw usage("usage", "A run needs a time limit.", "Give one second or more.");
  const agent = chooseAgent(workspace, request.agent);
  const args = [...modelArgs(model), ...(request.agentArgs ?? [])];

  const permit = request.draft
    ? (await import("./draft.js")).permitDraft
    : (await import("../testing/permit.js")).permitTest;
  const skill = await permit(workspace, request.name, request.dryRun);
  const file = posix.normalize((request.file ?? EVALS_FILE).replaceAll("\\", "/"));
  // From the folder, since an author may keep the evals out of the export.
  const suite = readEvals(skill.source, skill.name, file);
  const fault = faultIn(suite, skill);
  const cases = fault ? [] : select(suite.cases, request.cases ?? []);
  const files = skill.tree.files.filter(
    ({ path }) => !isWithin(EVALS_FOLDER, path) && path !== file,
  );

  const warnings: string[] = [];
  const digest = digestOf(files);
  const planRun = (one: Case, withSkill: boolean, repeat: number): PlannedRun => {
    const task = { ...one, id: null, files: digestOf(one.files) };
    const folder = runFolder(workspace, [agent.id, args, task, withSkill && digest, repeat]);
    const kept = request.fresh ? null : readRun(workspace, folder, warnings);
    const hasMoreTime = kept?.timedOut && kept.seconds < timeoutSeconds;
    return { case: one, withSkill, repeat, folder, kept: hasMoreTime ? null : kept };
  };
  // Round by round, so that an interrupted eval has seen every case, and both arms the same hour.
  const runs = Array.from({ length: repeats }).flatMap((_, index) =>
    cases.flatMap((one) => {
      const canCompare = baseline && !one.assertions.every(isAboutSkill);
      return (canCompare ? [true, false] : [true]).map((arm) => planRun(one, arm, index + 1));
    }),
  );

  const program = programOf(agent, workspace);
  const counts = countsOf(runs);
  const isIdle = counts.runs + counts.gradings === 0;
  const unready = program ? namesakeOf(skill.name, agent, workspace) : notInstalled(agent);
  return {
    ...{ skill, given: { name: skill.name, files }, file, cases },
    isWhole: file === EVALS_FILE && cases.length === suite.cases.length,
    ...{ agent, program, model, args, repeats, timeoutSeconds, runs, counts, warnings },
    diagnostics: suite.diagnostics,
    obstacle: fault ?? (isIdle ? null : unready),
  };
}

function countsOf(runs: readonly PlannedRun[]): EvalPlan["counts"] {
  const kept = runs.filter((run) => run.kept).length;
  const gradings = runs.filter((run) =>
    run.kept
      ? awaitsGrading(run.case, run.kept)
      : run.case.assertions.some(({ kind }) => kind === "prose"),
  );
  return { runs: runs.length - kept, gradings: gradings.length, kept };
}

/** To run only the cases that can be read would pass a skill on part of its evals. */
function faultIn({ file, diagnostics }: Suite, { name, dir }: Permitted): SkillberthError | null {
  if (!hasErrors(diagnostics)) return null;
  const { code, message, remedy } = diagnostics.find(
    ({ severity }) => severity === "error",
  ) as Diagnostic;
  return notMet(
    code,
    `The evals of ${name} cannot be run. ${message}`,
    `${remedy} The file is ${join(dir, file)}.`,
  );
}

function select(cases: Case[], wanted: readonly string[]): Case[] {
  const ids = cases.map(({ id }) => id);
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown === undefined)
    return cases.filter(({ id }) => wanted.length === 0 || wanted.includes(id));
  const near = closestMatch(unknown, ids);
  throw usage(
    "eval-case-unknown",
    `There is no case ${unknown}.`,
    near ? `Did you mean ${near}?` : `The cases are: ${ids.join(", ")}.`,
  );
}

function notInstalled({ program }: HeadlessAgent): SkillberthError {
  const ids = AGENTS.map(({ id }) => id).join(", ");
  return unsafe(
    "agent-missing",
    `Evals are run by your own agent, and ${program} is not on the PATH.`,
    advise`Install it and sign in, or choose among ${ids} with ${next("repeat", { agent: blank("agent") })}.`,
  );
}

/** The agent keeps its home folder, for its sign-in, and so also the skills that lie there. */
function namesakeOf(
  name: string,
  { id }: HeadlessAgent,
  workspace: Workspace,
): SkillberthError | null {
  const atHome = openWorkspace({ ...workspace, cwd: workspace.home });
  const [namesake] = skillsCalled(findHarness(id), atHome, name).skills;
  if (!namesake) return null;
  const disable = next("disable", { subject: name, scope: "user" });
  return unsafe(
    "eval-namesake",
    `${id} finds ${namesake.dir} in every project, so no run would be without ${name}, and one with it could get that copy.`,
    namesake.plugin
      ? `Turn the plugin ${namesake.plugin} off meanwhile.`
      : advise`Move it away meanwhile, or use ${disable} if it was installed.`,
  );
}
