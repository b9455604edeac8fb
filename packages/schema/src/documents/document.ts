import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { positionsIn } from "../diagnostic.js";
import { SkillberthError } from "../errors.js";
import { decodeText } from "../text.js";
import { checkAgainstSchema } from "./check.js";

/** A stored JSON format. `T` is the type that its schema guarantees. */
export interface DocumentFormat<T> {
  /** Names `schemas/<name>.schema.json`, and starts the codes of its errors. */
  name: string;
  /** The newest `formatVersion` that this release reads. */
  version: number;
  /** Never set; it only ties `T` to the format. */
  readonly shape?: T;
}

const MAX_PROBLEMS_SHOWN = 5;

/**
 * Parses a stored document, however an editor saved it. Throws `<name>-too-new` or
 * `<name>-corrupt`: a damaged file is never read as an empty one.
 */
export function parseDocument<T>(
  format: DocumentFormat<T>,
  content: Uint8Array | string,
  label: string,
): T {
  const corrupt = (cause: string): SkillberthError =>
    new SkillberthError({
      kind: "unsafe",
      code: `${format.name}-corrupt`,
      message: `${label} cannot be read: ${cause}.`,
      hint: `Repair it or restore it from where it came. Its format is ${format.name}.schema.json in @skillberth/schema.`,
    });

  const text = typeof content === "string" ? content : decodeText(content).text;
  const value = parsePlainJson(text) ?? parseJson(text, corrupt);
  const version = (value as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof version === "number" && version > format.version) {
    throw new SkillberthError({
      kind: "unsafe",
      code: `${format.name}-too-new`,
      message: `${label} has format version ${version}; this Skillberth reads up to ${format.version}.`,
      hint: "Upgrade Skillberth. The file was left as it is.",
    });
  }

  const problems = checkAgainstSchema(format.name, value).slice(0, MAX_PROBLEMS_SHOWN);
  if (problems.length > 0) throw corrupt(problems.map(({ message }) => message).join("; "));
  return value as T;
}

/** The one way that documents are written: two-space indent and a final newline. */
export function formatDocument(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The fast way, for plain JSON in which every key that is written ends up in the value. */
function parsePlainJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // Text within a string can only add to this count, which leads to the slow way.
    const written = text.match(/"\s*:/g)?.length ?? 0;
    return written === countKeys(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const children = Object.values(value);
  let count = Array.isArray(value) ? 0 : children.length;
  for (let at = 0; at < children.length; at++) {
    if (typeof children[at] === "object") count += countKeys(children[at]);
  }
  return count;
}

function parseJson(text: string, corrupt: (cause: string) => Error): unknown {
  if (text.trim() === "") throw corrupt("it is empty");
  const lineAt = (offset: number): number => positionsIn(text)(offset).line;
  const marker = /^<{7} /m.exec(text);
  if (marker) throw corrupt(`line ${lineAt(marker.index)} has a merge conflict marker`);

  // Values are built as they are met, since a syntax tree takes a hundred times the text's size.
  const top: unknown[] = [];
  const open: { items: unknown[] | Map<string, unknown>; key: string }[] = [];
  const add = (value: unknown): void => {
    const { items = top, key = "" } = open.at(-1) ?? {};
    if (Array.isArray(items)) items.push(value);
    else items.set(key, value);
  };
  const close = (): void => {
    const items = open.pop()?.items ?? [];
    add(Array.isArray(items) ? items : Object.fromEntries(items));
  };
  const visitor: JSONVisitor = {
    onObjectBegin: () => void open.push({ items: new Map(), key: "" }),
    onArrayBegin: () => void open.push({ items: [], key: "" }),
    onObjectEnd: close,
    onArrayEnd: close,
    onLiteralValue: add,
    onObjectProperty(key, offset) {
      const object = open.at(-1) as { items: Map<string, unknown>; key: string };
      // JSON.parse keeps the last of two equal keys in silence, which could drop a ban.
      if (object.items.has(key)) throw corrupt(`line ${lineAt(offset)} repeats the key "${key}"`);
      object.key = key;
    },
    onError(error, offset) {
      const fault = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
      throw corrupt(`line ${lineAt(offset)} is not valid JSON (${fault.toLowerCase()})`);
    },
  };

  try {
    // Comments are refused because rewriting the file would lose them.
    visit(text, visitor, { allowTrailingComma: true, disallowComments: true });
    return top[0];
  } catch (error) {
    throw error instanceof RangeError ? corrupt("it is nested too deeply") : error;
  }
}
