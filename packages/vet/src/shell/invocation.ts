import type { Scope, Value } from "@skillberth/syntax";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";

/** A command with its wrappers removed, whether a shell starts it or a call does. */
export interface Invocation {
  scan: Scan;
  extent: Extent;
  /** In lower case, without its folder or the version of an interpreter. */
  program: string;
  args: Value[];
  /** The text of each argument. */
  words: string[];
  input: Value;
  /** The words of the nearest commands that pipe into it. */
  upstream: readonly Value[][];
  /** Whether it ends its pipeline. */
  isLast: boolean;
  scope?: Scope;
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(" "));
}

export function operands(words: readonly string[]): string[] {
  return words.filter((word) => !word.startsWith("-"));
}

/** The values of an option, given as `--name value` or `--name=value`. */
export function valuesOf(option: RegExp, words: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    if (word[0] !== "-") return [];
    const equals = word.indexOf("=");
    if (!option.test(equals < 0 ? word : word.slice(0, equals))) return [];
    return equals < 0 ? (words[index + 1] ?? []) : word.slice(equals + 1);
  });
}

/** The index of the first word from `start` on that is neither an option nor the value of one. */
export function firstOperand(words: readonly string[], takesValue: RegExp, start = 0): number {
  let index = start;
  while (words[index]?.startsWith("-")) index += takesValue.test(words[index] as string) ? 2 : 1;
  return index;
}
