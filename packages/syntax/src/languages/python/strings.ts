import type { Node } from "../../form.js";
import { resolveEscapes } from "../escapes.js";
import type { Expressions } from "./expressions.js";

/** The characters at which a string may end, or something may start within it. */
const STOPS = /["'\\\n{}]/g;

/** Reads the string that the parser stands on, with the code in its braces, into `parts`. */
export function readString(parser: Expressions, parts: Node[]): void {
  const { text, word, within } = parser;
  const isRaw = word !== "" && /r/i.test(word);
  const isFormat = word !== "" && /[ft]/i.test(word);
  const mark = text[parser.to] as string;
  const quote = text.startsWith(mark.repeat(3), parser.to) ? mark.repeat(3) : mark;
  let from = parser.to + quote.length;
  /** Fields that are open at their conversion or format, which is no part of the text. */
  let open = 0;

  const takeUpTo = (to: number): void => {
    if (to <= from || open > 0) return;
    const raw = text.slice(from, to);
    const plain = isFormat ? raw.replace(/([{}])\1/g, "$1") : raw;
    parser.quoted.push({ from, to });
    parts.push({ kind: "text", text: isRaw ? plain : resolveEscapes(plain), from, to });
  };

  for (let at = from; ; at++) {
    STOPS.lastIndex = at;
    at = STOPS.test(text) ? STOPS.lastIndex - 1 : within.to;
    const stop = text[at];
    if (at >= within.to || (stop === "\n" && quote === mark && open === 0)) parser.fail();
    if (text.startsWith(quote, at)) {
      takeUpTo(at);
      parser.resume(at + quote.length);
      return;
    }
    if (stop === "\\") at += escapeLength(text, at, isRaw, isFormat);
    else if (!isFormat) continue;
    else if (stop === "}" && open > 0) [open, from] = [open - 1, at + 1];
    else if (stop === "{" && text[at + 1] === "{" && open === 0) at++;
    else if (stop === "{") {
      takeUpTo(at);
      const field = parser.field(at + 1);
      parts.push(open === 0 ? field : { kind: "test", parts: [field], from: at, to: field.to });
      open++;
      at = parser.from - 1;
    }
  }
}

/** How many characters after a backslash belong to it. */
function escapeLength(text: string, at: number, isRaw: boolean, isFormat: boolean): number {
  if (text.startsWith("\r\n", at + 1)) return 2;
  if (!isFormat) return 1;
  if (!isRaw && text.startsWith("N{", at + 1)) return 2;
  return text[at + 1] === "{" || text[at + 1] === "}" ? 0 : 1;
}
