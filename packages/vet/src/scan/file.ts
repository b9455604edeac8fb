import { type MarkdownParts, positionsIn, scanMarkdown } from "@skillberth/schema";
import type { Collector } from "../collector.js";
import type { Grammar, Parse, Syntax } from "../grammars.js";
import type { Place } from "../report.js";

const MiB = 1024 * 1024;
const MAX_DERIVATIONS = 20_000;

/** One file being vetted. Its allowances are sizes, so the same bytes always stop at the same point. */
export class VettedFile {
  /** Why part of the file's code went unread. */
  gap: string | null = null;
  /** A parser met a syntax error, and text matching stood in for it. */
  fellBack = false;
  #toParse = 2 * MiB;
  #toParseAsMarkdown = MiB / 8;
  #toDerive: number;
  #derivations = 0;
  #positions: ReturnType<typeof positionsIn> | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly collector: Collector,
    private readonly parser: Parse,
    /** The texts of the skill's other files that hold a name. */
    readonly textsNaming: (name: string) => string[],
  ) {
    this.#toDerive = MiB + 3 * text.length;
  }

  placeAt(offset: number): Place {
    this.#positions ??= positionsIn(this.text);
    return { file: this.path, line: this.#positions(offset).line };
  }

  parse(grammar: Grammar, source: string, offset: number): Syntax | null {
    // Each call has a cost of its own, however short the source.
    this.#toParse -= source.length + 64;
    if (this.#toParse < 0) {
      this.gap ??= "more than 2 MiB of code needed parsing; the rest was matched as text";
      return null;
    }
    const syntax = this.parser(grammar, source, offset);
    if (!syntax?.clean) this.fellBack = true;
    // Shell that does not parse is still followed, word by word.
    if (!syntax && grammar !== "bash") this.gap ??= "the parser gave up on some of its code";
    return syntax;
  }

  /** Null once the allowance is spent: the parser is quadratic on some input. */
  parseMarkdown(passage: string): MarkdownParts | null {
    this.#toParseAsMarkdown -= passage.length;
    return this.#toParseAsMarkdown < 0 ? null : scanMarkdown(passage);
  }

  /** Whether this much more decoded or nested text may be read. */
  mayDerive(length: number): boolean {
    this.#toDerive -= length + 16;
    // Each waits its turn in memory, however short.
    if (++this.#derivations > MAX_DERIVATIONS) this.#toDerive = -1;
    if (this.#toDerive < 0) this.gap ??= "its encoded or nested text expands too far";
    return this.#toDerive >= 0;
  }
}
