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
  approve: () => "“Approve” on its review page",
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
]);

export function wordStep(step: NextStep): string {
  const { action, subject, options } = step;
  const isAsked = Object.entries(options).every(([name, value]) => !value || ASKED.has(name));
  const control = CONTROLS[action]?.(typeof subject === "string" ? `${subject}'s` : "its");
  const approval = CONTROLS.approve?.("its");

  if (action === "repeat") {
    if (isAsked && options.approve) return `a review from ${approval}`;
    return `\`${commandLine(step)}\` (only in a terminal)`;
  }
  if (!control || !isAsked) return `\`${commandLine(step)}\` (in a terminal)`;
  return options.approve ? `${approval} and then ${control}` : control;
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
