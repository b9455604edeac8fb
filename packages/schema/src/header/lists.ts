import { isRecord } from "./model.js";

/** Reads a list written as YAML, as a comma string, or as JSON inside a string. */
export function toList(value: unknown): string[] {
  if (Array.isArray(value)) {
    return value.flatMap((item) => {
      const text = isRecord(item) ? item.name : item;
      return typeof text === "string" ? [text] : [];
    });
  }
  if (typeof value !== "string") return [];
  const json = parseJsonCollection(value);
  if (Array.isArray(json)) return toList(json);
  return value
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** The inverse of `toList`: a comma string, or JSON where commas would change the items. */
export function fromList(items: readonly string[]): string {
  const joined = items.join(", ");
  const json = JSON.stringify(items);
  return JSON.stringify(toList(joined)) === json ? joined : json;
}

/** `allowed-tools` splits at spaces and commas, but not within `Bash(git add:*)`. */
export function toToolList(value: unknown): string[] {
  if (typeof value !== "string") return toList(value);
  const tools = [""];
  let depth = 0;
  for (const character of value) {
    if (character === "(") depth++;
    if (character === ")" && depth > 0) depth--;
    if (depth === 0 && /[\s,]/.test(character)) tools.push("");
    else tools[tools.length - 1] += character;
  }
  return tools.filter(Boolean);
}

export function parseJsonCollection(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
