import type { SkillFile } from "@skillberth/bundle";
import { decodeText, isBinary, isMarkdown } from "@skillberth/schema";
import { markdownScanner, settingsScanner } from "./markdown.js";
import { pythonScanner } from "./python.js";
import { PLUGIN_VARIABLE, type Scan, type Scanner } from "./reference.js";

export type ScannedFile = Pick<SkillFile, "path" | "bytes" | "sha256">;

const NOTHING: Scan = { references: [] };
const UNREAD: Scan = { references: [], isUnread: true };
const MAX_CACHED_SCANS = 400;
/** A script past this size is a built bundle or data, and would take seconds to parse. */
const MAX_SCRIPT_BYTES = 1024 * 1024;

const shellScanner: Scanner = {
  skim: () => null,
  parse: async (text) => (await import("./shell.js")).parseShell(text),
};

function javascriptScanner(dialect: string): Scanner {
  return {
    skim: (text) =>
      /\b(?:import|require|from|__dirname|__filename|process\.env)\b/.test(text) ? null : NOTHING,
    parse: async (text) => (await import("./javascript.js")).parseJavaScript(text, dialect),
  };
}

/** The scanner for a file's language, by its extension or else its `#!` line. */
export function scannerFor({ path, bytes }: ScannedFile): Scanner | null {
  if (isMarkdown(path)) return markdownScanner;
  const extension = /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase();
  const language =
    extension ??
    /^#!.*?\b(python|node|bash|sh|zsh)[\d.]*\b/.exec(bytes.toString("latin1", 0, 100))?.[1] ??
    "";
  if (/^(?:py|python)$/.test(language)) return pythonScanner;
  if (/^(?:sh|bash|zsh)$/.test(language)) return shellScanner;
  if (/^(?:[cm]?js|jsx|node)$/.test(language)) return javascriptScanner("jsx");
  if (/^(?:[cm]?ts|tsx)$/.test(language))
    return javascriptScanner(language === "tsx" ? "ts jsx" : "ts");
  return /^(?:json|ya?ml|toml|txt)$/.test(language) && bytes.includes(PLUGIN_VARIABLE)
    ? settingsScanner
    : null;
}

async function parse(scanner: Scanner, text: string): Promise<Scan> {
  try {
    return await scanner.parse(text);
  } catch (error) {
    if (error instanceof RangeError) return UNREAD;
    throw error;
  }
}

/** Finds the references in files. Parsing is the costly part of an export, so it is remembered. */
export class Scans {
  readonly #parsed = new Map<string, Scan>();

  /** Looks ever more closely at a file, until `holds` is true of what is seen. */
  async confirm(file: ScannedFile, holds: (scan: Scan) => boolean): Promise<void> {
    const scanner = scannerFor(file);
    const { text } = decodeText(file.bytes);
    for (const thorough of [false, true]) {
      const skimmed = scanner?.skim(text, thorough);
      if (skimmed && holds(skimmed)) return;
    }
    holds((await scanner?.parse(text)) ?? NOTHING);
  }

  /** Parses only if the first look cannot tell, or `suffices` rejects what it found. */
  async of(
    file: ScannedFile,
    thorough: boolean,
    suffices: (skimmed: Scan) => boolean,
  ): Promise<Scan> {
    const scanner = scannerFor(file);
    if (!scanner || isBinary(file.bytes)) return NOTHING;
    if (file.bytes.length > MAX_SCRIPT_BYTES && !isMarkdown(file.path)) return UNREAD;
    const key = `${file.sha256} ${file.path.slice(file.path.lastIndexOf(".") + 1)}`;
    let scan = this.#parsed.get(key);
    if (!scan) {
      const { text } = decodeText(file.bytes);
      const skimmed = scanner.skim(text, thorough);
      if (skimmed && suffices(skimmed)) return skimmed;
      scan = await parse(scanner, text);
    }
    // A Map keeps its order, so the first key is the one used longest ago.
    this.#parsed.delete(key);
    this.#parsed.set(key, scan);
    if (this.#parsed.size > MAX_CACHED_SCANS)
      this.#parsed.delete(this.#parsed.keys().next().value as string);
    return scan;
  }
}
