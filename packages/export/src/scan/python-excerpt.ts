import { PLUGIN_VARIABLE } from "./reference.js";

export interface Stretch {
  from: number;
  to: number;
}

// Strings and comments are matched only so that brackets and line breaks in them do not count.
const TOKEN =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'|#.*|\\\r?\n|[([{]|[)\]}]|\n\s*/g;
const CLAUSE = /^(?:(?:try|else|finally|except[^:\n]*):[ \t]*|el(?=if\b))/;
const MAX_NAMES = 200;
const ASSIGNED = /^(\w+)\s*(?::[^=\n]*)?=[^=]/;
const CONSTANT = /^\w+\s*=\s*["'][\w./-]+["']\s*$/;

/** A file's logical lines, without their indentation: brackets and backslashes continue one. */
function logicalLines(text: string): Stretch[] {
  const lines: Stretch[] = [];
  let from = 0;
  let depth = 0;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    const first = text[token.index] as string;
    if ("([{".includes(first)) depth++;
    else if (")]}".includes(first)) depth = Math.max(depth - 1, 0);
    else if (first === "\n" && depth === 0) {
      lines.push({ from, to: token.index + 1 });
      from = TOKEN.lastIndex;
    }
  }
  return from < text.length ? [...lines, { from, to: text.length }] : lines;
}

/**
 * The lines that can bear on what a file loads: its imports, and those that use its location or a
 * variable made from it. They are a few in a hundred, and parsing only them is that much faster.
 */
export function excerptOf(file: string): { text: string; inFile(stretch: Stretch): Stretch } {
  const lines = logicalLines(file).map(({ from, to }) => ({ from, text: file.slice(from, to) }));
  const names = new Set(["__file__", PLUGIN_VARIABLE]);
  const matcher = (): RegExp =>
    new RegExp(`(?<![\\w.])(?:import|sys\\.path|${[...names].join("|")})\\b`);
  let loads = matcher();
  for (const { text } of lines) {
    const name = ASSIGNED.exec(text)?.[1];
    if (name === undefined || names.has(name) || names.size > MAX_NAMES || !loads.test(text))
      continue;
    names.add(name);
    loads = matcher();
  }
  const isCode = ({ text }: { text: string }): boolean => !/^(?:#|[rb]?["'])/.test(text);
  const loading = new Set(lines.filter((line) => loads.test(line.text) && isCode(line)));
  // A plain string matters only where one of those lines uses it.
  const used = new Set([...loading].flatMap(({ text }) => text.match(/\w+/g) ?? []));

  let text = "";
  const starts: { at: number; from: number }[] = [];
  for (const line of lines.filter(
    (one) =>
      loading.has(one) || (used.has(ASSIGNED.exec(one.text)?.[1] ?? "") && CONSTANT.test(one.text)),
  )) {
    // Taken out of its block, a clause has to be made a statement.
    const clause = CLAUSE.exec(line.text)?.[0].length ?? 0;
    starts.push({ at: text.length, from: line.from + clause });
    text += `${line.text.slice(clause).trimEnd().replace(/:$/, ": pass")}\n`;
  }
  const inFile = ({ from, to }: Stretch): Stretch => {
    const start = starts.findLast(({ at }) => at <= from);
    const shift = start ? start.from - start.at : 0;
    return { from: from + shift, to: to + shift };
  };
  return { text, inFile };
}
