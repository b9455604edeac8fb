import type { Extent } from "../../form.js";
import { HOLE } from "../../values.js";

const KEYWORDS = new Map(
  (
    "and as assert async await break class continue def del elif else except finally for from " +
    "global if import in is lambda nonlocal not or pass raise return try while with yield"
  )
    .split(" ")
    .map((word) => [word, word]),
);
/** By first character, longest first. */
const OPERATORS: string[][] = Array.from({ length: 128 }, () => []);
for (const operator of (
  "**= //= >>= <<= ... -> := == != <= >= += -= *= /= %= &= |= ^= @= ** // << >> " +
  "+ - * / % & | ^ ~ @ < > = . , : ; ! ( ) [ ] { }"
).split(" "))
  OPERATORS[operator.charCodeAt(0)]?.push(operator);

const STRING_PREFIX = /^(?:[rbuft]|[bft]r|r[bft])$/i;
const NUMBER = /0[xob][\da-f_]+|[\d_]*\.?[\d_]*(?:e[+-]?[\d_]+)?[jl]?/iy;
const PROMPT = />>>[ \n]/y;

function isWordCharacter(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || code === 95 || isDigit(code) || code > 160;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** Stands on one token at a time. A string's token is only its prefix: the parser reads the rest. */
export class Tokens {
  /** A keyword or an operator itself, or `name`, `number`, `string`, `newline`, `end` or `stray`. */
  type = "newline";
  /** The text of a name or a number, or a string's prefix. */
  word = "";
  from: number;
  to: number;
  /** Where the token before this one ended. */
  last: number;
  /** The column of the line's first token, or -1 at the end. */
  indent = 0;
  /** How many brackets are open. Within them, a line break is a blank. */
  brackets = 0;
  /** Comments, and what the parser adds of strings. */
  readonly quoted: Extent[] = [];

  constructor(
    readonly text: string,
    readonly within: Extent,
    readonly isSample: boolean,
  ) {
    this.from = this.to = this.last = within.from;
  }

  next(): void {
    const { text } = this;
    const startsLine = this.type === "newline";
    const end = this.within.to;
    let at = this.to;
    let lineStart = at;
    this.last = startsLine ? this.last : at;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code === 32 || code === 9 || code === 13 || code === 12 || code === 0xfeff) continue;
      if (code === 35) at = this.#comment(at) - 1;
      else if (code === 92 && text[at + 1] === "\n") at++;
      else if (code === 92 && text.startsWith("\r\n", at + 1)) at += 2;
      else if (code === 10 && (startsLine || this.brackets > 0)) lineStart = at + 1;
      else if (code === 62 && startsLine && this.isSample && this.#isPrompt(at)) {
        at += 2;
        lineStart = at + 2;
      } else break;
    }
    this.from = Math.min(at, end);
    if (startsLine) this.indent = at < end ? at - lineStart : -1;
    if (at < end) this.#read(at);
    else this.#take(startsLine || this.type === "end" ? "end" : "newline", end);
  }

  /** Goes on from an offset, as after a string. */
  resume(at: number): void {
    this.type = "stray";
    this.to = at;
    this.next();
  }

  endOfLine(at: number): number {
    const end = this.text.indexOf("\n", at);
    return end < 0 ? this.within.to : Math.min(end, this.within.to);
  }

  #read(at: number): void {
    const { text } = this;
    const code = text.charCodeAt(at);
    if (code === 10) this.#take("newline", at + 1);
    else if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(at + 1)))) {
      NUMBER.lastIndex = at;
      NUMBER.test(text);
      this.word = text.slice(at, NUMBER.lastIndex);
      this.#take("number", NUMBER.lastIndex);
    } else if (isWordCharacter(code) || code === 34 || code === 39) this.#word(at);
    else if (code === 36 && text.startsWith(HOLE, at)) {
      this.word = "$_";
      this.#take("name", at + HOLE.length);
    } else this.#operator(at, code);
  }

  #word(from: number): void {
    const { text } = this;
    const end = this.within.to;
    let to = from;
    let highest = 0;
    for (let code = text.charCodeAt(to); to < end && isWordCharacter(code); ) {
      highest |= code;
      code = text.charCodeAt(++to);
    }
    const word = text.slice(from, to);
    const after = text.charCodeAt(to);
    const isString = (after === 34 || after === 39) && (word === "" || STRING_PREFIX.test(word));
    // Python takes a name in bold or full-width letters for the plain one.
    this.word = highest > 127 ? word.normalize("NFKC") : word;
    this.#take(isString ? "string" : (word.length < 9 && KEYWORDS.get(word)) || "name", to);
  }

  #operator(at: number, code: number): void {
    if (code === 40 || code === 91 || code === 123) this.brackets++;
    else if ((code === 41 || code === 93 || code === 125) && this.brackets > 0) this.brackets--;
    for (const operator of OPERATORS[code] ?? []) {
      if (operator.length > 1 && !this.text.startsWith(operator, at)) continue;
      this.#take(operator, at + operator.length);
      return;
    }
    this.#take("stray", at + 1);
  }

  #comment(from: number): number {
    const to = this.endOfLine(from);
    this.quoted.push({ from, to });
    return to;
  }

  #isPrompt(at: number): boolean {
    PROMPT.lastIndex = at;
    return PROMPT.test(this.text);
  }

  #take(type: string, to: number): void {
    this.type = type;
    this.to = to;
  }
}
