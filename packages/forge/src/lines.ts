import { accessSync, constants, lstatSync } from "node:fs";
import { decodeText, encodeText, unsafe } from "@skillberth/schema";
import { readIfPresent, type Transaction } from "@skillberth/workspace";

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

/** Adds a line and keeps every byte before it, even of a torn line. Once in a transaction. */
export function appendLine(transaction: Transaction, path: string, line: string): void {
  refuseLink(path);
  const current = transaction.current(path);
  const present = readIfPresent(current);
  // A swap would get past a file that was made read-only.
  if (present) accessSync(current, constants.W_OK);
  const bytes = present ?? Buffer.alloc(0);
  const { text, encoding } = decodeLines(bytes);
  const halfCharacter = encoding !== "utf-8" && bytes.length % 2 === 1;
  const torn = halfCharacter || (text !== "" && !/[\r\n]$/.test(text));
  const added = encodeText({ text: `${torn ? "\n" : ""}${line}\n`, encoding, bom: false });
  transaction.writeFile(path, Buffer.concat([bytes, Buffer.alloc(Number(halfCharacter)), added]));
}

/** A tear within a character must not change how the lines before it are read. */
function decodeLines(bytes: Buffer): ReturnType<typeof decodeText> {
  const even = decodeText(bytes.subarray(0, bytes.length & ~1));
  if (even.encoding.startsWith("utf-16")) return even;
  return { text: bytes.toString().replace(/^\uFEFF/, ""), encoding: "utf-8", bom: false };
}
