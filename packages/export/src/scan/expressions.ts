import type { SyntaxNode, Tree } from "@lezer/common";
import { relativeTo } from "./anchored.js";
import type { Reference } from "./reference.js";

/** What an expression is known to give: text, a Python `Path`, or a JavaScript `URL`. */
export interface Value {
  text: string;
  type: "text" | "path" | "url";
}

export interface Evaluation {
  textOf(node: SyntaxNode | null | undefined): string;
  resultOf(node: SyntaxNode | null | undefined): Value | null;
  /** The texts of all the nodes, or null if any is unknown. */
  textsOf(nodes: readonly SyntaxNode[]): string[] | null;
}

/** What a language adds so that its path expressions can be followed. */
export interface Dialect {
  /** The name that a node binds, and the expression assigned to it if there is one. */
  binding(node: SyntaxNode): { value: SyntaxNode | null } | null;
  evaluate(node: SyntaxNode, evaluation: Evaluation): Value | null;
}

export interface ComputedPath extends Pick<Reference, "anchor" | "path"> {
  node: SyntaxNode;
  type: Value["type"];
  /** It ends in a slash, which matters to whatever is appended. */
  slash?: boolean;
}

const MAX_NESTING = 24;
const PUNCTUATION = /^(?:[()[\]{},;]|.*Comment)$/;

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (!PUNCTUATION.test(child.name)) children.push(child);
  }
  return children;
}

export function asText(text: string | null | undefined): Value | null {
  return typeof text === "string" ? { text, type: "text" } : null;
}

/** A string literal with holes, such as an f-string or a template, of which `body` is the inside. */
export function interpolate(
  body: { from: number; to: number; source: string },
  holes: readonly { node: SyntaxNode; value: Value | null }[],
): Value | null {
  let text = "";
  let at = body.from;
  for (const { node, value } of holes) {
    if (!value) return null;
    text += body.source.slice(at, node.from) + value.text;
    at = node.to;
  }
  text += body.source.slice(at, body.to);
  return text.includes("\\") ? null : asText(text);
}

/** A variable is followed only when everything that binds it agrees, so scopes play no part. */
export function createEvaluation(tree: Tree, source: string, dialect: Dialect): Evaluation {
  const textOf: Evaluation["textOf"] = (node) => (node ? source.slice(node.from, node.to) : "");
  const bound = new Map<string, SyntaxNode | null>();
  tree.iterate({
    enter(cursor) {
      const binding = cursor.name.startsWith("Variable") ? dialect.binding(cursor.node) : null;
      if (!binding) return;
      const name = textOf(cursor.node);
      const agrees = !bound.has(name) || textOf(bound.get(name)) === textOf(binding.value);
      bound.set(name, agrees ? binding.value : null);
    },
  });

  const variables = new Map<string, Value | null>();
  const variable = (name: string): Value | null => {
    // Null first, so that a variable defined by way of itself is unknown.
    if (!variables.has(name))
      variables.set(name, null).set(name, evaluation.resultOf(bound.get(name)));
    return variables.get(name) ?? null;
  };
  let nesting = 0;
  const evaluation: Evaluation = {
    textOf,
    resultOf(node) {
      if (!node || nesting > MAX_NESTING) return null;
      nesting++;
      const value =
        node.name === "ParenthesizedExpression"
          ? evaluation.resultOf(childrenOf(node)[0])
          : ((node.name === "VariableName" ? variable(textOf(node)) : null) ??
            dialect.evaluate(node, evaluation));
      nesting--;
      return value && value.text.length < 4096 ? value : null;
    },
    textsOf(nodes) {
      const texts = nodes.flatMap((node) => evaluation.resultOf(node)?.text ?? []);
      return texts.length > 0 && texts.length === nodes.length ? texts : null;
    },
  };
  return evaluation;
}

/** The outermost expressions that give a path from the script's location or the plugin's. */
export function computedPaths(tree: Tree, evaluation: Evaluation): ComputedPath[] {
  const paths: ComputedPath[] = [];
  tree.iterate({
    enter({ name, node }) {
      if (!/(?:Call|Member|Binary|New)Expression|(?:Format|Template)String/.test(name)) return true;
      const value = evaluation.resultOf(node);
      const relative = value && relativeTo(value.text);
      if (value && relative)
        paths.push({ node, type: value.type, slash: value.text.endsWith("/"), ...relative });
      // New text inside an f-string would have to mind its quotes.
      return !relative && name !== "FormatString";
    },
  });
  return paths;
}
