// Parses header YAML in three rounds: as written; with the faults that people type mended; and
// key by key, so that one unreadable value does not hide the rest. Every mend keeps the number
// of lines, so positions stay true throughout.
import { type Document, isMap, isScalar, isSeq, parseDocument, type YAMLError } from "yaml";
import { positionsIn } from "../diagnostic.js";

export interface YamlFault {
  code: "yaml-needs-quotes" | "yaml-spacing" | "yaml-duplicate-key" | "yaml-invalid";
  message: string;
  /** Within the YAML text, from 1. */
  line: number;
  column: number;
}

export interface ParsedYaml {
  document: Document.Parsed;
  /** The text that `document` was parsed from. */
  source: string;
  faults: YamlFault[];
}

const KEY_LINE = /^( *(?:- +)?)([\w][\w. -]{0,80}?) *: +(\S.*)$/;
const MAX_MENDS = 24;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being looked for
export const COLOUR_CODES = /\x1b\[[\d;]*[mK]/g;
export const ZERO_WIDTH = /[\u200b\u2060\ufeff]/g;
const MAY_DISGUISE = new RegExp(`${COLOUR_CODES.source}|${ZERO_WIDTH.source}`);

/** In characters. That is about 1,500 headers, whose documents take 10 MB. */
const MOST_REMEMBERED = 1_500_000;
let remembered = { documents: new Map<string, Document.Parsed>(), size: 0 };

/**
 * Listing, vetting and each agent's reading all ask for the same header, and parsing is most of
 * what they cost. They share the document, so none may change it.
 *
 * @internal
 */
export function parseYaml(source: string): Document.Parsed {
  const known = remembered.documents.get(source);
  if (known) return known;
  // A header is a view of its whole file's text, which a copy lets go of.
  const copy = structuredClone(source);
  const options = { uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(copy, options);
  if (remembered.size > MOST_REMEMBERED) remembered = { documents: new Map(), size: 0 };
  remembered.documents.set(copy, document);
  remembered.size += copy.length;
  return document;
}

export function parseHeaderYaml(written: string): ParsedYaml {
  let source = withPlainKeys(written);
  const lines = source.split("\n");
  const faults: YamlFault[] = [];
  let document = parseYaml(source);

  for (let round = 0; round < MAX_MENDS && !isReadable(document); round++) {
    const [error] = document.errors;
    const at = error ? positionsIn(source)(error.pos[0]) : { line: 1, column: 1 };
    const mended = mendSpacing(lines) ?? quoteValueNear(lines, at.line - 1);
    faults.push(...(mended ?? [dropEntry(lines, at, error)]));
    source = lines.join("\n");
    document = parseYaml(source);
  }
  if (!isReadable(document)) {
    faults.push({ code: "yaml-invalid", message: "The header is not YAML.", line: 1, column: 1 });
    [source, document] = ["", parseYaml("")];
  }
  return { document, source, faults: [...faults, ...duplicateKeys(document, source)] };
}

/** Plain data with every scalar as the text that was written, and empty values as null. */
export function toWrittenText(node: unknown, document: Document.Parsed, depth = 0): unknown {
  if (isScalar(node)) {
    if (typeof node.value === "string") return node.value;
    return node.value === null ? null : (node.source ?? String(node.value));
  }
  if (isSeq(node)) return node.items.map((item) => toWrittenText(item, document, depth + 1));
  if (isMap(node)) {
    return Object.fromEntries(
      node.items.map(({ key, value }) => [String(key), toWrittenText(value, document, depth + 1)]),
    );
  }
  const alias = node as { resolve?(document: Document.Parsed): unknown } | null;
  // An alias can point at its own ancestor.
  return depth < 8 && alias?.resolve
    ? toWrittenText(alias.resolve(document), document, depth)
    : null;
}

/** With colour codes or invisible characters in it, a key would be another key. */
function withPlainKeys(written: string): string {
  if (!MAY_DISGUISE.test(written)) return written;
  const plain = written.split("\n").map(withPlainKey).join("\n");
  // A disguised twin must not displace the key that agents do read.
  return plain === written || duplicateKeys(parseYaml(plain), plain).length > 0 ? written : plain;
}

function withPlainKey(line: string): string {
  const first = line.search(COLOUR_CODES);
  // Such a line came from a highlighter, so its value is in colour too.
  const coloured = first >= 0 && /^[\s-]*[\w.-]*:?$/.test(line.slice(0, first));
  const plain = coloured ? line.replace(COLOUR_CODES, "") : line;
  return plain.replace(/^[ \w\u200b\u2060\ufeff-]+:/, (key) => key.replace(ZERO_WIDTH, ""));
}

function isReadable(document: Document.Parsed): boolean {
  return document.errors.length === 0 && (document.contents === null || isMap(document.contents));
}

/** Tabs and no-break spaces used as indentation, and `key:value` with no space. */
function mendSpacing(lines: string[]): YamlFault[] | null {
  const faults: YamlFault[] = [];
  lines.forEach((line, index) => {
    const mended = line
      .replace(/^[\t\u00a0][ \t\u00a0]*/, (indent) =>
        indent.replaceAll("\t", "  ").replaceAll("\u00a0", " "),
      )
      .replace(/^( *[\w-]+:)\u00a0/, "$1 ")
      .replace(/^(name|description|version|license)(?::(?=\S)|：\s*)/, "$1: ");
    if (mended === line) return;
    lines[index] = mended;
    const message = "YAML needs plain spaces for indentation, and one after a key's colon.";
    faults.push({ code: "yaml-spacing", message, line: index + 1, column: 1 });
  });
  return faults.length > 0 ? faults : null;
}

/** Quotes the nearest value at or above a line that cannot stand as it is written. */
function quoteValueNear(lines: string[], errorIndex: number): YamlFault[] | null {
  const indentOf = (line: string): number => line.search(/\S|$/);
  for (let start = Math.min(errorIndex, lines.length - 1); start >= 0; start--) {
    const [, indent = "", key, first = ""] = KEY_LINE.exec(lines[start] as string) ?? [];
    if (key === undefined || /^(?:[|>][+-]?\d?|[[{])\s*(?:#.*)?$/.test(first)) continue;

    let end = start + 1;
    while (end < lines.length && indentOf(lines[end] as string) > indent.length) end++;
    const parts = [first, ...lines.slice(start + 1, end)].map((part) => part.trim());
    const alone = parseYaml(`key: ${parts.join("\n  ")}\n`);
    if (alone.errors.length === 0) continue;

    const text = parts.join("\n").replace(/^(["'])([\s\S]*)\1$/, "$2");
    const quoted = text.split("\n").map((part) => JSON.stringify(part).slice(1, -1));
    const hang = `\n${" ".repeat(indent.length + 2)}`;
    lines.splice(start, end - start, ...`${indent}${key}: "${quoted.join(hang)}"`.split("\n"));
    const cause = /^["']/.test(first)
      ? "its quotes do not pair up"
      : /:(\s|$)/.test(text)
        ? "it holds a colon followed by a space"
        : `it starts with ${first[0]}`;
    const message = `The value of "${key}" needs quotes: ${cause}, so strict YAML parsers refuse the header.`;
    return [{ code: "yaml-needs-quotes", message, line: start + 1, column: indent.length + 1 }];
  }
  return null;
}

/** Blanks the whole top-level entry around a fault: half a value would be a wrong value. */
function dropEntry(
  lines: string[],
  at: { line: number; column: number },
  error: YAMLError | undefined,
): YamlFault {
  const startsEntry = (line: string): boolean => /^["']?[\w.-]+["']?:(\s|$)/.test(line);
  let start = Math.min(at.line, lines.length) - 1;
  while (start > 0 && !startsEntry(lines[start] as string)) start--;
  let end = start + 1;
  while (end < lines.length && !startsEntry(lines[end] as string)) end++;
  const key = /^[^:\s]+(?=:)/.exec(lines[start] as string)?.[0];
  const isConflict = lines.slice(start, end).some((line) => /^(<{7} |={7}$|>{7} )/.test(line));
  const cause = isConflict
    ? "a merge conflict marker follows it"
    : (error?.message.split("\n")[0] ?? "it is not a list of keys and values");
  lines.fill("", start, end);
  const subject = key === undefined ? "The header" : `The value of "${key}"`;
  return { code: "yaml-invalid", message: `${subject} is not valid YAML: ${cause}.`, ...at };
}

function duplicateKeys(document: Document.Parsed, source: string): YamlFault[] {
  const faults: YamlFault[] = [];
  const search = (node: unknown): void => {
    if (isSeq(node)) node.items.forEach(search);
    if (!isMap(node)) return;
    const seen = new Set<string>();
    for (const { key, value } of node.items) {
      if (seen.has(String(key))) {
        const message = `"${key}" appears twice. The last value was used; strict parsers refuse the header.`;
        const at = positionsIn(source)(isScalar(key) ? (key.range?.[0] ?? 0) : 0);
        faults.push({ code: "yaml-duplicate-key", message, ...at });
      }
      seen.add(String(key));
      search(value);
    }
  };
  search(document.contents);
  return faults;
}
