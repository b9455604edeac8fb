import type { Extent, Form } from "./form.js";
import { loadTreeSitter, type Parse } from "./grammar.js";
import { lowerGo } from "./languages/go.js";
import { lowerJavaScript, lowerTsx, lowerTypeScript } from "./languages/javascript.js";
import type { Lower } from "./languages/lowering.js";
import { lowerMakefile } from "./languages/make.js";
import { type Language, languageOfFile } from "./languages/names.js";
import { lowerNotebookWith } from "./languages/notebook.js";
import { lowerPackageScripts } from "./languages/package-scripts.js";
import { lowerPowerShell } from "./languages/powershell.js";
import { lowerPython } from "./languages/python/statements.js";
import { lowerShell } from "./languages/shell.js";

export interface ReadOptions {
  /** The part of the text that is code. Positions still count in the whole. Default: all of it. */
  within?: Extent;
  /** It stands in a document, and may hold prompts and `<placeholders>`. */
  isSample?: boolean;
}

/** Parses code and lowers it. It never fails: what it does not understand is in the form's `unread`. */
export type Reader = (language: Language, text: string, options?: ReadOptions) => Form;

const LOWERINGS: Record<Language, Lower> = {
  shell: lowerShell,
  python: lowerPython,
  javascript: lowerJavaScript,
  typescript: lowerTypeScript,
  tsx: lowerTsx,
  powershell: lowerPowerShell,
  go: lowerGo,
  make: lowerMakefile,
  notebook: lowerNotebookWith((language) => LOWERINGS[language]),
  "package-scripts": lowerPackageScripts,
};

const NEEDS_GRAMMAR = /^(?:javascript|typescript|tsx|powershell|go)$/;

const NOT_LOADED = new Error("tree-sitter is not loaded yet.");
let loading: Promise<void> | undefined;
let parse: Parse = () => {
  throw NOT_LOADED;
};

const read: Reader = (language, text, options = {}) => {
  const { within = { from: 0, to: text.length }, isSample = false } = options;
  return LOWERINGS[language]({ text, within, isSample }, parse);
};

export async function loadReader(): Promise<Reader> {
  loading ??= loadTreeSitter().then((loaded) => {
    parse = loaded;
  });
  await loading;
  return read;
}

/**
 * Runs a job that may read code, without loading tree-sitter unless it proves to be needed. The job
 * is then broken off and started again, so it must change nothing outside itself. The `paths` of the
 * files that it will read can spare it that false start.
 */
export async function withReader<T>(
  job: (read: Reader) => T,
  paths: readonly string[] = [],
): Promise<T> {
  if (loading || paths.some((path) => NEEDS_GRAMMAR.test(languageOfFile(path) ?? "")))
    return job(await loadReader());
  try {
    return job(read);
  } catch (error) {
    if (error !== NOT_LOADED) throw error;
    return job(await loadReader());
  }
}
