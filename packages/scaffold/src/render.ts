import { posix } from "node:path";
import { createFile, ENTRY_FILE, type SkillFile } from "@skillberth/bundle";
import { decodeText, messageOf } from "@skillberth/schema";
import Mustache, { type TemplateSpans } from "mustache";
import { badTemplate } from "./failures.js";
import type { FileRule, Template, TemplateFile } from "./template.js";

export type View = Readonly<Record<string, unknown>>;
type Escape = (text: string) => string;

/** From this many files on, a skill gets `tools/`, `workflows/` and `data/`. */
const FLAT_LIMIT = 5;

/** One line of Markdown that shows `text` and can be no link, code, heading or HTML. */
export function markdownText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[\\`*[\]<>|~]|(?<![\p{L}\p{N}])_|&(?=#?\w+;)|^[#+=-]|(?<=^\d+)[.)]/gu, "\\$&");
}

export const unescaped: Escape = (text) => text;
// A JSON string is also a string of JavaScript, Python, YAML and TOML.
const stringLiteral: Escape = (text) => JSON.stringify(text);
const shellWord: Escape = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function escapeFor(path: string): Escape {
  if (/\.(md|markdown)$/i.test(path)) return markdownText;
  if (/\.([cm]?[jt]s|py|json|ya?ml|toml)$/i.test(path)) return stringLiteral;
  return /\.(ba|z)?sh$/i.test(path) ? shellWord : unescaped;
}

/** Renders a template's files. `bodyOf` picks the part of SKILL.md that is rendered as text. */
export function renderFiles(
  template: Template,
  view: View,
  bodyOf: (text: string) => string = unescaped,
): SkillFile[] {
  const chosen = [...template.files.values()].flatMap((source) => {
    const rule = template.rules[source.path] ?? {};
    return viewsFor(source, rule, view).map((own) => ({ source, rule, view: own }));
  });
  const placed = chosen.map(({ source, rule, view }) => {
    const name = renderText(rule.path ?? source.path, view, unescaped, source.origin);
    const folder = chosen.length < FLAT_LIMIT ? "" : (rule.folder ?? "");
    return { source, view, path: folder === "" ? name : `${folder}/${name}` };
  });

  const files = placed.flatMap(({ path }) => (path === ENTRY_FILE ? [] : { path }));
  const pathOf = Object.fromEntries(
    placed.map(({ source, path }) => [posix.parse(source.path).name, path]),
  );
  return placed.map(({ source, view, path }) => {
    if (!source.rendered) return createFile(path, source.bytes, source.executable);
    const text = path === ENTRY_FILE ? bodyOf(textOf(source)) : textOf(source);
    const whole = { files, pathOf, path, ...view };
    const content = renderText(text, whole, escapeFor(path), source.origin);
    // npm and Windows both lose modes, so a script is known by its first line.
    return createFile(path, content, source.executable || text.startsWith("#!"));
  });
}

export function textOf({ bytes }: TemplateFile): string {
  return decodeText(bytes).text.replace(/\r\n?/g, "\n");
}

export function renderText(text: string, view: View, quote: Escape, origin: string): string {
  const writer = new Mustache.Writer();
  let spans: TemplateSpans;
  try {
    spans = writer.parse(text);
  } catch (error) {
    throw badTemplate(origin, `cannot be read: ${messageOf(error)}`);
  }
  // Mustache renders an unknown name as nothing, which would hide a slip of the pen.
  const unknown = namesIn(spans).find((name) => name !== "" && !Object.hasOwn(view, name));
  if (unknown !== undefined) throw badTemplate(origin, `uses "${unknown}", which is no input`);
  const escapeValue = (value: unknown): string =>
    typeof value === "boolean" ? String(value) : quote([value].flat().join(", "));
  return writer.render(text, view, {}, { escape: escapeValue });
}

function namesIn(spans: TemplateSpans): string[] {
  return spans.flatMap(([kind, name, , , inner]) => {
    if (!["name", "&", "#", "^", ">"].includes(kind)) return [];
    return [name.split(".")[0] ?? "", ...(Array.isArray(inner) ? namesIn(inner) : [])];
  });
}

function viewsFor({ origin }: TemplateFile, { when = {}, each }: FileRule, view: View): View[] {
  const unknown = Object.keys(when).find((name) => !Object.hasOwn(view, name));
  if (unknown !== undefined)
    throw badTemplate(origin, `depends on "${unknown}", which is no input`);
  const wanted = Object.entries(when).every(([name, values]) =>
    [values].flat().some((value) => value === view[name]),
  );
  if (!wanted) return [];
  if (each === undefined) return [view];
  const items = view[each];
  if (!Array.isArray(items))
    throw badTemplate(origin, `is repeated for "${each}", which is no list`);
  return items.map((item) => ({ ...view, item }));
}
