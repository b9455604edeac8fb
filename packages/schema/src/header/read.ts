import { isCollection, isMap, isNode, isScalar, type Pair } from "yaml";
import { type Diagnostic, type Position, positionsIn } from "../diagnostic.js";
import { messageOf } from "../errors.js";
import { DEFAULT_LIMITS, formatBytes } from "../limits.js";
import { type DecodedText, decodeText } from "../text.js";
import { diagnose, type HeaderCode } from "../validate/codes.js";
import { countLineBreaks, splitFrontmatter, toLineFeeds } from "./frontmatter.js";
import { type Header, isRecord } from "./model.js";
import { toModel } from "./to-model.js";
import { COLOUR_CODES, type ParsedYaml, parseHeaderYaml, toWrittenText } from "./yaml.js";

export interface ReadOptions {
  /** The name to put in diagnostics. Default `SKILL.md`. */
  file?: string;
  maxHeaderBytes?: number;
}

export interface HeaderReading {
  /** Always present. What could not be read is null or empty, and `diagnostics` says why. */
  header: Header;
  /** The header with every scalar as the text that was written. */
  written: Record<string, unknown>;
  /** Everything below the closing fence, with its own line endings. */
  body: string;
  bodyLine: number;
  /** Faults met while reading, at the severity of the `lenient` profile. */
  diagnostics: Diagnostic[];
  /** Where a key stands in the file; failing that its nearest parent, or the opening fence. */
  locate(...path: string[]): Position;
}

type Report = (code: HeaderCode, message: string, at?: Position) => void;

/** Keys that are text, where a bare `[word]` is a slip and not a list. */
export const TEXT_KEYS = ["name", "description", "argument-hint", "when_to_use"];
const TOP: Position = { line: 1, column: 1 };

/** Reads a SKILL.md as people really save it. Never throws. */
export function readHeader(content: Uint8Array | string, options: ReadOptions = {}): HeaderReading {
  const { file = "SKILL.md", maxHeaderBytes = DEFAULT_LIMITS.headerBytes } = options;
  const diagnostics: Diagnostic[] = [];
  const report: Report = (code, message, at = TOP) => {
    diagnostics.push(diagnose(code, message, { file, ...at }));
  };

  const decoded = decodeText(typeof content === "string" ? Buffer.from(content) : content);
  reportEncoding(decoded, report);
  const unread = (code: HeaderCode, message: string): HeaderReading => {
    report(code, message);
    const header = toModel({}, {});
    return { header, written: {}, body: decoded.text, bodyLine: 1, diagnostics, locate: () => TOP };
  };

  const parts = splitFrontmatter(decoded.text);
  if (parts === "missing") return unread("header-missing", whyNoHeader(decoded.text));
  if (parts === "unclosed") return unread("header-unclosed", "The header has no closing --- line.");
  const size = Buffer.byteLength(parts.yaml);
  if (size > maxHeaderBytes) {
    const limit = formatBytes(maxHeaderBytes);
    return unread("header-too-large", `The header has ${size} bytes; the limit is ${limit}.`);
  }
  if (!parts.opening.startsWith("---")) {
    report("header-not-first", "Blank space stands above the header; many agents then miss it.");
  }

  const linesAbove = countLineBreaks(parts.opening);
  const inFile = ({ line, column }: Position): Position => ({ line: line + linesAbove, column });
  const control = /[^\P{Cc}\t\r\n]/u.exec(parts.yaml);
  if (control) {
    const what = parts.yaml.match(COLOUR_CODES)
      ? "terminal colour codes, as when a program's output is saved"
      : `the control character ${JSON.stringify(control[0])}`;
    const message = `The header holds ${what}. Strict YAML parsers refuse it.`;
    report("yaml-control-character", message, inFile(positionsIn(parts.yaml)(control.index)));
  }
  let parsed: ParsedYaml;
  let raw: Record<string, unknown>;
  try {
    parsed = parseHeaderYaml(toLineFeeds(parts.yaml));
    raw = parsed.document.toJS({ maxAliasCount: 100 }) ?? {};
    JSON.stringify(raw); // Throws on an alias that points at its own ancestor.
  } catch (error) {
    const cause = messageOf(error).split("\n")[0];
    return unread("yaml-invalid", `The header is not valid YAML: ${cause}.`);
  }
  for (const fault of parsed.faults) report(fault.code, fault.message, inFile(fault));

  const locate = (...path: string[]): Position => {
    const key = pairsAlong(parsed, path).at(-1)?.key;
    if (!isNode(key)) return { line: linesAbove, column: 1 };
    return inFile(positionsIn(parsed.source)(key.range?.[0] ?? 0));
  };
  const written = recoverText(parsed, report, locate);
  const header = toModel(written, raw);
  const unreadable = parsed.faults.filter(({ code }) => code === "yaml-invalid");
  for (const key of ["name", "description"] as const) {
    if (header[key] !== null || unreadable.some(({ message }) => message.includes(`"${key}"`))) {
      continue;
    }
    report(`${key}-missing`, `The header has no ${key}.`, locate(key));
  }

  const bodyLine = countLineBreaks(parts.opening + parts.yaml + parts.closing) + 1;
  return { header, written, body: parts.body, bodyLine, diagnostics, locate };
}

