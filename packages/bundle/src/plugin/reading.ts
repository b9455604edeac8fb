import { isRecord, isVastJson } from "@skillberth/schema";
import { type ParseError, parse } from "jsonc-parser";

export type Json = Record<string, unknown>;

/**
 * Work in which one file says which to read next. It yields the paths that it is about to read,
 * so that a source whose contents come on need can fetch them first. They last until the next yield.
 */
export type Reading<T> = Generator<string[], T, void>;

/** For a source whose files are all at hand. */
export function readAtOnce<T>(reading: Reading<T>): T {
  let step = reading.next();
  while (!step.done) step = reading.next();
  return step.value;
}

/** Some agents allow comments and trailing commas. What a fault leaves readable is still returned. */
export function parseJson(text: string): { value: unknown; faulty: boolean } {
  if (isVastJson(text)) return { value: undefined, faulty: true };
  const errors: ParseError[] = [];
  try {
    const options = { allowTrailingComma: true, allowEmptyContent: true };
    return { value: parse(text, errors, options), faulty: errors.length > 0 };
  } catch {
    return { value: undefined, faulty: true }; // Nested too deeply.
  }
}

export function recordOf(value: unknown): Json {
  return isRecord(value) ? value : {};
}

export function textOf(value: unknown): string | null {
  return typeof value === "string" && value.trim() !== "" ? value.trim() : null;
}
