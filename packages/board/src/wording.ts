// The packages' next steps in the board's terms: what to press, and only failing that what to type.
import {
  commandLine,
  type Hint,
  hintOf,
  type NextAction,
  type NextStep,
  reworded,
  type SkillberthError,
  type StepOptions,
  wordHint,
} from "@skillberth/schema";
import type { Diagnostic, Problem } from "./wire.js";

/** `on` is the step's subject as an owner: "pdf's", or "its". */
type Control = (on: string) => string;

const APPROVE = "“Approve” on its review page";

/** Where the board does each action that it can. Labels are quoted as the pages show them. */
export const CONTROLS: Partial<Record<NextAction, Control>> = {
  list: () => "the “Library” page",
  search: () => "the search on the “Library” page",
  create: () => "“New skill” on the “Library” page",
  show: (on) => `${on} page`,
  export: (on) => `“Export” on ${on} page`,
  version: (on) => `“Check” on ${on} page`,
  retire: (on) => `“Archive” on ${on} page`,
  "list-archive": () => "the “Archive” page",
  unarchive: () => "“Restore” on the “Archive” page",
  vet: () => "“Read and vet” on the “Review” page",
  install: () => "“Install” on the “Review” page",
  update: () => "“Update” on the “Review” page",
  approve: () => APPROVE,
  block: () => "“Block” on its review page",
  rollback: (on) => `“Roll back” on ${on} review page`,
  "list-backups": (on) => `“Roll back” on ${on} review page`,
};

/** What the board's forms ask for. A step with any other option is beyond them. */
const ASKED: ReadonlySet<string> = new Set<keyof StepOptions>([
  "scope",
  "skill",
  "agent",
  "approve",
  "digest",
  "accept",
  "reason",
  "prefer",
]);

export function wordStep(step: NextStep): string {
  const { action, subject, options } = step;
  const isAsked = Object.entries(options).every(([name, value]) => !value || ASKED.has(name));
  const owner = typeof subject === "string" ? `${subject}'s` : "its";
  const control = action === "repeat" ? fieldFor(options) : CONTROLS[action]?.(owner);

  if (!control || !isAsked) return `\`${commandLine(step)}\` (in a terminal)`;
  return options.approve && action !== "repeat" ? `${APPROVE} and then ${control}` : control;
}

/** What stands for a flag in the dialog that has just failed. */
function fieldFor({ approve, prefer, agent, reason }: StepOptions): string | null {
  if (approve) return `a review from ${APPROVE}`;
  if (prefer) return prefer === "local" ? "“Keep my lines”" : "“Take the incoming lines”";
  if (agent) return "the list of agents";
  return reason ? "the “Reason” field" : null;
}

export function inBoardWords(hint: Hint): string {
  return wordHint(hint, wordStep);
}

export function problemOf(error: SkillberthError): Problem {
  return { ...error.toJSON(), hint: inBoardWords(hintOf(error)) };
}

export function withBoardRemedies(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map((diagnostic) => reworded(diagnostic, wordStep));
}
