import { isUtf8 } from "node:buffer";
import { unzipSync } from "node:zlib";
import { resolveEscapes } from "@skillberth/syntax";
import { type Extent, guessLanguage } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import type { Detector } from "../scan/triggers.js";

const MIN_LENGTH = 16;
const MAX_INFLATED = 1024 * 1024;
const RUN = /[A-Za-z0-9+/]*/y;
const RUN_BEFORE = /(?<=([A-Za-z0-9+/]{1,60}))/y;
/** Wrapped base64 goes on at the start of the next line. */
const WRAP = /\n[ \t]{0,40}(?=[A-Za-z0-9+/]{60}|[A-Za-z0-9+/]{2,76}={0,2}(?:["'\n]|$))/y;
const ESCAPES =
  /(?:\\x[\da-f]{2}|\\u00[\da-f]{2}|\\[01][0-7]{2}){8,4000}|(?:%[\da-f]{2}){8,4000}/gi;
const CHARACTER_CODES =
  /(?:fromCharCode|bytes|bytearray|chr, ?)[([ ]{1,3}((?:\d{2,3}, ?){7,4000}\d{2,3})/y;

export const ENCODED_TEXT: Detector[] = [
  { words: "*", look: decodeRun },
  {
    words: "fromcharcode bytes bytearray chr",
    look(scan, from) {
      CHARACTER_CODES.lastIndex = from;
      const [all, codes] = CHARACTER_CODES.exec(scan.text) ?? [];
      if (all && codes)
        vetDecoded(
          scan,
          { from, to: from + all.length },
          Buffer.from(codes.split(",").map(Number)),
        );
      return from;
    },
  },
];

/** Runs of `\x41`, `\101` or `%41`, which have no word for the prefilter to find. */
export function findEscapedText(scan: Scan): void {
  if (!["\\x", "\\u00", "\\1", "%6", "%7"].some((start) => scan.text.includes(start))) return;
  for (const { 0: run, index: from } of scan.text.matchAll(ESCAPES)) {
    const decoded = resolveEscapes(run.replaceAll("%", "\\x"));
    if (/^[ -~\n\t]+$/.test(decoded))
      vetDecoded(scan, { from, to: from + run.length }, Buffer.from(decoded));
  }
}

function decodeRun(scan: Scan, at: number): number {
  const { text } = scan;
  RUN_BEFORE.lastIndex = at;
  const from = at - (RUN_BEFORE.exec(text)?.[1]?.length ?? 0);
  let to = at;
  for (let lineStart = from; ; to = lineStart = WRAP.lastIndex) {
    RUN.lastIndex = to;
    RUN.test(text);
    to = WRAP.lastIndex = RUN.lastIndex;
    if (to - lineStart < 60 || (to - lineStart) % 4 !== 0 || !WRAP.test(text)) break;
  }
  if (to - from < MIN_LENGTH) return to;

  const run = text.slice(from, to);
  const encoding = /^(?:[\da-f]{2}){8,32}$/i.test(run.slice(0, 64)) ? "hex" : "base64";
  // Most runs are hashes, images or identifiers, and their first bytes show it.
  const opening = Buffer.from(run.slice(0, 32), encoding);
  if (isCompressed(opening) || /^[ -~\n\r\t]{6}|^(?:[ -~]\0){4}/.test(opening.toString("latin1"))) {
    vetDecoded(scan, { from, to }, Buffer.from(run.replace(/\s/g, ""), encoding));
  }
  return to;
}

function isCompressed(bytes: Buffer): boolean {
  return /^(?:1f8b08|78(?:9c|da|01))/.test(bytes.toString("hex", 0, 3));
}

function vetDecoded(scan: Scan, extent: Extent, decoded: Buffer): void {
  const bytes = isCompressed(decoded) ? inflate(scan, decoded) : decoded;
  if (!bytes) return;
  // PowerShell encodes its commands as UTF-16.
  const encoding = bytes[1] === 0 && bytes[3] === 0 ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const text = bytes.toString(encoding);
  if (encoding === "latin1" && !/^[ -~\s]{24}/.test(text)) return;
  const language = /^\s{0,9}[{[]\s{0,9}"|^<\w|^<\?xml/.test(text) ? "data" : guessLanguage(text);
  // The run itself may be huge; its start is enough to point at.
  scan.derive(
    text,
    language,
    { from: extent.from, to: Math.min(extent.to, extent.from + 64_000) },
    { encoded: true },
  );
}

function inflate(scan: Scan, bytes: Buffer): Buffer | null {
  if (scan.file.gap) return null;
  try {
    const inflated = unzipSync(bytes, { maxOutputLength: MAX_INFLATED });
    return scan.file.mayDerive(inflated.length) ? inflated : null;
  } catch (error) {
    if (error instanceof RangeError)
      scan.file.gap = "it has compressed text that expands past 1 MiB";
    return null;
  }
}
