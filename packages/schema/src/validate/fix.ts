import { SkillberthError } from "../errors.js";
import { HeaderEditor } from "../header/editor.js";
import { splitFrontmatter, toLineFeeds } from "../header/frontmatter.js";
import { toList } from "../header/lists.js";
import { isRecord } from "../header/model.js";
import { LIST_KEYS } from "../header/portable.js";
import { readHeader, TEXT_KEYS } from "../header/read.js";
import { nameProblem } from "../names.js";
import { decodeText, encodeText } from "../text.js";

/**
 * Makes the repairs that cannot change what the author meant, and leaves every other byte.
 * Text in a legacy encoding stays in it, since which one it is can only be guessed.
 */
export function fixHeader(content: Uint8Array, folderName: string | null = null): Buffer {
  const stored = fixStorage(content);
  try {
    // Keys first, since reading knows how to mend a value only under its proper key.
    return fixValues(fixKeys(stored), folderName);
  } catch (error) {
    // Validation still reports what is wrong with such a header.
    if (error instanceof SkillberthError) return stored;
    throw error;
  }
}

function fixStorage(content: Uint8Array): Buffer {
  const { text, encoding } = decodeText(content);
  const codes = readHeader(content).diagnostics.map(({ code }) => code);
  if (typeof splitFrontmatter(text) === "string") return Buffer.from(content);
  const lines = codes.includes("line-endings-cr") ? toLineFeeds(text) : text;
  const target = encoding === "windows-1252" ? encoding : "utf-8";
  return encodeText({ text: lines.trimStart(), encoding: target, bom: false });
}

function fixKeys(content: Buffer): Buffer {
  const editor = new HeaderEditor(content);
  const { written } = readHeader(content);
  for (const key of Object.keys(editor.raw)) {
    const lower = key.toLowerCase();
    if (key !== lower && lower in written && !(lower in editor.raw)) editor.renameKey(key, lower);
  }
  return editor.toBytes();
}

function fixValues(content: Buffer, folderName: string | null): Buffer {
  const editor = new HeaderEditor(content);
  const { written, header } = readHeader(content);
  const { raw } = editor;
  for (const key of [...TEXT_KEYS, "version"]) {
    const misread = raw[key] !== undefined && typeof raw[key] !== "string";
    if (misread && typeof written[key] === "string") editor.set([key], written[key]);
  }
  if (
    isRecord(raw.metadata) &&
    isRecord(written.metadata) &&
    typeof raw.metadata.version === "number"
  ) {
    editor.set(["metadata", "version"], written.metadata.version);
  }
  for (const key of LIST_KEYS) {
    if (typeof raw[key] === "string") editor.set([key], toList(raw[key]));
  }
  if (
    header.name === null &&
    !raw.name &&
    folderName !== null &&
    nameProblem(folderName) === null
  ) {
    editor.set(["name"], folderName, { before: Object.keys(editor.written)[0] });
  }
  return editor.toBytes();
}
