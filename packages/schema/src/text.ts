import { isUtf8 } from "node:buffer";
import { SkillberthError } from "./errors.js";

export type TextEncoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** Text, and how it was stored, so that it can be written back the same way. */
export interface DecodedText {
  text: string;
  encoding: TextEncoding;
  bom: boolean;
}

// Bytes 0x80 to 0x9F. Some Node 20 releases decode "windows-1252" as plain Latin-1.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Decodes a text file as editors save it. Bytes that are not Unicode are read as Windows-1252. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const encoding = detectEncoding(buffer);
  const text = decodeAs(buffer, encoding);
  const bom = text.startsWith("\uFEFF");
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

export function encodeText({ text, encoding, bom }: DecodedText): Buffer {
  const marked = bom ? `\uFEFF${text}` : text;
  switch (encoding) {
    case "utf-8":
      return Buffer.from(marked);
    case "utf-16le":
      return Buffer.from(marked, "utf16le");
    case "utf-16be":
      return Buffer.from(marked, "utf16le").swap16();
    case "windows-1252":
      return Buffer.from([...text].map(toWindows1252));
  }
}

/** Whether bytes hold something other than text, judged as git does: by an early NUL. */
export function isBinary(bytes: Uint8Array): boolean {
  return utf16Order(bytes) === null && bytes.subarray(0, 8000).includes(0);
}

/**
 * Whether a text file holds some words, without the cost of decoding it where its bytes can tell.
 *
 * @internal
 */
export function holdsText(bytes: Buffer, words: string): boolean {
  return utf16Order(bytes) ? decodeText(bytes).text.includes(words) : bytes.includes(words);
}

/**
 * Whatever JSON or YAML gave where text belongs. `String` throws on an object with a key `toString`.
 *
 * @internal
 */
export function asText(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Length in code points, which is how the specification counts. */
export function countCharacters(text: string): number {
  return [...text].length;
}

/** Orders by UTF-8 bytes, the same in every locale. */
export function compareText(left: string, right: string): number {
  // UTF-16 order differs from UTF-8 order only from the surrogates upward.
  if (/[\uD800-\uFFFF]/.test(left + right)) return Buffer.from(left).compare(Buffer.from(right));
  return left < right ? -1 : left > right ? 1 : 0;
}

function detectEncoding(buffer: Buffer): TextEncoding {
  return utf16Order(buffer) ?? (isUtf8(buffer) ? "utf-8" : "windows-1252");
}

function utf16Order(bytes: Uint8Array): "utf-16le" | "utf-16be" | null {
  if (bytes.length % 2 === 1) return null;
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (bytes.length < 8) return null;
  // Without a mark, an opening of ASCII text gives the order away.
  const opensWithAscii = (low: number): boolean =>
    [0, 2, 4, 6].every((at) => {
      const byte = bytes[at + low] as number;
      return bytes[at + 1 - low] === 0 && byte >= 0x09 && byte < 0x7f;
    });
  return opensWithAscii(0) ? "utf-16le" : opensWithAscii(1) ? "utf-16be" : null;
}

function decodeAs(buffer: Buffer, encoding: TextEncoding): string {
  switch (encoding) {
    case "utf-8":
      return buffer.toString();
    case "utf-16le":
      return buffer.toString("utf16le");
    case "utf-16be":
      return Buffer.from(buffer).swap16().toString("utf16le");
    case "windows-1252":
      return buffer
        .toString("latin1")
        .replace(/^\xef\xbb\xbf/, "")
        .replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
  }
}

function toWindows1252(character: string): number {
  const special = WINDOWS_1252.indexOf(character);
  if (special >= 0) return 0x80 + special;
  const code = character.codePointAt(0) as number;
  if (code <= 0xff) return code;
  throw new SkillberthError({
    kind: "unsafe",
    code: "encoding-not-utf8",
    message: `The file is not UTF-8, and its encoding cannot hold "${character}".`,
    hint: "Save the file as UTF-8 and try again.",
  });
}

/**
 * With a full stop, which a message lacks where it ends in someone's reason or a program's output.
 *
 * @internal
 */
export function sentence(text: string): string {
  return text.trimEnd().replace(/[^.!?]$/, "$&.");
}
