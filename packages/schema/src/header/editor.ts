// Edits a header by replacing whole lines, so that every line it was not asked about keeps its
// exact bytes. Printing the parsed document again would reflow and requote them.

import { CST, isMap, isNode, isScalar, Lexer, type YAMLMap } from "yaml";
import { advise } from "../advice/advice.js";
import { next } from "../advice/vocabulary.js";
import { positionsIn } from "../diagnostic.js";
import { SkillberthError } from "../errors.js";
import { type DecodedText, decodeText, encodeText } from "../text.js";
import { type Frontmatter, joinFrontmatter, splitFrontmatter, toLineFeeds } from "./frontmatter.js";
import { isRecord } from "./model.js";
import { renderEntry } from "./render.js";
import { parseHeaderYaml, parseYaml, toWrittenText } from "./yaml.js";

/** A top-level key, or a key of the map under one. */
export type KeyPath = readonly [string] | readonly [string, string];

/** The comments that belonged to an entry, so that they can follow it to a new place. */
export interface Remarks {
  above: string[];
  within: string[];
}

interface Line {
  text: string;
  ending: string;
  /** As it was before reading mended it. Absent once it is edited. */
  original?: string | undefined;
}

/** Line indexes; `end` is exclusive. */
interface Extent {
  key: string;
  start: number;
  end: number;
  indent: number;
  value: unknown;
}

const DATE = /^\d{4}-\d\d-\d\d$/;

export class HeaderEditor {
  readonly #stored: DecodedText;
  readonly #parts: Frontmatter;
  readonly #ending: string;
  readonly #lines: Line[];

