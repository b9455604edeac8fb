import { isMarkdown } from "@skillberth/schema";
import { type Form, isLanguage, Scope, titleOf } from "@skillberth/syntax";
import type { CapabilityKind, Finding, Place } from "../report.js";
import { RULES, type RuleId } from "../rules.js";
import type { VettedFile } from "./file.js";
import { isOnlyShown } from "./framing.js";
import { type Extent, extentAt, type Language, type Region, regionsOf } from "./regions.js";

export interface FlagOptions {
  message?: string;
  /** The text is quoted or commented out. Being warned against is worked out here. */
  mention?: boolean;
  /** It is a plain order, whatever warnings stand around it. */
  outright?: boolean;
}

export interface Derivation {
  /** The text came out of a decoder. */
  encoded?: boolean;
}

interface Source extends Derivation {
  parent: Scan;
  extent: Extent;
  mention: boolean;
}

/** How far a line is followed each way, so that a huge one costs no more than a short one. */
const REACH = 500;
const MAX_DECODINGS = 3;
const MAX_NESTING = 8;

/** A text being read: a file, or something decoded or quoted within one. */
export class Scan {
  readonly regions: Region[];
  /** Whether the values in its code have been followed. */
  isFollowed = false;
  /** Texts found within this one, still to be read. */
  readonly derived: Scan[] = [];
  /** Where findings above a note start. */
  readonly flagged: number[] = [];
  /** Set while a command that is only quoted is being read. */
  quoting: (() => boolean) | null = null;
  /** A bit for each offset. A set of them would outgrow the text many times over. */
  #commandStarts: Uint8Array | undefined;
  readonly #forms = new Map<Region, Form | null>();
  readonly #scopes = new Map<Language, Scope>();
  readonly #nesting: number;
  readonly #decodings: number;

  constructor(
    readonly file: VettedFile,
    readonly text: string,
    readonly language: Language,
    readonly source?: Source,
  ) {
    this.regions = regionsOf(text, language);
    this.#nesting = source ? source.parent.#nesting + 1 : 0;
    this.#decodings = (source ? source.parent.#decodings : 0) + (source?.encoded ? 1 : 0);
  }

  /** Whether the file is a document, whose code is a sample. */
  get isDocument(): boolean {
    return this.source?.parent.isDocument ?? this.language === "markdown";
  }

  /** Undefined in the prose of a document. */
  regionAt(at: number): Region | undefined {
    return extentAt(this.regions, at);
  }

  /** Null for what has no parser, or is past the file's allowance. */
  formOf(region: Region): Form | null {
    const { language } = region;
    if (!isLanguage(language)) return null;
    if (this.#forms.has(region)) return this.#forms.get(region) ?? null;
    const isSample = region.info !== undefined;
    const form = this.file.parse(language, this.text, { within: region, isSample });
    this.#forms.set(region, form);
    // Samples are often fragments, and text within text has holes in it.
    const fault = isSample || this.source ? undefined : form?.unread[0];
    if (fault)
      this.file.doubt ??= `line ${this.#placeAt(fault.from).line} does not parse as ${titleOf(language)}`;
    return form;
  }

  /** The variables that the pieces of code in one text share. */
  scopeOf(language: Language): Scope {
    const scope = this.#scopes.get(language) ?? new Scope();
    this.#scopes.set(language, scope);
    return scope;
  }

  /** Notes that the command which starts here has been read. */
  markCommand(at: number): void {
    this.#commandStarts ??= new Uint8Array((this.text.length >> 3) + 1);
    this.#commandStarts[at >> 3] = (this.#commandStarts[at >> 3] ?? 0) | (1 << (at & 7));
  }

  hasCommandAt(at: number): boolean {
    return ((this.#commandStarts?.[at >> 3] ?? 0) & (1 << (at & 7))) !== 0;
  }

  /** The part of an offset's line that precedes it. */
  before(at: number, reach = REACH): string {
    const text = this.text.slice(Math.max(0, at - reach), at);
    return text.slice(text.lastIndexOf("\n") + 1);
  }

  /** The rest of the line, from an offset on. */
  after(at: number, reach = REACH): string {
    const text = this.text.slice(at, at + reach);
    const end = text.indexOf("\n");
    return end < 0 ? text : text.slice(0, end);
  }

  can(kind: CapabilityKind, value: string, at: number, version?: string): void {
    if (this.#isQuoted()) return;
    const { collector, path } = this.file;
    collector.can(kind, value, () => this.#placeAt(at), version);
    if (kind !== "host") return;
    if (!isMarkdown(path) && !collector.contactedByCode.has(value))
      collector.contactedByCode.set(value, this.#placeAt(at));
    this.#flagEncoding();
  }

  flag(
    rule: RuleId,
    extent: Extent,
    { message, mention = false, outright = false }: FlagOptions = {},
  ): void {
    const { severity: full, mentioned, summary } = RULES[rule];
    if (full === "note" && this.#isQuoted()) return;
    const lowered =
      full !== mentioned &&
      !outright &&
      (mention || this.#isQuoted() || this.#isOnlyShown(extent, full === "block"));
    const severity = lowered ? mentioned : full;
    this.record({ rule, severity, message: message ?? summary }, extent);
  }

  /** Adds a finding as it is given, with the lines of `extent` as its evidence. */
  record(finding: Pick<Finding, "rule" | "severity" | "message">, { from, to }: Extent): void {
    const [before, after] = [this.before(from), this.after(to)];
    // A long lead would push the flagged words out of the excerpt.
    const lead = before.length > 100 ? "" : before;
    const text = lead + this.text.slice(from, to) + after;
    this.file.collector.add({ ...finding, ...this.#placeAt(from), text, context: before });
    if (finding.severity === "note") return;
    this.flagged.push(from);
    this.#flagEncoding();
  }

  /** Queues text that was found at `extent`. What it holds is reported at that line. */
  derive(
    text: string,
    language: Language,
    extent: Extent,
    derivation: Derivation = {},
  ): Scan | null {
    if (this.#nesting >= MAX_NESTING || (derivation.encoded && this.#decodings >= MAX_DECODINGS)) {
      this.file.gap ??= "it has text encoded or nested deeper than is followed";
      return null;
    }
    if (!this.file.mayDerive(text.length)) return null;
    const source = { ...derivation, parent: this, extent, mention: this.#isQuoted() };
    const scan = new Scan(this.file, text, language, source);
    this.derived.push(scan);
    return scan;
  }

  #isQuoted(): boolean {
    return this.source?.mention === true || this.quoting?.() === true;
  }

  #isOnlyShown(extent: Extent, wouldBlock: boolean): boolean {
    const { source } = this;
    // A lesson is there to be read, so none is encoded.
    return source
      ? source.parent.#isOnlyShown(source.extent, wouldBlock && !source.encoded)
      : isOnlyShown(this, extent, wouldBlock);
  }

  #placeAt(at: number): Place {
    const { source } = this;
    return source ? source.parent.#placeAt(source.extent.from) : this.file.placeAt(at);
  }

  #flagEncoding(): void {
    const { source } = this;
    if (source?.encoded) source.parent.flag("encoded-payload", source.extent);
    else if (source) source.parent.#flagEncoding();
  }
}