function reportEncoding({ text, encoding, bom }: DecodedText, report: Report): void {
  if (encoding === "windows-1252") {
    report("encoding-not-utf8", "The file is not UTF-8. It was read as Windows-1252, a guess.");
  } else if (encoding !== "utf-8") {
    report(
      "encoding-utf16",
      `The file's encoding is ${encoding.toUpperCase()}; agents read UTF-8.`,
    );
  } else if (bom) {
    report("encoding-bom", "A byte order mark (BOM) starts the file; some agents miss the header.");
  }
  if (/^[^\n]*\r[^\n]/.test(text.slice(0, 200))) {
    report("line-endings-cr", "Lines end in a lone carriage return, which agents do not split at.");
  }
}

function whyNoHeader(text: string): string {
  if (text.trim() === "") return "The file is empty.";
  if (text.slice(0, 200).includes("\0")) return "The file is not UTF-8 or UTF-16 text.";
  if (text.slice(0, 200).match(COLOUR_CODES)) {
    return "Terminal colour codes hide the header's --- line, as when a program's output is saved.";
  }
  const late = /^---[ \t]*\r?\n(?:name|description):/m.exec(text.slice(0, 4096));
  if (!late) return "The file does not start with a header between two --- lines.";
  return `Text stands above the header on line ${positionsIn(text)(late.index).line}, so it is not read as one.`;
}

function pairsAlong({ document }: ParsedYaml, path: readonly string[]): Pair[] {
  const pairs: Pair[] = [];
  let node: unknown = document.contents;
  for (const key of path) {
    const pair = isMap(node) ? node.items.findLast((item) => String(item.key) === key) : undefined;
    if (!pair) break;
    pairs.push(pair);
    node = pair.value;
  }
  return pairs;
}

/** The header as written text, with the slips that YAML reads as something else put right. */
function recoverText(
  parsed: ParsedYaml,
  report: Report,
  locate: (key: string) => Position,
): Record<string, unknown> {
  const fields = toWrittenText(parsed.document.contents, parsed.document);
  const written = isRecord(fields) ? fields : {};

  for (const key of Object.keys(written)) {
    const lower = key.toLowerCase();
    if (lower in written || !["name", "description", "version"].includes(lower)) continue;
    written[lower] = written[key];
    report("key-case", `Agents look for "${lower}", not "${key}".`, locate(key));
  }

  for (const key of TEXT_KEYS) {
    const value = pairsAlong(parsed, [key])[0]?.value;
    if (isScalar(value) && value.type === "PLAIN" && /^\S/.test(value.comment ?? "")) {
      report("value-cut-at-hash", `YAML ends "${key}" at the #; the rest is lost.`, locate(key));
    }
    if (!isCollection(value)) continue;
    const found = isMap(value) ? "a map" : "a list";
    report("field-not-text", `"${key}" must be text, but YAML reads it as ${found}.`, locate(key));
    if (value.flow && value.range)
      written[key] = parsed.source.slice(value.range[0], value.range[1]);
  }
  return written;
}
