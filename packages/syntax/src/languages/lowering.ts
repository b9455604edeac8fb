// What the languages that tree-sitter parses share. Each is a table from its node types to the form.
import { type Extent, type Form, type Node, nodeAt, textAt, unknownAt } from "../form.js";
import { fieldOf, type Grammar, type Parse, type Syntax } from "../grammar.js";

export interface Source {
  text: string;
  /** The part of the text that is code. Positions count in the whole. */
  within: Extent;
  /** It stands in a document, and may hold prompts and `<placeholders>`. */
  isSample: boolean;
}

export type Lower = (source: Source, parse: Parse) => Form;
export type Rule = (node: Syntax, lowering: Lowering) => Node;

/** A type that has no rule gives something unknown, made from its children. */
export function lowerWith(grammar: Grammar, rules: ReadonlyMap<string, Rule>): Lower {
  return ({ text, within }, parse) => {
    const { root, comments, unread } = parse(grammar, text, within);
    const lowering = new Lowering(text, rules, comments);
    const body = lowering.all(root?.children ?? []);
    return { body, unread, quoted: lowering.quoted.sort((left, right) => left.from - right.from) };
  };
}

export class Lowering {
  constructor(
    readonly text: string,
    private readonly rules: ReadonlyMap<string, Rule>,
    readonly quoted: Extent[],
  ) {}

  /** A node that is not there is nothing. */
  one(node: Syntax | undefined): Node {
    if (!node) return nodeAt({ from: 0, to: 0 }, { kind: "nothing" });
    return this.rules.get(node.type)?.(node, this) ?? unknownAt(node, this.all(node.children));
  }

  all(nodes: readonly Syntax[]): Node[] {
    return nodes.map((node) => this.one(node));
  }

  field(node: Syntax, field: string): Node {
    return this.one(fieldOf(node, field));
  }

  textOf(node: Extent | undefined): string {
    return node ? this.text.slice(node.from, node.to) : "";
  }

  /** What stands between a node's first child and its last. */
  operatorOf({ children }: Syntax): string {
    return this.text.slice(children[0]?.to, children.at(-1)?.from).trim();
  }

  /** The stretch `inside` of a string, with the code of each of `holes` in its place. */
  string(node: Extent, inside: Extent, holes: Syntax[], decode: (raw: string) => string): Node {
    const parts: Node[] = [];
    let { from } = inside;
    const takeUpTo = (to: number): void => {
      if (to <= from) return;
      this.quoted.push({ from, to });
      parts.push(textAt({ from, to }, decode(this.text.slice(from, to))));
    };
    for (const hole of holes) {
      takeUpTo(hole.from);
      parts.push(this.one(hole.children[0]));
      from = hole.to;
    }
    takeUpTo(inside.to);
    const [only] = parts;
    if (holes.length === 0) return textAt(node, only?.kind === "text" ? only.text : "");
    return nodeAt(node, { kind: "join", parts });
  }
}

export const asWritten: Rule = (node, l) => textAt(node, l.textOf(node));
export const asName: Rule = (node, l) => nodeAt(node, { kind: "name", name: l.textOf(node) });
export const asNothing: Rule = (node) => nodeAt(node, { kind: "nothing" });
export const asFirstChild: Rule = (node, l) => l.one(node.children[0]);
export const asBlock: Rule = (node, l) =>
  nodeAt(node, { kind: "block", body: l.all(node.children) });
export const asMaybe: Rule = (node, l) =>
  nodeAt(node, { kind: "maybe", body: l.all(node.children) });
export const asTest: Rule = (node, l) =>
  nodeAt(node, { kind: "test", parts: l.all(node.children) });
export const asList: Rule = (node, l) =>
  nodeAt(node, { kind: "list", items: l.all(node.children) });
export const asSpread: Rule = (node, l) =>
  nodeAt(node, { kind: "spread", value: l.one(node.children[0]) });
export const asReturn: Rule = (node, l) =>
  nodeAt(node, { kind: "return", value: l.one(node.children[0]) });

/** `object.name`, of a node whose first child is the object and whose last is the name. */
export const asMember: Rule = (node, l) =>
  nodeAt(node, {
    kind: "member",
    object: l.one(node.children[0]),
    key: asWritten(node.children.at(-1) ?? node, l),
  });

export const asBinary: Rule = (node, l) =>
  binary(node, l.operatorOf(node), l.one(node.children[0]), l.one(node.children.at(-1)));

export function binary(extent: Extent, operator: string, left: Node, right: Node): Node {
  if (operator === "+" || operator === "/" || operator === "%")
    return nodeAt(extent, { kind: "operation", operator, left, right });
  if (/^(?:or|\|\||\?\?)$/.test(operator))
    return nodeAt(extent, { kind: "either", options: [left, right] });
  if (operator === "and" || operator === "&&")
    return nodeAt(extent, { kind: "block", body: [left, right] });
  const isTest = /^(?:[=!<>]=*|in|instanceof)$/.test(operator);
  return nodeAt(extent, { kind: isTest ? "test" : "derived", parts: [left, right] });
}

/** `a += b`. */
export function augmented(local: boolean): Rule {
  return (node, l) => {
    const target = l.one(node.children[0]);
    const operator = l.operatorOf(node).slice(0, -1);
    const value = binary(node, operator, target, l.one(node.children.at(-1)));
    return nodeAt(node, { kind: "assign", target, value, local });
  };
}

export function conditional(extent: Extent, condition: Node, options: Node[]): Node {
  return nodeAt(extent, {
    kind: "block",
    body: [condition, nodeAt(extent, { kind: "either", options })],
  });
}
