// Code that is kept in the strings of a JSON file.
import { type Node as Json, type ParseError, parseTree } from "jsonc-parser";
import type { Extent, Form } from "../form.js";
import { combined, unreadForm } from "./excerpt.js";
import type { Source } from "./lowering.js";

export type { Json };

/** A string's value, and where it is written. */
export interface Written extends Extent {
  text: string;
}

const MAX_VALUES = 200_000;

/** Whether JSON has too many values to keep a node, or anything else, for each. */
export function isVastJson(text: string): boolean {
  return text.length > MAX_VALUES && text.split(",", MAX_VALUES).length === MAX_VALUES;
}

/** `read` is given the root, and the offset that its positions count from. */
export function lowerJson(
  { text, within }: Source,
  read: (root: Json, offset: number) => Form[],
): Form {
  const json = text.slice(within.from, within.to);
  if (isVastJson(json)) return unreadForm(within);
  const errors: ParseError[] = [];
  let root: Json | undefined;
  try {
    root = parseTree(json, errors, { allowTrailingComma: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error; // Else it is nested too deeply.
  }
  const forms = root ? read(root, within.from) : [];
  return combined(root && errors.length === 0 ? forms : [...forms, unreadForm(within)]);
}

/** Of two equal keys the last counts, as it does for those who run the file. */
export function fieldAt(node: Json | undefined, ...keys: string[]): Json | undefined {
  let found = node;
  for (const key of keys) {
    const fields = found?.type === "object" ? found.children : [];
    found = fields?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  }
  return found;
}

/** A string, or each string of a list. */
export function stringsOf(node: Json | undefined, offset: number): Written[] {
  const all = node?.type === "array" ? (node.children ?? []) : [node];
  return all.flatMap((one) => {
    if (one?.type !== "string") return [];
    const from = offset + one.offset + 1;
    return { text: one.value, from, to: from + one.length - 2 };
  });
}
