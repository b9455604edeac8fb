import { type Diagnostic, isRecord, parseYaml as parseShared } from "@skillberth/schema";
import { type Document, isMap, isPair, isScalar, parseDocument, visit } from "yaml";

export interface SkillFileSource {
  /** The name of the folder that holds it. */
  folder: string;
  /** The name of the Claude Code plugin that brings it, and whether it is that plugin's root. */
  plugin?: { name: string; isRoot: boolean } | undefined;
  bytes(): Buffer;
  /** Skillberth's own reading. */
  ours(): { name: string; description: string | null; diagnostics: readonly Diagnostic[] };
  /** The text of a file in its folder, or null. */
  beside(path: string): string | null;
  /** The text of the nearest of these files, in its folder or any above, or null. */
  above(paths: readonly string[]): string | null;
}

/** A header that is YAML, with the features on which parsers differ. */
export interface Yaml {
  /** Empty when the header is not a map. `<<` is a key like any other. */
  fields: Record<string, unknown>;
  /** The same with `<<` merged. */
  merged: Record<string, unknown>;
  /** Keys that appear twice, as dotted paths. */
  repeated: string[];
  hasUnknownTag: boolean;
  hasControlCharacter: boolean;
  /** A top-level value as it was typed, when it is a scalar without quotes. */
  bare(key: string): string | undefined;
}

const MERGING = { merge: true, uniqueKeys: false, logLevel: "error" } as const;
// biome-ignore lint/suspicious/noControlCharactersInRegex: YAML forbids exactly these
const CONTROL_CHARACTER = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;

/** A SKILL.md that several agents will read. It is opened, and its header parsed, at most once. */
export class SkillFile {
  readonly source: SkillFileSource;
  #bytes: Buffer | undefined;
  #text: string | undefined;
  readonly #parsed = new Map<string, Yaml | null>();

  constructor(source: SkillFileSource) {
    this.source = source;
  }

  get bytes(): Buffer {
    this.#bytes ??= this.source.bytes();
    return this.#bytes;
  }

  /** Taken for UTF-8, with any byte-order mark left in. */
  get text(): string {
    this.#text ??= this.bytes.toString();
    return this.#text;
  }

  /** Null when the text is not YAML. */
  parse(header: string): Yaml | null {
    const text = header.replaceAll("\r\n", "\n").replace(/^\n/, "").trimEnd();
    if (!this.#parsed.has(text)) this.#parsed.set(text, parseYaml(text));
    return this.#parsed.get(text) ?? null;
  }
}

export function parseYaml(text: string): Yaml | null {
  // With the line break that a header ends in, so that our own reading's parse serves.
  const document = parseShared(`${text}\n`);
  if (document.errors.length > 0) return null;
  try {
    const fields = fieldsOf(document);
    const merges = text.includes("<<");
    return {
      fields,
      merged: merges ? fieldsOf(parseDocument(text, MERGING)) : fields,
      repeated: repeatedKeys(document),
      hasUnknownTag: document.warnings.some(({ code }) => code === "TAG_RESOLVE_FAILED"),
      hasControlCharacter: CONTROL_CHARACTER.test(text),
      bare(key) {
        const node = isMap(document.contents) ? document.get(key, true) : null;
        return isScalar(node) && node.type === "PLAIN" ? node.source : undefined;
      },
    };
  } catch {
    return null;
  }
}

/** Throws on an alias that has no anchor, or that points at its own ancestor. */
function fieldsOf(document: Document): Record<string, unknown> {
  const value: unknown = document.toJS({ maxAliasCount: 100 });
  JSON.stringify(value);
  return isRecord(value) ? value : {};
}

function repeatedKeys(document: Document): string[] {
  const repeated: string[] = [];
  visit(document, {
    Map(_, map, ancestors) {
      const above = ancestors.filter(isPair).map(({ key }) => String(key));
      const seen = new Set<string>();
      for (const key of map.items.map((pair) => String(pair.key))) {
        if (seen.has(key)) repeated.push([...above, key].join("."));
        seen.add(key);
      }
    },
  });
  return repeated;
}

/** The header as js-yaml, which two of the agents use, would have it; null where that throws. */
export function asJsYaml(yaml: Yaml | null): Record<string, unknown> | null {
  if (!yaml || yaml.repeated.length > 0 || yaml.hasUnknownTag || yaml.hasControlCharacter) {
    return null;
  }
  const isDate = (key: string): boolean => /^\d{4}-\d\d-\d\d$/.test(yaml.bare(key) ?? "");
  const dates = ["name", "description"].filter(isDate).map((key) => [key, new Date(0)]);
  return { ...yaml.merged, ...Object.fromEntries(dates) };
}

/** Quotes the values of the `key: value` lines that `picks` chooses, as agents do on a second try. */
export function quoteValues(
  header: string,
  picks: (line: { key: string; value: string; indented: boolean }) => boolean,
): string {
  return header.replace(/^( *)([\w-]+):[ \t]+(\S.*)/gm, (line, indent, key, rest) => {
    const value = rest.trimEnd();
    const isPicked = picks({ key, value, indented: indent !== "" });
    return isPicked ? `${indent}${key}: ${JSON.stringify(value)}` : line;
  });
}
