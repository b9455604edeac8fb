import { PLUGIN_VARIABLE } from "./reference.js";

export interface Line {
  from: number;
  to: number;
}

// Strings and comments are matched only so that brackets and line breaks in them do not count.
const TOKEN =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'|#.*|\\\r?\n|[([{]|[)\]}]|\n\s*/g;
const ASSIGNED = /^(\w+)\s*(?::[^=\n]*)?=[^=]/;
const CONSTANT = /^\w+\s*=\s*["'][\w./-]+["']\s*$/;

/** A file's logical lines, without their indentation: brackets and backslashes continue one. */
function logicalLines(text: string): Line[] {
  const lines: Line[] = [];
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
export function linesThatLoad(text: string): Line[] {
  const lines = logicalLines(text).map((line) => ({
    ...line,
    text: text.slice(line.from, line.to),
  }));
  const names = new Set(["__file__", PLUGIN_VARIABLE]);
  const matcher = (): RegExp => new RegExp(`(?<![\\w.])(?:import|${[...names].join("|")})\\b`);
  let loads = matcher();
  for (const line of lines) {
    const name = ASSIGNED.exec(line.text)?.[1];
    const isPath =
      name !== undefined && !names.has(name) && (loads.test(line.text) || CONSTANT.test(line.text));
    if (!isPath) continue;
    names.add(name);
    loads = matcher();
  }
  return lines.filter((line) => !/^(?:#|[rb]?["'])/.test(line.text) && loads.test(line.text));
}
