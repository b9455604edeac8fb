import type { Extent } from "../scan/regions.js";

/** Literal text with its quotes removed, a variable, or a substituted command. */
export type Part = string | { variable: string; fallback?: string } | { script: Script };

export type Word = Part[];

export interface Redirect {
  /** `<<` stands for here-documents and here-strings, whose text is the target. */
  operator: "<" | ">" | "<<";
  target: Word;
}

export interface Command extends Extent {
  /** Leading assignments included. */
  words: Word[];
  redirects: Redirect[];
  /** The inside of a subshell, group or loop. */
  body?: Script;
}

export type Pipeline = Command[];

/** Pipelines in the order written. Conditions and loops are flattened: any branch may run. */
export type Script = Pipeline[];

export function variablePart(expression: string): Part {
  const [, variable = "_", fallback] =
    /^[#!]?(\w+)(?::?[-=]["']?([^$"']*)["']?$)?/.exec(expression) ?? [];
  return { variable, fallback };
}

/** The text of `$'…'`, or of a string in Python or JavaScript. */
export function resolveEscapes(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([0-7]{3})|([\\"'nt\n]))/gi,
    (_, hex, wide, octal, plain) => {
      if (plain) return { n: "\n", t: "\t", "\n": "" }[plain as string] ?? plain;
      return String.fromCharCode(Number.parseInt(hex ?? wide ?? octal, octal ? 8 : 16));
    },
  );
}