  /** Faults that reading can mend, such as a missing quote, are mended here too. */
  constructor(content: Uint8Array) {
    this.#stored = decodeText(content);
    const parts = splitFrontmatter(this.#stored.text);
    if (typeof parts === "string") throw uneditable(`it is ${parts}`);
    const { source, faults } = parseHeaderYaml(toLineFeeds(parts.yaml));
    const fatal = faults.find(
      ({ code }) => code === "yaml-invalid" || code === "yaml-duplicate-key",
    );
    if (fatal) throw uneditable(fatal.message.replace(/\.$/, ""));

    this.#parts = parts;
    this.#ending = /\r\n$|[\r\n]$/.exec(parts.opening)?.[0] ?? "\n";
    const texts = source.split("\n");
    const endings = parts.yaml.match(/\r\n?|\n/g) ?? [];
    const originals = toLineFeeds(parts.yaml).split("\n");
    this.#lines = endings.map((ending, index) => {
      const [text = "", original] = [texts[index], originals[index]];
      return { text, ending, original: original === text ? undefined : original };
    });
  }

  /** The header as it now stands, every scalar as text. */
  get written(): Record<string, unknown> {
    const document = parseYaml(this.#source());
    const fields = toWrittenText(document.contents, document);
    return isRecord(fields) ? fields : {};
  }

  /** The header as it now stands, with YAML's own types. */
  get raw(): Record<string, unknown> {
    try {
      return parseYaml(this.#source()).toJS() ?? {};
    } catch {
      throw uneditable("an alias depends on a value that has to change");
    }
  }

  /** Replaces a value where it stands. A new key goes before `before`, or else last. */
  set(path: KeyPath, value: unknown, options: { remarks?: Remarks; before?: string } = {}): void {
    if (typeof value === "string" && !options.remarks && this.#setWithinLine(path, value)) return;
    const key = path.at(-1) as string;
    const parent = path.length === 2 ? this.#openMap(path[0]) : null;
    const siblings = this.#entries(parent);
    const existing = siblings.find((entry) => entry.key === key);
    const indent = siblings[0]?.indent ?? (parent ? parent.indent + 2 : 0);

    const next = siblings.find((entry) => entry.key === options.before);
    const last = siblings.at(-1)?.end ?? parent?.end ?? this.#lines.length;
    const start = existing?.start ?? (next ? this.#commentsStart(next) : last);
    const within = [
      ...(existing ? this.#commentsIn(existing) : []),
      ...(options.remarks?.within ?? []),
    ];

    const lines = renderEntry(key, value);
    // An author who writes dates bare has chosen how they read; a new date should look the same.
    if (isBareDate(existing?.value) && DATE.test(String(value))) lines[0] = `${key}: ${value}`;
    if (within.length === 1) lines[0] += ` ${within.pop()}`;
    const placed = [...(options.remarks?.above ?? []), ...within, ...lines];
    this.#splice(
      start,
      existing?.end ?? start,
      placed.map((line) => " ".repeat(indent) + line),
    );
  }

  /** Removes an entry with its comments, and a parent that this leaves empty. */
  take(path: KeyPath): Remarks {
    const holder = this.written[path[0]];
    if (path.length === 2 && !(isRecord(holder) && path[1] in holder))
      return { above: [], within: [] };
    const parent = path.length === 2 ? this.#openMap(path[0]) : null;
    const siblings = this.#entries(parent);
    const entry = siblings.find(({ key }) => key === path.at(-1));
    if (!entry) return { above: [], within: [] };

    const start = this.#commentsStart(entry);
    const above = this.#lines.slice(start, entry.start).map(({ text }) => text.trim());
    const within = this.#commentsIn(entry);
    this.#splice(start, entry.end, []);
    if (parent && siblings.length === 1) {
      const outer = this.take([path[0]]);
      above.unshift(...outer.above, ...outer.within);
    }
    return { above, within };
  }

  /** Removes an entry and leaves its comments behind. */
  remove(path: KeyPath): void {
    const at = this.#entries(null).find(({ key }) => key === path[0]);
    const start = at ? this.#commentsStart(at) : 0;
    const { above, within } = this.take(path);
    this.#splice(start, start, [...above, ...within]);
  }

  /** Whether a top-level value is a map in braces. */
  isFlow(key: string): boolean {
    const value = this.#entries(null).find((entry) => entry.key === key)?.value;
    return isMap(value) && value.flow === true;
  }

  /** Writes a top-level map in braces as a block. */
  unfold(key: string): void {
    this.#openMap(key);
  }

  renameKey(from: string, to: string): void {
    const line = this.#lines[this.#entries(null).find(({ key }) => key === from)?.start ?? -1];
    if (line) line.text = line.text.replace(from, () => to);
  }

  /** The whole file, stored the way it came. Without `mend`, lines keep the faults that they had. */
  toBytes({ mend = true }: { mend?: boolean } = {}): Buffer {
    const faults = parseYaml(this.#source()).errors;
    if (faults.length > 0 || !isRecord(this.raw)) throw uneditable("its YAML is too unusual");
    const yaml = this.#lines
      .map(({ text, ending, original }) => (mend ? text : (original ?? text)) + ending)
      .join("");
    return encodeText({ ...this.#stored, text: joinFrontmatter({ ...this.#parts, yaml }) });
  }

  /** Keeps a value's quotes and the rest of its line, and a map in braces in them. False if it cannot. */
  #setWithinLine(path: KeyPath, value: string): boolean {
    const source = this.#source();
    const document = parseYaml(source);
    const holder = path.length === 2 ? document.get(path[0], true) : document.contents;
    if (!isMap(holder) || (holder.flow && path.length === 1) || !/^[\w.+-]+$/.test(value))
      return false;
    const key = path.at(-1) as string;
    const node = holder.get(key, true);
    const quoted = JSON.stringify(value);
    let edit: { from: number; to: number; text: string } | undefined;
    if (isScalar(node) && node.range && node.value !== null && !node.type?.startsWith("BLOCK")) {
      const [from, to] = node.range;
      const mark = /^["']/.exec(source.slice(from, to))?.[0];
      // Whether a bare value needs quotes is for `renderEntry` to say.
      if (mark || holder.flow) edit = { from, to, text: mark ? mark + value + mark : quoted };
    } else if (holder.flow && holder.range && holder.items.length > 0 && !holder.has(key)) {
      const from = holder.range[0] + 1;
      const entry = `${JSON.stringify(key)}: ${quoted},`;
      edit = { from, to: from, text: /\s/.test(source.charAt(from)) ? ` ${entry}` : `${entry} ` };
    }
    if (!edit || source.slice(edit.from, edit.to).includes("\n")) return false;
    const at = source.slice(0, edit.from).split("\n").length - 1;
    const edited = source.slice(0, edit.from) + edit.text + source.slice(edit.to);
    this.#splice(at, at + 1, edited.split("\n").slice(at, at + 1));
    return true;
  }

  #source(): string {
    return this.#lines.map(({ text }) => `${text}\n`).join("");
  }

  #splice(start: number, end: number, texts: readonly string[]): void {
    const ending = (start < end && this.#lines[start]?.ending) || this.#ending;
    this.#lines.splice(start, end - start, ...texts.map((text) => ({ text, ending })));
  }

  /** The entries of the top level, or of the block map that is `parent`'s value. */
  #entries(parent: Extent | null): Extent[] {
    const source = this.#source();
    const map = parent ? parent.value : parseYaml(source).contents;
    if (!isMap(map)) return [];
    if (map.flow) throw uneditable("it is one flow map in braces");
    const positionAt = positionsIn(source);
    const places = (map as YAMLMap).items.map(({ key, value }) => {
      const { line, column } = positionAt(isNode(key) ? (key.range?.[0] ?? 0) : 0);
      return { key: String(key), start: line - 1, indent: column - 1, value };
    });
    return places.map((place, index) => {
      let end = places[index + 1]?.start ?? parent?.end ?? this.#lines.length;
      while (end - 1 > place.start && this.#isBetweenEntries(end - 1, place.indent)) end--;
      return { ...place, end };
    });
  }

  /** Makes sure that `key` holds a block map, into which lines can be put. */
  #openMap(key: string): Extent {
    const find = (): Extent | undefined => this.#entries(null).find((entry) => entry.key === key);
    const found = find();
    if (found && isMap(found.value) && !found.value.flow) return found;

    const [written, raw] = [this.written[key] ?? {}, this.raw[key]];
    if (!isRecord(written)) throw uneditable(`"${key}" is not a map`);
    // Numbers go back as the text that was written, so that 1.10 does not become 1.1.
    const entries = Object.entries(isRecord(raw) ? raw : {}).map(([name, value]) => [
      name,
      typeof value === "number" && String(value) !== written[name] ? written[name] : value,
    ]);
    this.set([key], Object.fromEntries(entries));
    if (entries.length === 0) {
      const line = this.#lines[(find() as Extent).start] as Line;
      line.text = line.text.replace(" {}", "");
    }
    return find() as Extent;
  }

  #isBetweenEntries(index: number, indent: number): boolean {
    const text = this.#lines[index]?.text ?? "";
    return text.trim() === "" || (/^\s*#/.test(text) && text.indexOf("#") <= indent);
  }

  /** The first of the comment lines that stand directly above an entry. */
  #commentsStart({ start, indent }: Extent): number {
    let first = start;
    while (this.#lines[first - 1]?.text.startsWith(`${" ".repeat(indent)}#`)) first--;
    return first;
  }

  #commentsIn({ start, end }: Extent): string[] {
    const text = this.#lines
      .slice(start, end)
      .map((line) => `${line.text}\n`)
      .join("");
    const tokens = [...new Lexer().lex(text)];
    return tokens.filter(
      (token, index) => token.startsWith("#") && tokens[index - 1] !== CST.SCALAR,
    );
  }
}

function isBareDate(node: unknown): boolean {
  return isScalar(node) && node.type === "PLAIN" && DATE.test(String(node.value));
}

function uneditable(cause: string): SkillberthError {
  return new SkillberthError({
    kind: "unsafe",
    code: "header-uneditable",
    message: `The header cannot be edited safely: ${cause}.`,
    hint: advise`Find the fault with ${next("validate")}, and mend it by hand. The file was left as it is.`,
  });
}
