// Questions for a person at a terminal. But for `confirm`, call them only when `context.interactive`.
import { SkillberthError } from "@skillberth/schema";
import type { Context } from "./command.js";
import { clearProgress } from "./progress.js";
import { forTerminal, oneLine } from "./terminal.js";

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

/** Ctrl+C or Escape. It is thrown, so that a conversation ends at whichever step it is in. */
class Cancelled extends Error {}

const output = process.stderr;

/** Null if the person left the conversation. */
export async function unlessCancelled<T>(conversation: Promise<T>): Promise<T | null> {
  try {
    return await conversation;
  } catch (error) {
    if (error instanceof Cancelled) return null;
    throw error;
  }
}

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

/** For consent that `-y` must not give, as a question on its own: leaving it is a no. */
export async function ask(question: string): Promise<boolean> {
  return (await unlessCancelled(askYesOrNo(question))) ?? false;
}

export async function askYesOrNo(question: string): Promise<boolean> {
  const { confirm } = await load();
  return answered<boolean>(
    await confirm({ message: inert(question), initialValue: false, output }),
  );
}

/** One line, trimmed. `check` throws for an answer that has to be given again. */
export async function askText(
  question: string,
  { initial, check }: { initial?: string; check?(answer: string): unknown } = {},
): Promise<string> {
  const { text } = await load();
  const validate = (answer = ""): string | undefined => {
    try {
      check?.(answer.trim());
      return undefined;
    } catch (error) {
      if (error instanceof SkillberthError) return inert(`${error.message} ${error.hint}`);
      throw error;
    }
  };
  const answer = await text({ message: inert(question), initialValue: initial, validate, output });
  return answered<string | undefined>(answer)?.trim() ?? "";
}

/** Each choice's value is its key. There is no default, so Enter decides nothing. */
export async function chooseKey<Key extends string>(
  question: string,
  choices: readonly Choice<Key>[],
): Promise<Key> {
  const { selectKey } = await load();
  const options = choices.map(shown) as Parameters<typeof selectKey<Key>>[0]["options"];
  for (;;) {
    const key = answered<Key | undefined>(
      await selectKey({ message: inert(question), options, output }),
    );
    if (key) return key;
  }
}

/** A list that typing searches, by label and hint. */
export async function chooseMany<Value>(
  question: string,
  choices: readonly Choice<Value>[],
): Promise<Value[]> {
  const { autocompleteMultiselect } = await load();
  const texts = choices.map(({ label, hint = "" }) => `${label} ${hint}`.toLowerCase());
  const picked = await autocompleteMultiselect({
    message: inert(question),
    options: choices.map((choice, index) => ({ ...shown(choice), value: index })),
    filter: (typed, { value }) => texts[value]?.includes(typed.toLowerCase()) ?? false,
    maxItems: 12,
    output,
  });
  const indexes = new Set(answered<number[]>(picked));
  return choices.filter((_, index) => indexes.has(index)).map(({ value }) => value);
}

function answered<T>(answer: T | symbol): T {
  if (typeof answer === "symbol") throw new Cancelled();
  return answer;
}

function shown<Value>({ value, label, hint }: Choice<Value>): Choice<Value> {
  // The prompt's own frame and brackets take the rest of the row.
  const room = (output.columns || 80) - label.length - 12;
  return {
    value,
    label: inert(label),
    hint: hint && room > 8 ? inert(oneLine(hint, room)) : undefined,
  };
}

function load(): Promise<typeof import("@clack/prompts")> {
  clearProgress();
  return import("@clack/prompts");
}

function inert(text: string): string {
  return forTerminal(oneLine(text), output);
}
