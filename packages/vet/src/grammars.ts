import { channel } from "node:diagnostics_channel";
import { readFileSync } from "node:fs";
import type { Parser, Tree } from "web-tree-sitter";

export type Grammar = "bash" | "python" | "javascript";

/** A named node, copied out of wasm memory once, since each step across that border is slow. */
export interface SyntaxNode {
  type: string;
  /** Its role in its parent, or "". */
  field: string;
  from: number;
  to: number;
  children: SyntaxNode[];
}

export interface Syntax {
  root: SyntaxNode;
  /** False after a syntax error, or when the tree was too deep to copy whole. */
  clean: boolean;
}

/** `offset` is added to every position. Null when the parser gave up. */
export type Parse = (grammar: Grammar, source: string, offset: number) => Syntax | null;

// Node's own types leave it out.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

const LEAVES = new Set([
  "identifier",
  "property_identifier",
  "word",
  "comment",
  "string_start",
  "string_content",
  "string_end",
]);
const MAX_DEPTH = 150;
/** Error recovery can be quadratic. It is cut off by steps, not time, so that reports repeat. */
const BYTES_PER_PROGRESS_CALL = 16;
/** So can a lexer that keeps looking ahead to the end, within one step. It is fed by the spoonful. */
const SPOONFUL = 512;
const MAX_READINGS = 40;

let loading: Promise<Parse> | undefined;

export function loadParser(): Promise<Parse> {
  loading ??= load();
  return loading;
}

export function fieldOf(node: SyntaxNode, field: string): SyntaxNode | undefined {
  return node.children.find((child) => child.field === field);
}

async function load(): Promise<Parse> {
  // The program's last chance to tell V8 how to compile them: see the README.
  channel("skillberth:grammars:loading").publish({});
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init({ wasmBinary: wasm("web-tree-sitter") });

  const parsers = new Map<Grammar, Parser>();
  return (grammar, source, offset) => {
    let parser = parsers.get(grammar);
    if (!parser) {
      const module = new WebAssembly.Module(wasm(`tree-sitter-${grammar}`));
      parser = new Parser().setLanguage(Language.loadSync(module));
      parsers.set(grammar, parser);
    }
    let calls = 100 + source.length / BYTES_PER_PROGRESS_CALL;
    let spoonfuls = MAX_READINGS * (1 + source.length / SPOONFUL);
    const tree = parser.parse(
      (at) => (spoonfuls-- < 0 ? "" : source.slice(at, at + SPOONFUL)),
      null,
      { progressCallback: () => calls-- < 0 || spoonfuls < 0 },
    );
    if (!tree || spoonfuls < 0) {
      tree?.delete();
      parser.reset();
      return null;
    }
    try {
      return copy(tree, offset);
    } finally {
      tree.delete();
    }
  };
}

function wasm(name: string): Buffer<ArrayBuffer> {
  return readFileSync(new URL(`../assets/grammars/${name}.wasm`, import.meta.url));
}

function copy(tree: Tree, offset: number): Syntax {
  const { language } = tree;
  const cursor = tree.walk();
  let clean = !tree.rootNode.hasError;
  const read = (type: string, depth: number): SyntaxNode => {
    const node: SyntaxNode = {
      type,
      field: cursor.currentFieldName ?? "",
      from: cursor.startIndex + offset,
      to: cursor.endIndex + offset,
      children: [],
    };
    if (depth === MAX_DEPTH) clean = false;
    else if (!LEAVES.has(type) && cursor.gotoFirstChild()) {
      do {
        const id = cursor.nodeTypeId;
        if (language.nodeTypeIsNamed(id))
          node.children.push(read(language.types[id] ?? "ERROR", depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    return node;
  };
  const root = read("root", 0);
  cursor.delete();
  return { root, clean };
}
