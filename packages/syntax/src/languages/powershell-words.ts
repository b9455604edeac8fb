import { type Extent, type Node, nameAt, nodeAt, textAt } from "../form.js";
import type { Syntax } from "../grammar.js";
import type { Lowering, Rule } from "./lowering.js";

const VARIABLE = /\$(?:\{[^}]+\}|(?:(?:env|script|global):)?\w+)/gi;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "" };
const PRESET = new Map([
  ["true", "true"],
  ["home", "~"],
  ["pwd", "."],
]);
const LOCATIONS = new Map([
  ["psscriptroot", "__dirname"],
  ["pscommandpath", "__file__"],
]);
const WINDOWS_FOLDERS = new Map([
  ["APPDATA", "~/AppData/Roaming"],
  ["LOCALAPPDATA", "~/AppData/Local"],
  ["TEMP", "/tmp"],
]);

/** `$name`, `${name}`, `$scope:name`, or `@name`, which stands for the items. */
export function variable(extent: Extent, written: string): Node {
  const [, scope, name = ""] = /^.\{?(?:(\w+):)?([^}]*)/.exec(written.trim().toLowerCase()) ?? [];
  if (scope === "env") return environmentVariable(extent, name);
  if (name === "null") return nodeAt(extent, { kind: "nothing" });
  if (name === "input") return inputAt(extent);
  const preset = PRESET.get(name);
  if (preset) return textAt(extent, preset);
  const value =
    name === "args"
      ? nodeAt(extent, { kind: "variable", name: "@" })
      : nameAt(extent, LOCATIONS.get(name) ?? `$${name === "psitem" ? "_" : name}`);
  return written.startsWith("@") ? nodeAt(extent, { kind: "spread", value }) : value;
}

export function environmentVariable(extent: Extent, written: string): Node {
  const name = written.toUpperCase();
  const folder = WINDOWS_FOLDERS.get(name);
  return folder ? textAt(extent, folder) : nodeAt(extent, { kind: "variable", name });
}

/** What is piped in. */
export function inputAt(extent: Extent): Node {
  const body = nodeAt(extent, { kind: "command", words: [], redirects: [] });
  return nodeAt(extent, { kind: "output", body });
}

/** `System.IO.File` is `io.file`. */
export function typeNamed(extent: Extent, name: string): Node {
  return nameAt(extent, name.toLowerCase().replace(/^system\./, ""));
}

export function callOf(extent: Extent, callee: Node, args: Node[]): Node {
  return nodeAt(extent, { kind: "call", callee, args, named: [] });
}

export function methodOf(extent: Extent, object: Node, name: string, args: Node[]): Node {
  return callOf(
    extent,
    nodeAt(extent, { kind: "member", object, key: textAt(extent, name) }),
    args,
  );
}

/** A backslash is no escape, and in a path it means the same as a slash. */
function decode(raw: string): string {
  return raw.replaceAll("\\", "/").replace(/`(.)/gs, (_, next: string) => ESCAPES[next] ?? next);
}

export const string: Rule = (node, l) => {
  const inner = node.type === "string_literal" ? (node.children[0] ?? node) : node;
  const written = l.textOf(inner);
  const start = written.length - written.trimStart().length;
  const width = written[start] === "@" ? 2 : 1;
  const inside = { from: inner.from + start + width, to: inner.to - width };
  if (inner.type.startsWith("verbatim"))
    return l.string(node, inside, [], (raw) => raw.replaceAll("\\", "/").replaceAll("''", "'"));
  return l.string(node, inside, inner.children.map(asHole), decode);
};

/** A word without quotes, in which the grammar does not look for variables. */
export function bareWord(node: Extent, l: Lowering): Node {
  const written = l.textOf(node);
  const parts: Node[] = [];
  let at = 0;
  for (const { 0: name, index } of written.matchAll(VARIABLE)) {
    parts.push(textAt(node, decode(written.slice(at, index))), variable(node, name));
    at = index + name.length;
  }
  const rest = textAt(node, decode(written.slice(at)).trim());
  return at === 0 ? rest : nodeAt(node, { kind: "join", parts: [...parts, rest] });
}

function asHole(node: Syntax): Syntax {
  return { ...node, children: [node] };
}
