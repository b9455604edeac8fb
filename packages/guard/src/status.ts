import { execFile } from "node:child_process";
import { delimiter } from "node:path";
import { advise, expected, next, remedied } from "@skillberth/schema";
import { openAccount } from "@skillberth/standing";
import type { Scope, Workspace } from "@skillberth/workspace";
import type { Adapter } from "./adapters/adapter.js";
import { ADAPTERS, adaptersOf } from "./adapters/index.js";
import { PROBE } from "./hook/answer.js";
import { hookLine, type Mode } from "./hook/line.js";
import { type Installed, installedFor, type Problem } from "./installed.js";
import { type GuardEvent, logFiles, readLog } from "./log.js";
import { type GuardOptions, guardedInUse } from "./plan.js";
import { type RefusedSkill, refusedSkills } from "./refused.js";

export interface HookStatus {
  agent: string;
  installed: boolean;
  scope: Scope["kind"] | "managed" | null;
  file: string | null;
  mode: Mode | null;
  /** Its command line was run and answered, and nothing that is known keeps the agent from it. */
  wouldRun: boolean;
  problems: { reason: string; remedy: string }[];
  /** What it does not cover even so. */
  caveat: string | null;
}

/** How often one agent was refused one skill, or warned of it, in the last 30 days. */
export interface Tally extends Pick<GuardEvent, "outcome" | "agent" | "name" | "path"> {
  times: number;
  last: string;
}

export interface GuardStatus {
  /** Whether there is a hook, and each agent that has one or was asked about would run one. */
  passed: boolean;
  hooks: HookStatus[];
  refused: RefusedSkill[];
  recorded: Tally[];
  /** A policy or lock that cannot be read, which makes the guard refuse every skill. */
  fault: string | null;
}

export interface StatusOptions extends GuardOptions {
  /** False leaves `refused` empty, which takes a reading of every skill. */
  judge?: boolean;
}

export async function guardStatus(
  workspace: Workspace,
  { agents = [], global, dryRun, judge = true }: StatusOptions = {},
): Promise<GuardStatus> {
  const asked = agents.length > 0 ? adaptersOf(agents) : null;
  const fault = await faultIn(workspace);
  const inUse = fault ? [] : guardedInUse(workspace);
  const hooks: HookStatus[] = [];
  for (const adapter of asked ?? ADAPTERS) {
    const found = installedFor(adapter, workspace).filter(
      ({ scope }) => !global || scope?.kind !== "project",
    );
    for (const one of found) hooks.push(await statusOf(adapter, one, workspace));
    if (found.length === 0 && (asked || inUse.includes(adapter)))
      hooks.push(absent(adapter, global));
  }

  const counted = hooks.filter(({ installed }) => installed || asked);
  const isGuarded = ({ agent }: HookStatus): boolean =>
    hooks.some((other) => other.agent === agent && other.wouldRun);
  const adapters = adaptersOf(hooks.map(({ agent }) => agent));
  return {
    passed: !fault && counted.length > 0 && counted.every(isGuarded),
    hooks,
    refused: fault || !judge ? [] : await refusedSkills(workspace, adapters, dryRun),
    recorded: tallies(workspace),
    fault,
  };
}

/** What the user should know of a scope's hooks: the approvals that they await, and what they miss. */
export async function noticesOn(
  workspace: Workspace,
  scope: Scope,
  agents: readonly string[],
): Promise<string[]> {
  const notices: string[] = [];
  for (const { unapproved, projectCaveat } of adaptersOf(agents)) {
    const obstacles = (await unapproved?.(workspace, scope)) ?? [];
    notices.push(...obstacles.map(({ reason, remedy }) => `${reason} ${remedy}`));
    if (projectCaveat && scope.kind === "project") notices.push(projectCaveat);
  }
  return notices;
}

async function statusOf(
  adapter: Adapter,
  { scope, file, mode, problems: inSettings }: Installed,
  workspace: Workspace,
): Promise<HookStatus> {
  const problems = [
    ...inSettings,
    // Only a line that we would write is run: a repository can put anything in its settings.
    ...(mode ? await probe(adapter, scope, mode, workspace) : []),
    ...((scope && (await adapter.unapproved?.(workspace, scope))) ?? []),
  ];
  return {
    ...{ agent: adapter.id, installed: true, scope: scope?.kind ?? "managed", file, mode },
    wouldRun: problems.length === 0,
    problems: problems.map(worded),
    caveat: (scope?.kind === "project" && adapter.projectCaveat) || null,
  };
}

function absent({ id }: Adapter, global = false): HookStatus {
  const step = next("guard-install", { agent: id, scope: global ? "user" : "project" });
  const problem = { reason: "It uses any skill in its folders.", remedy: advise`Use ${step}.` };
  return {
    ...{ agent: id, installed: false, scope: null, file: null, mode: null, wouldRun: false },
    problems: [worded(problem)],
    caveat: null,
  };
}

function worded({ reason, remedy }: Problem): HookStatus["problems"][number] {
  return { reason, ...remedied(remedy) };
}

/** Runs the hook's command line as the agent would, asking for a skill that is always refused. */
function probe(
  adapter: Adapter,
  scope: Scope | null,
  mode: Mode,
  { cwd, env }: Workspace,
): Promise<Problem[]> {
  const { gate, input } = adapter.probe(PROBE);
  const prefers = scope?.kind === "project" ? "project" : "path";
  const line = hookLine(adapter, gate, { mode, prefers });
  // npx and npm scripts put folders on PATH that the agent will not have.
  const PATH = env.PATH?.split(delimiter)
    .filter((folder) => !env.npm_command || !/node_modules[/\\]\.bin$/.test(folder))
    .join(delimiter);
  return new Promise((resolve) => {
    const options = { cwd, env: { ...env, PATH } };
    const child = execFile("sh", ["-c", line], options, (error, stdout, stderr) => {
      if (!error && stdout.includes(PROBE)) return resolve([]);
      const cause = stderr.trim().split("\n")[0] || error?.message || "nothing was printed";
      const effect = mode === "warn" ? "nothing is recorded" : "every skill is refused";
      const remedy =
        "Add the skillberth package to the project's devDependencies, or put it on PATH.";
      resolve([
        { reason: `The hook gets no answer from Skillberth, so ${effect}: ${cause}`, remedy },
      ]);
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify({ cwd, ...input }));
  });
}

async function faultIn(workspace: Workspace): Promise<string | null> {
  const fault = await openAccount(workspace, { offline: true, dryRun: true }).then(
    ({ policyFault }) => policyFault,
    expected,
  );
  return fault && `${fault.message} ${fault.hint}`;
}

function tallies(workspace: Workspace): Tally[] {
  const here = workspace.project?.root ?? null;
  const events = logFiles(workspace)
    .flatMap((file) => readLog(file).events)
    .filter(({ outcome, project }) => outcome !== "used" && (project === null || project === here));
  const found = new Map<string, Tally>();
  const seen = new Set<string>();
  for (const { outcome, agent, name, path, time, call } of events) {
    const key = [outcome, agent, path].join("\0");
    if (call !== null && seen.has(key + call)) continue;
    seen.add(key + call);
    const times = (found.get(key)?.times ?? 0) + 1;
    found.set(key, { outcome, agent, name, path, times, last: time });
  }
  return [...found.values()];
}
