import type { Advice } from "./advice/advice.js";

export type Severity = "error" | "warning" | "info";

/** Something worth saying about a file that does not stop the work. */
export interface Diagnostic {
  /** Stable and kebab-case. */
  code: string;
  severity: Severity;
  message: string;
  /** What to do about it. */
  remedy: string;
  /** The remedy as data, where it holds a step. */
  advice?: Advice;
  /** Relative to the skill's folder, with forward slashes. */
  file: string;
  /** Counted from 1. */
  line: number;
  column: number;
}

export interface Position {
  line: number;
  column: number;
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

/** Returns a function from offsets in `text` to lines and columns. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0];
  const lineBreak = /\r\n?|\n/g;
  while (lineBreak.test(text)) starts.push(lineBreak.lastIndex);
  return (offset) => {
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  };
}
