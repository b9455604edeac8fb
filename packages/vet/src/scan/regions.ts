import * as syntax from "@skillberth/syntax";

export { type Extent, extentAt } from "@skillberth/syntax";

/** `other` has no parser, and may hold commands; `data` is JSON, XML and the like. */
export type Language = syntax.Language | keyof typeof NAMES;

export interface Region extends syntax.Extent {
  language: Language;
  /** What follows the opening fence. Absent when the region is a whole file. */
  info?: string;
}

/** Programming languages that have no parser. A file in one is a gap. */
const PROGRAMS =
  "bat cmd rb ruby pl pm perl php lua rs rust c h cc cpp hpp cu cs csx csharp fs fsx java kt kts " +
  "groovy gradle scala swift m r rmd jl dart ex exs erl hs clj zig nim tcl awk fish nu csh vbs vb " +
  "applescript ahk coffee";
const NAMES = {
  markdown: "md markdown mdx mdc txt text rst adoc",
  html: "html htm xhtml svg vue svelte astro",
  other: `${PROGRAMS} console dockerfile yaml yml toml tf hcl sql`,
  data: "json jsonl jsonc sig xml xsd css csv tsv tex sty bib lock mermaid",
};
const PROGRAM_NAMES = new Set(PROGRAMS.split(" "));
const BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([language, names]) =>
    names.split(" ").map((name) => [name, language as Language] as const),
  ),
);

const SCRIPT_ELEMENT =
  /<script(?![^>]{0,500}\stype=["']?(?!module|\w+\/(?:java|babel))\w)(?:\s[^>]{0,500})?>/gi;
const LOOKS_PYTHON =
  /^(?:import [\w.]+(?:, ?[\w.]+){0,9}(?: as \w+)?(?:$|;)|from [\w.]+ import |def \w+\()/m;
const LOOKS_JAVASCRIPT =
  /^(?:(?:const|let|var) [\w{[][^\n=]{0,80}= |import [^\n]{1,80} from ["']|require\(["']|fetch\()/m;

/** By an extension or a fence's info word. */
export function languageNamed(name: string): Language | undefined {
  return syntax.languageNamed(name) ?? BY_NAME.get(name.toLowerCase());
}

export function languageOfShebang(text: string): Language | undefined {
  return text.startsWith("#!") ? (syntax.languageOfShebang(text) ?? "other") : undefined;
}

/** Whether a file is a program, by its name or its first line. */
export function isProgramFile(path: string, text: string): boolean {
  return text.startsWith("#!") || PROGRAM_NAMES.has(/\w*$/.exec(path)?.[0].toLowerCase() ?? "");
}

export function regionsOf(text: string, language: Language): Region[] {
  if (language === "markdown") return findFences(text);
  return language === "html" ? findScripts(text) : [{ from: 0, to: text.length, language }];
}

/** A page's scripts, and the markup between them. */
function findScripts(text: string): Region[] {
  const regions: Region[] = [];
  let from = 0;
  for (const { 0: tag, index } of text.matchAll(SCRIPT_ELEMENT)) {
    const start = index + tag.length;
    if (index < from) continue;
    regions.push({ from, to: start, language: "data" });
    from = indexOrEnd(text, tag[1] === "S" ? "</SCRIPT" : "</script", start);
    const language = /lang=["']ts/.test(tag) ? "typescript" : "javascript";
    if (from > start) regions.push({ from: start, to: from, language });
  }
  return [...regions, { from, to: text.length, language: "data" }];
}

/** For text that nothing labels. */
export function guessLanguage(text: string): Language {
  if (LOOKS_JAVASCRIPT.test(text)) return languageOfShebang(text) ?? "javascript";
  return languageOfShebang(text) ?? (LOOKS_PYTHON.test(text) ? "python" : "other");
}

/** A block of Markdown is read as the prose around it is. */
function findFences(text: string): Region[] {
  return syntax.fencesIn(text).flatMap(({ from, to, info }) => {
    const named = languageNamed(/^[\w+]*/.exec(info)?.[0] ?? "");
    if (named === "markdown" && /^m/i.test(info)) return [];
    const known = named === "html" ? "data" : named === "markdown" ? undefined : named;
    const labelled = info.startsWith("!") ? "shell" : known;
    return { from, to, info, language: labelled ?? guessLanguage(text.slice(from, to)) };
  });
}

export function indexOrEnd(text: string, sought: string, from: number): number {
  const index = text.indexOf(sought, from);
  return index < 0 ? text.length : index;
}
