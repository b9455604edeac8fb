import { isCollection, isMap, isNode, isScalar, type Pair, type Scalar } from "yaml";
import { type Diagnostic, type Position, positionsIn } from "../diagnostic.js";
import { messageOf } from "../errors.js";
import { DEFAULT_LIMITS, formatBytes } from "../limits.js";
import { decodeText } from "../text.js";
import { diagnose, type HeaderCode } from "../validate/codes.js";
import { type Report, reportEncoding, unseenIn, whyNoHeader } from "./causes.js";
import { countLineBreaks, splitFrontmatter, toLineFeeds } from "./frontmatter.js";
import { impliedFields } from "./implied.js";
import { type Header, isRecord } from "./model.js";
import { toModel } from "./to-model.js";
import { type ParsedYaml, parseHeaderYaml, toWrittenText } from "./yaml.js";

export interface ReadOptions {
  /** The name to put in diagnostics. Default `SKILL.md`. */
  file?: string;
  maxHeaderBytes?: number;
  /** For a one-file workflow: its name if it has no header. Its title is then its description. */
  impliedName?: string | undefined;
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
  const unread = (code: HeaderCode, message: string, written = {}): HeaderReading => {
    report(code, message);
    const header = toModel(written, written);
    return { header, written, body: decoded.text, bodyLine: 1, diagnostics, locate: () => TOP };
  };

  const parts = splitFrontmatter(decoded.text);
  if (parts === "missing") {
    const implied = options.impliedName && impliedFields(decoded.text, options.impliedName);
    return implied
      ? unread(
          "header-implied",
          "It has no header, so its file's name and its title stand in.",
          implied,
        )
      : unread("header-missing", whyNoHeader(decoded.text));
  }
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
  const unseen = unseenIn(parts.yaml);
  if (unseen) {
    const at = inFile(positionsIn(parts.yaml)(unseen.index));
    report("yaml-control-character", unseen.message, at);
  }
  if (parts.closing.startsWith("...")) {
    const at = inFile({ line: countLineBreaks(parts.yaml) + 1, column: 1 });
    report("header-ends-in-dots", "Three dots end the header; agents look for three hyphens.", at);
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
    if (isScalar(value) && isCutAtHash(value, parsed.source)) {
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

/** A comment that is meant stands apart: after the end of a sentence, or after a wider gap. */
function isCutAtHash({ type, comment, range }: Scalar, source: string): boolean {
  if (type !== "PLAIN" || !comment || !range) return false;
  const runsOn = /^[^.!?] #/.test(source.slice(range[1] - 1, range[1] + 2));
  return /^\S/.test(comment) || (runsOn && source.slice(range[0], range[1]).includes(" "));
}
