import type { Value } from "../flow/values.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import type { Command } from "./syntax.js";

/** A command with its words expanded and its wrappers removed. */
export interface Invocation {
  scan: Scan;
  extent: Extent;
  /** In lower case, without its folder. */
  program: string;
  args: Value[];
  /** The text of each argument. */
  words: string[];
  input: Value;
  /** The nearest commands that pipe into it. */
  upstream: Command[];
  /** Whether it ends its pipeline. */
  last: boolean;
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(" "));
}

/** Looks up by any of the space-separated words of a key. */
export function byWord<T>(table: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(table).flatMap(([words, value]) =>
      words.split(" ").map((word) => [word, value] as const),
    ),
  );
}

export function operands(words: readonly string[]): string[] {
  return words.filter((word) => !word.startsWith("-"));
}
