import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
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

  // JSON.parse keeps the last of two equal keys in silence, which could drop a ban.
  const toValue = (node: Node): unknown => {
    const children = node.children ?? [];
    if (node.type === "array") return children.map(toValue);
    if (node.type !== "object") return node.value;
    const entries = new Map<string, unknown>();
    for (const property of children) {
      const [key, value] = property.children as [Node, Node];
      if (entries.has(key.value)) {
        throw corrupt(`line ${lineAt(key.offset)} repeats the key "${key.value}"`);
      }
      entries.set(key.value, toValue(value));
    }
    return Object.fromEntries(entries);
  };

  try {
    const errors: ParseError[] = [];
    // Comments are refused because rewriting the file would lose them.
    const tree = parseTree(text, errors, { allowTrailingComma: true, disallowComments: true });
    const [error] = errors;
    if (!error) return toValue(tree as Node);
    const fault = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw corrupt(`line ${lineAt(error.offset)} is not valid JSON (${fault})`);
  } catch (error) {
    throw error instanceof RangeError ? corrupt("it is nested too deeply") : error;
  }
}
