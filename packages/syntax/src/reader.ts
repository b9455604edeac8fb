import type { Extent, Form } from "./form.js";
import { loadTreeSitter } from "./grammar.js";
import { lowerJavaScript, lowerTsx, lowerTypeScript } from "./languages/javascript.js";
import type { Lower } from "./languages/lowering.js";
import type { Language } from "./languages/names.js";
import { lowerPython } from "./languages/python.js";

export interface ReadOptions {
  /** The part of the text that is code. Positions still count in the whole. Default: all of it. */
  within?: Extent;
  /** It stands in a document, and may hold prompts and `<placeholders>`. */
  isSample?: boolean;
}

/** Parses code and lowers it. It never fails: what it does not understand is in the form's `unread`. */
export type Reader = (language: Language, text: string, options?: ReadOptions) => Form;

let loading: Promise<Reader> | undefined;

export function loadReader(): Promise<Reader> {
  loading ??= load();
  return loading;
}

async function load(): Promise<Reader> {
  const [parse, { lowerShell }] = await Promise.all([
    loadTreeSitter(),
    import("./languages/shell.js"),
  ]);
  const lowerings: Record<Language, Lower> = {
    shell: lowerShell,
    python: lowerPython,
    javascript: lowerJavaScript,
    typescript: lowerTypeScript,
    tsx: lowerTsx,
  };
  return (language, text, { within = { from: 0, to: text.length }, isSample = false } = {}) =>
    lowerings[language]({ text, within, isSample }, parse);
}
