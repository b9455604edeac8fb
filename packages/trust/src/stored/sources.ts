import { decodeText, parseDocument, unsafe } from "@skillberth/schema";
import { readIfPresent } from "@skillberth/workspace";
import { SOURCES, type StoredSources } from "../policy/formats.js";

/** A conflict here is never settled for the user: one side may have withdrawn what the other trusts. */
export function parseSources(content: Uint8Array, location: string): StoredSources {
  const { text } = decodeText(content);
  const line = text.split("\n").findIndex((one) => /^([<=>])\1{6}(\s|$)/.test(one)) + 1;
  if (line === 0) return parseDocument(SOURCES, text, location);
  throw unsafe(
    "sources-corrupt",
    `${location} cannot be read: line ${line} has a merge conflict marker. Two branches changed whom to trust, which a person has to settle.`,
    "Edit the file: keep the restrictions of both sides, and the sources and keys that both still want. Delete the <<<<<<<, ======= and >>>>>>> lines, check the commas, and add it to git.",
  );
}

export function readSources(file: string): StoredSources {
  const content = readIfPresent(file);
  return content ? parseSources(content, file) : {};
}
