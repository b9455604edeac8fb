// Harnesses' own files. They are not ours to judge, so a damaged one is reported and passed over.
import { decodeText, isMissing, isRecord } from "@skillberth/schema";
import { type ParseError, parse } from "jsonc-parser";
import { readRegularFile } from "./entry.js";
import { causeOf, type Skipped } from "./walk.js";

export type Settings = Record<string, unknown>;

const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;

/** Empty when the file is missing. When it is damaged, `skipped` is told as well. */
export function readSettings(
  path: string,
  skipped: Skipped[],
  parseText: (text: string) => unknown = JSON.parse,
): Settings {
  try {
    const { text } = decodeText(readRegularFile(path, MAX_SETTINGS_BYTES));
    const value = text.trim() === "" ? {} : (parseText(text) ?? {});
    if (!isRecord(value)) throw new Error("it is not a map of settings");
    return value;
  } catch (error) {
    if (!isMissing(error) && !skipped.some((known) => known.path === path)) {
      skipped.push({ path, reason: `it cannot be read (${causeOf(error).split("\n")[0]})` });
    }
    return {};
  }
}

/** For the harnesses that allow comments and trailing commas. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(`it is not valid JSON at character ${errors[0].offset}`);
  return value;
}

export function section(value: unknown): Settings {
  return isRecord(value) ? value : {};
}

/** A setting that may be one text or a list of them. */
export function texts(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
