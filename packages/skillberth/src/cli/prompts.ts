import { SkillberthError } from "@skillberth/schema";
import type { Context } from "./command.js";
import { clearProgress } from "./progress.js";
import { forTerminal, oneLine } from "./terminal.js";

/** True with `-y`. Without it and without a terminal this throws: silence is not consent. */
export async function confirm(context: Context, question: string): Promise<boolean> {
  if (context.yes) return true;
  if (!context.interactive) {
    throw new SkillberthError({
      kind: "usage",
      code: "confirmation-needed",
      message: `${question} There is no terminal to ask on.`,
      hint: "Add -y to answer yes.",
    });
  }
  return ask(question);
}

/** For consent that `-y` must not give. Call it only when `context.interactive`. */
export async function ask(question: string): Promise<boolean> {
  const clack = await load();
  const answer = await clack.confirm({
    message: inert(question),
    initialValue: false,
    output: process.stderr,
  });
  return answer === true;
}

/** The chosen values; none when the person cancels. Call it only when `context.interactive`. */
export async function chooseMany(
  question: string,
  choices: readonly { value: string; hint?: string }[],
): Promise<string[]> {
  const clack = await load();
  const options = choices.map(({ value, hint = "" }) => ({
    value,
    label: inert(value),
    hint: inert(oneLine(hint, 60)),
  }));
  const answer = await clack.multiselect({
    message: inert(question),
    options,
    output: process.stderr,
  });
  return clack.isCancel(answer) ? [] : answer;
}

function load(): Promise<typeof import("@clack/prompts")> {
  clearProgress();
  return import("@clack/prompts");
}

function inert(text: string): string {
  return forTerminal(oneLine(text), process.stderr);
}
