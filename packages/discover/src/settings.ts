// Harnesses' own files. They are not ours to judge, so a damaged one is reported and passed over.
import { decodeText, isMissing, isRecord } from "@skillberth/schema";
import { readRegularFile } from "./entry.js";
import { causeOf, type Skipped } from "./walk.js";

export type Settings = Record<string, unknown>;

const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;

/** Empty when the file is missing. When it is damaged, `skipped` is told as well. */
export function readSettings(
  path: string,
  skipped: Skipped[],
  parse: (text: string) => unknown = JSON.parse,
): Settings {
  try {
    const { text } = decodeText(readRegularFile(path, MAX_SETTINGS_BYTES));
    const value = text.trim() === "" ? {} : (parse(text) ?? {});
    if (!isRecord(value)) throw new Error("it is not a map of settings");
    return value;
  } catch (error) {
    if (!isMissing(error) && !skipped.some((known) => known.path === path)) {
      skipped.push({ path, reason: `it cannot be read (${causeOf(error).split("\n")[0]})` });
    }
    return {};
  }
}

export function section(value: unknown): Settings {
  return isRecord(value) ? value : {};
}

/** A setting that may be one text or a list of them. */
export function texts(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
