/** `other` is code that has no parser here; `data` is JSON, XML and the like. */
export type Language = "markdown" | "shell" | "python" | "javascript" | "other" | "data";

export interface Extent {
  from: number;
  to: number;
}

export interface Region extends Extent {
  language: Language;
  /** What follows the opening fence. Absent when the region is a whole file. */
  info?: string;
}

const NAMES: Record<Language, string> = {
  markdown: "md markdown mdx mdc txt text rst adoc",
  shell: "sh bash zsh ksh dash shell command",
  python: "py pyw python python3 py3",
  javascript: "js mjs cjs jsx javascript node ts mts cts tsx typescript",
  other:
    "ps1 psm1 powershell pwsh bat cmd rb ruby pl perl php lua go rs rust c h cpp cs csharp java kt " +
    "swift r fish vbs applescript console dockerfile makefile mk yaml yml toml tf hcl sql",
  data: "json jsonl jsonc ipynb sig xml xsd svg html htm css csv tsv tex sty bib lock mermaid",
};
const BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([language, names]) =>
    names.split(" ").map((name) => [name, language as Language] as const),
  ),
);

const SHEBANG =
  /^#!.{0,100}?\b(?:(?<shell>(?:ba|z|k|da)?sh)\b|(?<python>python|uv)|(?<javascript>node|deno|bun|tsx))/;
const LOOKS_PYTHON =
  /^(?:import [\w.]+(?:, ?[\w.]+){0,9}(?: as \w+)?(?:$|;)|from [\w.]+ import |def \w+\()/m;
const LOOKS_JAVASCRIPT =
  /^(?:(?:const|let|var) [\w{[][^\n=]{0,80}= |import [^\n]{1,80} from ["']|require\(["']|fetch\()/m;
const FENCE = /```+|~~~+/g;
const BEFORE_FENCE = /(?<=(?:^|\n)[ \t>]{0,40}(?:[-*+] |\d{1,3}[.)] )?)/y;

/** By an extension or a fence's info word. */
export function languageNamed(name: string): Language | undefined {
  return BY_NAME.get(name.toLowerCase());
}

export function languageOfShebang(text: string): Language | undefined {
  if (!text.startsWith("#!")) return undefined;
  const groups = Object.entries(SHEBANG.exec(text)?.groups ?? {});
  return (groups.find(([, found]) => found)?.[0] as Language | undefined) ?? "other";
}

/** For text that nothing labels. */
export function guessLanguage(text: string): Language {
  if (LOOKS_JAVASCRIPT.test(text)) return languageOfShebang(text) ?? "javascript";
  return languageOfShebang(text) ?? (LOOKS_PYTHON.test(text) ? "python" : "other");
}

/**
 * Finds fenced blocks by their fence lines alone, at any indent. Parsing every document whole
 * would triple the time of a scan, so the Markdown parser is kept for passages that matter.
 */
export function findFences(text: string): Region[] {
  const regions: Region[] = [];
  let open: { fence: string; info: string; from: number } | null = null;
  const close = (to: number): void => {
    if (!open || to <= open.from) return;
    const { from, info } = open;
    const named = languageNamed(/^[\w+]*/.exec(info)?.[0] ?? "");
    if (named === "markdown" && /^m/i.test(info)) return;
    const labelled = info.startsWith("!") ? "shell" : named === "markdown" ? undefined : named;
    regions.push({ from, to, info, language: labelled ?? guessLanguage(text.slice(from, to)) });
  };

  FENCE.lastIndex = 0;
  for (let match = FENCE.exec(text); match; match = FENCE.exec(text)) {
    BEFORE_FENCE.lastIndex = match.index;
    if (!BEFORE_FENCE.test(text)) continue;
    const lineEnd = indexOrEnd(text, "\n", match.index);
    const info = text.slice(FENCE.lastIndex, lineEnd).trim();
    FENCE.lastIndex = lineEnd;
    if (info.includes("`")) continue;
    if (open && !match[0].startsWith(open.fence)) continue;
    // A labelled fence inside another is a sample within a sample; an agent would still run it.
    close(match.index);
    open = open && info === "" ? null : { fence: match[0], info, from: lineEnd + 1 };
  }
  close(text.length);
  return regions;
}

export function indexOrEnd(text: string, sought: string, from: number): number {
  const index = text.indexOf(sought, from);
  return index < 0 ? text.length : index;
}

/** The one of some ordered, separate extents that holds an offset. */
export function extentAt<T extends Extent>(extents: readonly T[], at: number): T | undefined {
  let [low, high] = [0, extents.length - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    const extent = extents[middle] as T;
    if (at < extent.from) high = middle - 1;
    else if (at >= extent.to) low = middle + 1;
    else return extent;
  }
  return undefined;
}
