import { posix } from "node:path";
import { decodeText, holdsText, positionsIn } from "@skillberth/schema";
import {
  type Form,
  type Language,
  type MarkdownParts,
  type ReadOptions,
  scanMarkdown,
} from "@skillberth/syntax";
import type { Follower } from "../code/follower.js";
import type { Collector } from "../collector.js";
import type { Written } from "../flow/written.js";
import type { Place } from "../report.js";
import type { Reading } from "../skill/reading.js";

const MiB = 1024 * 1024;
/** For each character, against Python's parser. In shell every second one can be a word. */
const MEMORY_NEEDED: Partial<Record<Language, number>> = { python: 1, shell: 4 };
const MAX_DERIVATIONS = 20_000;

/** One file being vetted. Its allowances are sizes, so the same bytes always stop at the same point. */
export class VettedFile {
  /** Why part of the file's code went unread. */
  gap: string | null = null;
  /** Why its code may do more than was seen. That needs a review only if its text shows signs. */
  doubt: string | null = null;
  /** A plugin has the agent load it as a prompt, whatever its path. */
  isPrompt = false;
  #toParse = 4 * MiB;
  #toParseAsMarkdown = MiB / 8;
  #toDerive: number;
  #derivations = 0;
  #positions: ReturnType<typeof positionsIn> | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    private readonly reading: Reading,
    readonly written: Written,
  ) {
    this.#toDerive = MiB + 3 * text.length;
  }

  get collector(): Collector {
    return this.reading.collector;
  }

  get follower(): Follower {
    return this.reading.follower;
  }

  /**
   * The texts of the skill's other files that name this one, each with the name that it must use.
   * Where files share a name, it means this one only from beside it, or with its folder in front.
   */
  referrers(): { text: string; name: string }[] {
    const others = this.reading.tree.files.filter(({ path }) => path !== this.path);
    const bare = posix.basename(this.path);
    const isShared = others.some(({ path }) => posix.basename(path) === bare);
    const folder = posix.dirname(this.path);
    return others.flatMap(({ path, bytes }) => {
      const isClear = !isShared || folder === "." || posix.dirname(path) === folder;
      const name = isClear ? bare : `${posix.basename(folder)}/${bare}`;
      return holdsText(bytes, name) ? { text: decodeText(bytes).text, name } : [];
    });
  }

  placeAt(offset: number): Place {
    this.#positions ??= positionsIn(this.text);
    return { file: this.path, line: this.#positions(offset).line };
  }

  parse(language: Language, text: string, options: ReadOptions): Form | null {
    const { from = 0, to = text.length } = options.within ?? {};
    // Each call has a cost of its own.
    const cost = (to - from + 32) * (MEMORY_NEEDED[language] ?? 2);
    if (cost <= this.#toParse) {
      this.#toParse -= cost;
      return this.reading.reader(language, text, options);
    }
    this.gap ??= "it has more code than is parsed; the rest was matched as text";
    return null;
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
