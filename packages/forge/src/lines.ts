import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { decodeText, encodeText } from "@skillberth/schema";
import { readIfPresent } from "@skillberth/workspace";
import { unsafe } from "./failures.js";

/** These files are committed, so a repository could aim one at any file of the user's. */
export function refuseLink(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  throw unsafe("link-refused", `${path} is a symbolic link.`, "Replace it with the real thing.");
}

/** The lines of a file however it was saved; none if it is missing. */
export function readLines(path: string): string[] {
  refuseLink(path);
  const bytes = readIfPresent(path);
  return bytes ? decodeLines(bytes).text.split(/\r\n?|\n/) : [];
}

/** Called before work is done, so that nothing happens which then cannot be recorded. */
export function checkAppendable(path: string): void {
  refuseLink(path);
  if (existsSync(path)) closeSync(openSync(path, "r+"));
}

/** Adds a line and never touches those before it, not even a torn one. */
export function appendLine(path: string, line: string): void {
  refuseLink(path);
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, "a+");
  try {
    const bytes = readFileSync(descriptor);
    const { text, encoding } = decodeLines(bytes);
    const halfCharacter = encoding !== "utf-8" && bytes.length % 2 === 1;
    const torn = halfCharacter || (text !== "" && !/[\r\n]$/.test(text));
    const added = encodeText({ text: `${torn ? "\n" : ""}${line}\n`, encoding, bom: false });
    writeFileSync(descriptor, Buffer.concat([Buffer.alloc(Number(halfCharacter)), added]));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A tear within a character must not change how the lines before it are read. */
function decodeLines(bytes: Buffer): ReturnType<typeof decodeText> {
  const even = decodeText(bytes.subarray(0, bytes.length & ~1));
  if (even.encoding.startsWith("utf-16")) return even;
  return { text: bytes.toString().replace(/^\uFEFF/, ""), encoding: "utf-8", bom: false };
}
