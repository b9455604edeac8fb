// Parsing with tree-sitter. Each grammar is loaded when it is first needed.
import { channel } from "node:diagnostics_channel";
import { readFileSync } from "node:fs";
import type { Parser, Tree } from "web-tree-sitter";
import type { Extent } from "./form.js";

/** A named node, copied out of wasm memory once, since each step across that border is slow. */
export interface Syntax extends Extent {
  type: string;
  /** Its role in its parent, or "". */
  field: string;
  children: Syntax[];
}

export interface Grammar {
  /** As in `tree-sitter-<name>.wasm`. */
  name: string;
  /** Types whose children are not wanted. */
  leaves: ReadonlySet<string>;
  /** Respells what the grammar would trip over, keeping every position. */
  eased?(source: string): string;
}

export interface Parsed {
  /** Null when the parser gave up. Comments are left out. */
  root: Syntax | null;
  comments: Extent[];
  unread: Extent[];
}

export type Parse = (grammar: Grammar, text: string, within: Extent) => Parsed;

// Node's own types leave it out.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

const MAX_DEPTH = 400;
/** Error recovery can be quadratic. It is cut off by steps, not time, so that results repeat. */
const BYTES_PER_PROGRESS_CALL = 16;
/** So can a lexer that keeps looking ahead to the end, within one step. It is fed by the spoonful. */
const SPOONFUL = 512;
const MAX_READINGS = 40;
const NO_CHILDREN: Syntax[] = [];

export function fieldOf(node: Syntax, field: string): Syntax | undefined {
  return node.children.find((child) => child.field === field);
}

export async function loadTreeSitter(): Promise<Parse> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init({ wasmBinary: wasm("web-tree-sitter") });
  // The program's last chance to tell V8 how to compile grammars: see the README.
  channel("skillberth:grammars:loading").publish({});

  const parsers = new Map<string, Parser>();
  return (grammar, text, within) => {
    let parser = parsers.get(grammar.name);
    if (!parser) {
      const module = new WebAssembly.Module(wasm(`tree-sitter-${grammar.name}`));
      parser = new Parser().setLanguage(Language.loadSync(module));
      parsers.set(grammar.name, parser);
    }
    const source = text.slice(within.from, within.to);
    const tree = parseBounded(parser, grammar.eased?.(source) ?? source);
    if (!tree) return { root: null, comments: [], unread: [within] };
    try {
      return copy(tree, grammar, within);
    } finally {
      tree.delete();
    }
  };
}

function wasm(name: string): Buffer<ArrayBuffer> {
  return readFileSync(new URL(`../assets/grammars/${name}.wasm`, import.meta.url));
}

function parseBounded(parser: Parser, source: string): Tree | null {
  let calls = 100 + source.length / BYTES_PER_PROGRESS_CALL;
  let spoonfuls = MAX_READINGS * (1 + source.length / SPOONFUL);
  const tree = parser.parse(
    (at) => (spoonfuls-- < 0 ? "" : source.slice(at, at + SPOONFUL)),
    null,
    {
      progressCallback: () => calls-- < 0 || spoonfuls < 0,
    },
  );
  if (tree && spoonfuls >= 0) return tree;
  tree?.delete();
  parser.reset();
  return null;
}

function copy(tree: Tree, { leaves }: Grammar, within: Extent): Parsed {
  const { language } = tree;
  const cursor = tree.walk();
  const [comments, unread]: [Extent[], Extent[]] = [[], []];
  const read = (type: string, depth: number): Syntax => {
    const node: Syntax = {
      type,
      field: cursor.currentFieldName ?? "",
      from: cursor.startIndex + within.from,
      to: cursor.endIndex + within.from,
      children: NO_CHILDREN,
    };
    if (type === "ERROR" || depth === MAX_DEPTH) unread.push(node);
    if (depth === MAX_DEPTH || leaves.has(type) || !cursor.gotoFirstChild()) return node;
    node.children = [];
    do {
      const id = cursor.nodeTypeId;
      if (!language.nodeTypeIsNamed(id)) continue;
      const child = read(language.types[id] ?? "ERROR", depth + 1);
      (child.type === "comment" ? comments : node.children).push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  };
  const root = read("root", 0);
  cursor.delete();
  // A token that is missing leaves no node to point at.
  if (unread.length === 0 && tree.rootNode.hasError) unread.push(within);
  return { root, comments, unread: unread.map(({ from, to }) => ({ from, to })) };
}
