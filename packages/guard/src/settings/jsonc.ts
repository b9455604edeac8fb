// Adds to JSON with comments so that taking the addition out again gives the same text.
// jsonc-parser's own `modify` formats the lines around a change, and drops comments beside it.
import {
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  type Node,
  parseTree,
} from "jsonc-parser";

type Span = [from: number, to: number];

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

/** Sets a key that is not there, making the objects above it. */
export function addKey(text: string, path: readonly string[], value: unknown): string {
  const [above, key] = [path.slice(0, -1), path.at(-1) as string];
  const parent = nodeAt(text, above);
  if (!parent) return addKey(text, above, { [key]: value });
  return append(text, expect(parent, "object", above), `${JSON.stringify(key)}: `, value);
}

/** Goes last, because Codex files its approvals by position. */
export function addItem(text: string, path: readonly string[], value: unknown): string {
  const list = nodeAt(text, [...path]);
  return list ? append(text, expect(list, "array", path), "", value) : addKey(text, path, [value]);
}

/** Takes a value out, and then each object or list above it that this leaves empty. */
export function removeAt(text: string, path: JSONPath): string {
  const value = nodeAt(text, path) as Node;
  const member = value.parent?.type === "property" ? value.parent : value;
  const container = member.parent as Node;
  const siblings = container.children as Node[];
  const previous = siblings[siblings.indexOf(member) - 1];

  const commaBefore = previous && commaAfter(text, previous);
  const comma = commaAfter(text, member) ?? commaBefore;
  const gap = text.slice(0, member.offset).trimEnd().length;
  // A comment before it keeps its line break, unless another follows.
  const followsComment = /\/\/.*$/.test(text.slice(commaBefore ?? container.offset, gap));
  const sharesLine = !/^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  const spans: Span[] = [[followsComment && sharesLine ? member.offset : gap, endOf(member)]];
  if (comma !== undefined) spans.push([comma, comma + 1]);
  const shorter = cut(text, spans);

  const above = path.slice(0, -1);
  return above.length > 0 && isBare(shorter, above) ? removeAt(shorter, above) : shorter;
}

/** Whether an object or list holds nothing, not even a comment. */
function isBare(text: string, path: JSONPath): boolean {
  const node = nodeAt(text, path) as Node;
  return text.slice(node.offset + 1, endOf(node) - 1).trim() === "";
}

function append(text: string, container: Node, label: string, value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const line = text.slice(text.lastIndexOf("\n", container.offset) + 1);
  const outer = newline + /^[ \t]*/.exec(line)?.[0];
  const member = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", outer + step);

  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  if (!last) return text.slice(0, at) + member + (at === close ? outer : "") + text.slice(at);
  if (commaAfter(text, last) !== undefined)
    return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function expect(node: Node, type: "object" | "array", path: readonly string[]): Node {
  if (node.type === type) return node;
  throw new Error(`${path.length > 0 ? `"${path.join(".")}"` : "its top level"} is not an ${type}`);
}

function cut(text: string, spans: readonly Span[]): string {
  const lastFirst = spans.toSorted(([left], [right]) => right - left);
  return lastFirst.reduce((rest, [from, to]) => rest.slice(0, from) + rest.slice(to), text);
}
