import type { SkillFile } from "@skillberth/bundle";
import { decodeText, holdsText, isBinary, isMarkdown } from "@skillberth/schema";
import { type Language, languageOfFile, languageOfShebang } from "@skillberth/syntax";
import type { Scripting } from "./code.js";
import { markdownScanner, settingsScanner } from "./markdown.js";
import { PLUGIN_VARIABLE, type Scan, type Scanner } from "./reference.js";

export type ScannedFile = Pick<SkillFile, "path" | "bytes" | "sha256">;

const NOTHING: Scan = { references: [] };
const UNREAD: Scan = { references: [], isUnread: true };
const MAX_CACHED_SCANS = 400;
/** A script past this size is a built bundle or data, and would take seconds to parse. */
const MAX_SCRIPT_BYTES = 1024 * 1024;

const CLIMBS = /\.\.[/"']|parents\[|pardir|\.parent\b[\s\S]*\.parent\b|dirname[\s\S]*dirname/;
const LOADS = /\b(?:import|require|from|__dirname|__filename|process\.env)\b/;
const FINDS_ITSELF = /\$PS(?:ScriptRoot|CommandPath)|CLAUDE_PLUGIN_ROOT/i;

function codeScanner(language: Scripting, skim: Scanner["skim"]): Scanner {
  return { skim, parse: async (text) => (await import("./code.js")).scanCode(language, text) };
}

const skimJavaScript: Scanner["skim"] = (text) => (LOADS.test(text) ? null : NOTHING);

const SCANNERS: Partial<Record<Language, Scanner>> = {
  shell: codeScanner("shell", () => null),
  javascript: codeScanner("javascript", skimJavaScript),
  typescript: codeScanner("typescript", skimJavaScript),
  tsx: codeScanner("tsx", skimJavaScript),
  powershell: codeScanner("powershell", (text) => (FINDS_ITSELF.test(text) ? null : NOTHING)),
  python: codeScanner("python", async (text, thorough) => {
    const computes = text.includes("__file__") && (thorough || CLIMBS.test(text));
    if (computes || text.includes(PLUGIN_VARIABLE) || /sys\.path.*\.\./.test(text)) return null;
    if (/[;:][ \t]*(?:from [\w.]+ )?import /.test(text)) return null;
    return (await import("./code.js")).skimPython(text);
  }),
};

/** The scanner for a file's language, by its extension or else its `#!` line. */
export function scannerFor({ path, bytes }: ScannedFile): Scanner | null {
  if (isMarkdown(path)) return markdownScanner;
  if (/\.(?:json|ya?ml|toml|txt)$/i.test(path))
    return holdsText(bytes, PLUGIN_VARIABLE) ? settingsScanner : null;
  const language = /\.[^./]+$/.test(path)
    ? languageOfFile(path)
    : languageOfShebang(bytes.toString("latin1", 0, 100));
  return (language && SCANNERS[language]) ?? null;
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
      const skimmed = await scanner?.skim(text, thorough);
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
      const skimmed = await scanner.skim(text, thorough);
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
