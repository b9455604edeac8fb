// The packages' words in the board's terms: each step is named as the button that comes with it.
import {
  commandLine,
  type Diagnostic as Found,
  type Hint,
  hintOf,
  type NextStep,
  onStepWorded,
  SkillberthError,
  sentence,
  wordHint,
} from "@skillberth/schema";
import type { Diagnostic, Problem, Remark } from "../wire.js";
import { type About, buttonFor } from "./buttons.js";
import { STEPS } from "./questions.js";

/** By their words. Only a command that a package has advised becomes a button, never one that a skill spells. */
const advised = new Map<string, NextStep>();

/** Until `stop` is called, the steps within warnings are known for what they are. */
export function listenForSteps(): () => void {
  return onStepWorded((words, step) => advised.set(words, step));
}

export function remarkOf(hint: Hint, about: About = {}): Remark {
  const steps = new Map<string, Remark["steps"][number]>();
  const parts =
    typeof hint === "string" ? hint.split(/(`[^`]+`)/).map((it) => advised.get(it) ?? it) : hint;
  const text = wordHint(parts, (step) => {
    const button = buttonFor(step, about);
    if (!button) return `\`${commandLine(step)}\``;
    // A second step on one page is named as that page names it.
    const key = "href" in button ? button.href : button.label;
    if (!steps.has(key)) steps.set(key, button);
    return `“${button.label}”`;
  });
  return { text, steps: [...steps.values()] };
}

/** An error with more for the page to show than its words. */
export class DetailedError extends SkillberthError {
  constructor(
    { kind, code, message, hint }: SkillberthError,
    readonly details: Pick<Problem, "disputes">,
  ) {
    super({ kind, code, message, hint });
  }
}

/** A terminal has the network unless it is told otherwise. For the board it is the other way round. */
const NEEDS_NETWORK = {
  text: "“Fetch” asks the network for it.",
  steps: [STEPS.fetch()],
};

export function problemOf(error: SkillberthError, about: About = {}): Problem {
  const isUncached = error.code === "policy-unavailable" && error.advice !== undefined;
  const fact = remarkOf(error.message, about);
  const way =
    error.code === "offline" || isUncached ? NEEDS_NETWORK : remarkOf(hintOf(error), about);
  return {
    code: error.code,
    message: fact.text,
    hint: way.text,
    steps: [...fact.steps, ...way.steps],
    ...(error instanceof DetailedError && error.details),
  };
}

/** A fault that the board works around, as one line. */
export function remarkOn(error: SkillberthError, about?: About): Remark {
  const { message, hint, steps = [] } = problemOf(error, about);
  return { text: `${sentence(message)} ${hint}`, steps };
}

/** Only an own skill can be mended here. For any other, the first clause says what its author can do. */
export function diagnosticsOf(found: readonly Found[], own: string | null): Diagnostic[] {
  return found.map((diagnostic) => {
    const { advice, ...rest } = diagnostic;
    const { text, steps } = remarkOf(hintOf(diagnostic), { skill: own ?? undefined });
    if (own !== null || steps.length === 0) return { ...rest, remedy: text, steps };
    const [clause = ""] = text.split(/[;.] ?[^;.]*“|^“/);
    return { ...rest, remedy: clause && `${clause}.`, steps: [] };
  });
}
