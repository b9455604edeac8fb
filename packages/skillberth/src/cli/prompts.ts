// Questions for a person at a terminal. But for `confirm`, call them only when `context.interactive`.
import { SkillberthError, usage } from "@skillberth/schema";
import type { Context } from "./command.js";
import { type Item, PickList } from "./pick-list.js";
import { clearProgress } from "./progress.js";
import { forTerminal, oneLine } from "./terminal.js";

export interface Choice<Value> {
  value: Value;
  label: string;
}

/** Ctrl+C, Ctrl+D or Escape. It is thrown, so that a conversation ends at whichever step it is in. */
export class Cancelled extends Error {}

const output = process.stderr;

/** Whether to ask what no flag has said. `-y` asks for none of that. */
export function isConversation({ interactive, yes }: Context): boolean {
  return interactive && !yes;
}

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
    throw usage(
      "confirmation-needed",
      `${question} There is no terminal to ask on.`,
      "Add -y to answer yes.",
    );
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
  const labelled = choices.map(({ value, label }) => ({ value, label: inert(label) }));
  const options = labelled as Parameters<typeof selectKey<Key>>[0]["options"];
  for (;;) {
    const key = answered<Key | undefined>(
      await selectKey({ message: inert(question), options, output }),
    );
    if (key) return key;
  }
}

/** A list that typing searches. The answer is never empty. */
export function chooseMany<Value>(
  question: string,
  items: readonly Item<Value>[],
): Promise<Value[]> {
  return pickFrom(question, new PickList(items, true));
}

export async function chooseOne<Value>(
  question: string,
  items: readonly Item<Value>[],
): Promise<Value> {
  return (await pickFrom(question, new PickList(items, false)))[0] as Value;
}

async function pickFrom<Value>(question: string, list: PickList<Value>): Promise<Value[]> {
  const [{ Picker }] = await Promise.all([import("./picker.js"), load()]);
  return answered<Value[] | undefined>(await new Picker(question, list).prompt()) ?? [];
}

function answered<T>(answer: T | symbol): T {
  if (typeof answer === "symbol") throw new Cancelled();
  return answer;
}

async function load(): Promise<typeof import("@clack/prompts")> {
  clearProgress();
  const clack = await import("@clack/prompts");
  // Otherwise Ctrl+D closes the input under a question that goes on waiting.
  clack.updateSettings({ aliases: { "\x04": "cancel" } });
  return clack;
}

function inert(text: string): string {
  return forTerminal(oneLine(text), output);
}
