// What the guard puts into an agent's files, and how each kind is found and taken out again.
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type JSONPath, type Node } from "jsonc-parser";
import { isOurLine } from "../hook/line.js";
import { addItem, addKey, nodeAt, removeAt } from "./jsonc.js";

export type Addition =
  /** In JSON: one more item of the list at `at`, or the key that `at` ends in. */
  | { kind: "item" | "key"; at: string[]; value: unknown }
  /** Lines at the end of a file, or a file that is ours alone. */
  | { kind: "text" | "file"; value: string };

/** A file's text. Null when there is no file. */
export type Text = string | null;

export function holds(text: Text, addition: Addition): boolean {
  if (text === null) return false;
  if ("at" in addition) return pathOf(text, addition) !== null;
  // Git may have changed the line endings.
  const plain = text.replaceAll("\r\n", "\n");
  return addition.kind === "file" ? plain === addition.value : plain.includes(addition.value);
}

/** Whether the user has a setting of their own in that place, which is then theirs to keep. */
export function isTaken(text: Text, addition: Addition): boolean {
  if (addition.kind !== "key" || text === null) return holds(text, addition);
  return nodeAt(text, addition.at) !== undefined;
}

export function withAddition(text: Text, addition: Addition): string {
  if (!("at" in addition)) {
    if (addition.kind === "file" && text !== null) throw new Error("Skillberth did not write it");
    return (text ?? "") + addition.value;
  }
  const json =
    text !== null && nodeAt(text, []) ? text : `${text?.replace(/.$/, "$&\n") ?? ""}{}\n`;
  return (addition.kind === "key" ? addKey : addItem)(json, addition.at, addition.value);
}

export function withoutAddition(text: Text, addition: Addition): Text {
  if (text === null || !holds(text, addition)) return text;
  if ("at" in addition) return without(text, pathOf(text, addition) as JSONPath);
  const saved = text.includes(addition.value)
    ? addition.value
    : addition.value.replaceAll("\n", "\r\n");
  return text.replace(saved, "") || null;
}

/** Takes out the hooks of ours, whichever release or mode wrote them. */
export function withoutHooks(text: Text, isOwnFile: boolean): Text {
  if (text === null || isOwnFile) return isOurLine(text) ? null : text;
  const [path] = hookPaths(text);
  return path ? withoutHooks(without(text, path), false) : text;
}

/** A whole group, unless someone has put a hook of their own in it. */
export function hookPaths(text: string): JSONPath[] {
  const childrenOf = (node: Node | undefined): Node[] => node?.children ?? [];
  return childrenOf(nodeAt(text, ["hooks"])).flatMap((property) => {
    const [event, groups] = childrenOf(property);
    return childrenOf(groups).flatMap((node, group) => {
      const hooks = [getNodeValue(node)?.hooks].flat();
      const path = ["hooks", event?.value, group];
      const ours = hooks.flatMap((hook, index) => (isOurLine(hook?.command) ? [index] : []));
      return ours.map((index) => (hooks.length === 1 ? path : [...path, "hooks", index]));
    });
  });
}

function without(text: string, path: JSONPath): Text {
  const shorter = removeAt(text, path);
  return /^\s*\{\s*\}\s*$/.test(shorter) ? null : shorter;
}

function pathOf(text: string, { kind, at, value }: Addition & { at: string[] }): JSONPath | null {
  const node = nodeAt(text, at);
  // The parser's objects have no prototype.
  const isIt = (one: Node): boolean => isDeepStrictEqual(structuredClone(getNodeValue(one)), value);
  if (kind === "key") return node && isIt(node) ? at : null;
  const index = node?.type === "array" ? (node.children as Node[]).findIndex(isIt) : -1;
  return index < 0 ? null : [...at, index];
}
