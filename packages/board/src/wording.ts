// The packages' next steps in the board's terms: what to press, and only failing that what to type.
import {
  commandLine,
  type Hint,
  hintOf,
  type NextAction,
  type NextStep,
  reworded,
  SkillberthError,
  type StepOptions,
  wordHint,
} from "@skillberth/schema";
import { buttonFor } from "./steps.js";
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
  undelete: () => "“Restore” on the “Archive” page",
  vet: () => "“Read and vet” on the “Review” page",
  install: () => "“Install” on the “Review” page",
  update: () => "“Update” on the “Review” page",
  approve: () => APPROVE,
  block: () => "“Block” on its review page",
  rollback: (on) => `“Roll back” on ${on} review page`,
  review: () => "the “Review” page",
  remove: (on) => `“Remove” on ${on} page`,
  import: (on) => `“Adopt” on ${on} page`,
  unblock: () => "“Unblock” on the “Decisions” page",
  "trust-list": () => "the “Decisions” page",
  "trust-revoke": () => "“Revoke” on the “Decisions” page",
  "list-quarantine": () => "the “Archive” page",
  unquarantine: () => "“Put back” on the “Archive” page",
  "guard-install": () => "“Turn on” on the “Agents” page",
  "guard-status": () => "the “Agents” page",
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
  const owner = typeof subject === "string" ? `${subject}'s` : "its";
  const control = action === "repeat" ? fieldFor(options) : CONTROLS[action]?.(owner);

  if (!control || !isAsked) return `\`${commandLine(step)}\` (in a terminal)`;
  return options.approve && action !== "repeat" ? `${APPROVE} and then ${control}` : control;
}

/** What stands for a flag in the dialog that has just failed. */
function fieldFor({ approve, agent, reason }: StepOptions): string | null {
  if (approve) return `a review from ${APPROVE}`;
  if (agent) return "the list of agents";
  return reason ? "the “Reason” field" : null;
}

export function inBoardWords(hint: Hint): string {
  return wordHint(hint, wordStep);
}

/** An error with more for the page to show than its words. */
export class DetailedError extends SkillberthError {
  constructor(
    { kind, code, message, hint }: SkillberthError,
    readonly details: Pick<Problem, "steps" | "disputes">,
  ) {
    super({ kind, code, message, hint });
  }
}

/** Its hint names the buttons that come with it. */
export function problemOf(error: SkillberthError): Problem {
  const hint = hintOf(error);
  const advised = typeof hint === "string" ? [] : hint.filter((part) => typeof part !== "string");
  const buttons = advised.flatMap((step) => buttonFor(step) ?? []);
  // Beside a way to try again, other steps only say what would be possible afterwards.
  const retries = buttons.filter((button) => "repeat" in button);
  const steps = retries.length > 0 ? buttons.filter((button) => !("ask" in button)) : buttons;
  const word = (step: NextStep): string => {
    const button = buttonFor(step);
    return button ? `“${button.label}”` : wordStep(step);
  };
  return {
    code: error.code,
    message: error.message,
    hint: wordHint(hint, word),
    steps: [...new Map(steps.map((step) => [step.label, step])).values()],
    ...(error instanceof DetailedError && error.details),
  };
}

export function withBoardRemedies(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map((diagnostic) => reworded(diagnostic, wordStep));
}
