// A one-file workflow may be plain Markdown. Its file's name and its title then stand for a header.
import { decodeText, encodeText } from "../text.js";
import { splitFrontmatter } from "./frontmatter.js";
import { writeHeader } from "./write.js";

const TITLE = /^\s*#{1,6}[ \t]+(\S[^\r\n]*)/;

/** Null unless the text begins with a heading, since anything else may be a header gone wrong. */
export function impliedFields(
  text: string,
  name: string,
): { name: string; description: string } | null {
  const title = TITLE.exec(text)?.[1];
  return title === undefined
    ? null
    : { name, description: title.replace(/[ \t]#+\s*$/, "").trim() };
}

/** The file with its implied header written out, or as it is if it has a header or implies none. */
export function withImpliedHeader(content: Uint8Array, name: string): Buffer {
  const stored = decodeText(content);
  const fields = splitFrontmatter(stored.text) === "missing" && impliedFields(stored.text, name);
  if (!fields) return Buffer.from(content);
  const ending = /\r\n?|\n/.exec(stored.text)?.[0] ?? "\n";
  return encodeText({
    ...stored,
    text: writeHeader(fields).replaceAll("\n", ending) + stored.text,
  });
}
