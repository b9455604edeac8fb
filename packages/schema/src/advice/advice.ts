import { channel } from "node:diagnostics_channel";
import { commandLine } from "./shell.js";
import type { NextStep } from "./vocabulary.js";

/**
 * Sentences with steps in them, as plain data. A front end puts a noun in each step's place: a
 * command, a button or a tool. So write "use" or "with" before one, never "run".
 */
export type Advice = readonly (string | NextStep)[];

/** What to do next. A plain string holds no step. */
export type Hint = string | Advice;

/** How errors, decisions and issues carry a hint. */
export interface Hinted {
  /** Worded for a terminal. */
  readonly hint: string;
  /** The same as data, where it holds a step. */
  readonly advice?: Advice;
}

type Carrier = Hinted | { readonly remedy: string; readonly advice?: Advice };

/** A template tag, as in advise`Use ${next("unpin", { subject: name })} first.` */
export function advise(
  texts: TemplateStringsArray,
  ...values: (Hint | NextStep | number)[]
): Advice {
  const parts = texts.flatMap((text, index) => [text, values[index] ?? ""].flat());
  return parts.map((part) => (typeof part === "number" ? `${part}` : part)).filter(Boolean);
}

/** Puts each step into words; by default, those of a terminal. */
export function wordHint(hint: Hint, wordStep: (step: NextStep) => string = asCommand): string {
  if (typeof hint === "string") return hint;
  let text = "";
  for (const part of hint) {
    if (typeof part === "string") text += part;
    else text += /(?:^|[.?] )$/.test(text) ? capitalised(wordStep(part)) : wordStep(part);
  }
  return text;
}

/** Only an article: other first words are labels and names, whose case is their own. */
function capitalised(words: string): string {
  return words.replace(
    /^(?:the|its|a)(?= )/,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  );
}

const worded = channel("skillberth:step");

function asCommand(step: NextStep): string {
  const words = `\`${commandLine(step)}\``;
  if (worded.hasSubscribers) worded.publish([words, step]);
  return words;
}

/**
 * Warnings and reasons are plain text. A front end that is no terminal learns here which step each
 * command in them stands for. Returns `stop`.
 */
export function onStepWorded(listener: (words: string, step: NextStep) => void): () => void {
  const pass = (message: unknown): void => listener(...(message as [string, NextStep]));
  worded.subscribe(pass);
  return () => void worded.unsubscribe(pass);
}

/** The fields to spread into whatever carries the hint. */
export function hinted(hint: Hint): Hinted {
  const hasStep = typeof hint !== "string" && hint.some((part) => typeof part !== "string");
  return hasStep ? { hint: wordHint(hint), advice: hint } : { hint: wordHint(hint) };
}

/** The same for a diagnostic, whose hint is called `remedy`. */
export function remedied(remedy: Hint): { remedy: string; advice?: Advice } {
  const { hint, ...steps } = hinted(remedy);
  return { remedy: hint, ...steps };
}

/** The hint of an error, decision, issue or diagnostic with its steps, to pass on or to word. */
export function hintOf(carrier: Carrier): Hint {
  const text = "hint" in carrier ? carrier.hint : carrier.remedy;
  const { advice } = carrier;
  // A copy whose text was replaced still has the advice of the original.
  return advice && wordHint(advice) === text ? advice : text;
}

/** A copy of a decision, issue or diagnostic whose text is in a front end's own words. */
export function reworded<T extends Carrier>(carrier: T, wordStep: (step: NextStep) => string): T {
  const field = "hint" in carrier ? "hint" : "remedy";
  return { ...carrier, [field]: wordHint(hintOf(carrier), wordStep), advice: undefined };
}
