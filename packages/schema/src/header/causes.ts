// Names what an editor, a terminal or a clipboard did to a file.
import { type Position, positionsIn } from "../diagnostic.js";
import type { DecodedText } from "../text.js";
import type { HeaderCode } from "../validate/codes.js";
import { COLOUR_CODES, ZERO_WIDTH } from "./yaml.js";

export type Report = (code: HeaderCode, message: string, at?: Position) => void;

const ZERO_WIDTH_IN_KEY = new RegExp(`^[ \\w-]{0,80}${ZERO_WIDTH.source}[^\\s:]{0,80}:`, "m");

/** The first thing in a header's YAML that its author cannot see. */
export function unseenIn(yaml: string): { message: string; index: number } | null {
  const control = /[^\P{Cc}\t\r\n]/u.exec(yaml);
  if (control) {
    const what = yaml.match(COLOUR_CODES)
      ? "terminal colour codes, as when a program's output is saved"
      : `the control character ${JSON.stringify(control[0])}`;
    const message = `The header holds ${what}. Strict YAML parsers refuse it.`;
    return { message, index: control.index };
  }
  const index = yaml.search(ZERO_WIDTH_IN_KEY);
  const message = "This key holds an invisible character, so agents do not find it.";
  return index < 0 ? null : { message, index };
}

export function reportEncoding({ text, encoding, bom }: DecodedText, report: Report): void {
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

export function whyNoHeader(text: string): string {
  if (text.trim() === "") return "The file is empty.";
  if (text.slice(0, 200).includes("\0")) return "The file is not UTF-8 or UTF-16 text.";
  if (text.slice(0, 200).match(COLOUR_CODES)) {
    return "Terminal colour codes hide the header's --- line, as when a program's output is saved.";
  }
  const late = /^---[ \t]*\r?\n(?:name|description):/m.exec(text.slice(0, 4096));
  if (late) {
    return `Text stands above the header on line ${positionsIn(text)(late.index).line}, so it is not read as one.`;
  }
  const [, opening] =
    /^\s*([-+–—=_][^\r\n]{0,20})[\r\n]+(?:name|description) ?[:=]/.exec(text) ?? [];
  if (opening) return `The header opens with "${opening}"; it needs exactly three hyphens.`;
  return /^\s*(?:name|description):/.test(text)
    ? "The header has no opening --- line."
    : "The file does not start with a header between two --- lines.";
}
