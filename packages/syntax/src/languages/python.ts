import { byName } from "../evaluate/text.js";
import {
  type Binding,
  type Field,
  type Node,
  nameAt,
  nodeAt,
  type Parameter,
  textAt,
  unknownAt,
} from "../form.js";
import { fieldOf, type Syntax } from "../grammar.js";
import { resolveEscapes } from "./escapes.js";
import * as shared from "./lowering.js";

const { asBlock, asFirstChild, asList, asMaybe, asNothing, asSpread, asTest } = shared;
type Rule = shared.Rule;
type Lowering = shared.Lowering;

const LEAVES = "identifier comment string_start string_content string_end integer dotted_name type";

const string: Rule = (node, l) => {
  const { children } = node;
  const prefix = l.textOf(children[0]).toLowerCase();
  const inside = { from: children[0]?.to ?? node.from, to: children.at(-1)?.from ?? node.to };
  const holes = children.filter(({ type }) => type === "interpolation");
  return l.string(node, inside, holes, (raw) => {
    const text = prefix.includes("f") ? raw.replace(/([{}])\1/g, "$1") : raw;
    return prefix.includes("r") ? text : resolveEscapes(text);
  });
};

const call: Rule = (node, l) => {
  const list = fieldOf(node, "arguments");
  const given = list?.type === "argument_list" ? list.children : list ? [list] : [];
  const isNamed = ({ type }: Syntax): boolean =>
    type === "keyword_argument" || type === "dictionary_splat";
  const callee = l.one(node.children[0]);
  if (callee.kind === "name" && callee.name === "super") return callee;
  return nodeAt(node, {
    kind: "call",
    callee,
    args: l.all(given.filter((child) => !isNamed(child))),
    named: given.filter(isNamed).map((child) => field(child, l)),
  });
};

function field(node: Syntax, l: Lowering): Field {
  const [first, second] = node.children;
  if (!first || !second) return { key: null, value: l.one(node) };
  if (node.type === "keyword_argument") return { key: l.textOf(first), value: l.one(second) };
  const key = l.one(first);
  return { key: key.kind === "text" ? key.text : null, value: l.one(second) };
}

function assign(node: Syntax, target: Node, value: Node, l: Lowering): Node {
  const isOuter = target.kind === "name" && outerNames.get(l)?.has(target.name) === true;
  return nodeAt(node, { kind: "assign", target, value, local: !isOuter });
}

/** Names that a `global` or `nonlocal` statement has mentioned so far. */
const outerNames = new WeakMap<Lowering, Set<string>>();

const outer: Rule = (node, l) => {
  const names = outerNames.get(l) ?? new Set();
  for (const child of node.children) names.add(l.textOf(child));
  outerNames.set(l, names);
  return asNothing(node, l);
};

const definition: Rule = (node, l) => {
  const parameters = (fieldOf(node, "parameters")?.children ?? [])
    .filter((child) => !child.type.endsWith("_separator"))
    .filter((child, index) => index > 0 || !/^(?:self|cls)\b/.test(l.textOf(child)))
    .map((child) => parameter(child, l));
  const body = l.field(node, "body");
  if (node.type === "lambda") {
    const returned = nodeAt(body, { kind: "return", value: body });
    return nodeAt(node, { kind: "function", parameters, body: returned });
  }
  const name = l.textOf(fieldOf(node, "name")).replace(/^__init__$/, "constructor");
  return nodeAt(node, { kind: "function", name, parameters, body });
};

function parameter(node: Syntax, l: Lowering): Parameter {
  const inner = /^(?:typed|default)_/.test(node.type) ? (node.children[0] ?? node) : node;
  if (inner.type === "dictionary_splat_pattern")
    return { target: l.one(inner.children[0]), named: true };
  const fallback = fieldOf(node, "value");
  return { target: l.one(inner), fallback: fallback && l.one(fallback) };
}

/** A property is taken for the value that it gives. Other decorators are only evaluated. */
const decorated: Rule = (node, l) => {
  const decorators = node.children.slice(0, -1);
  const defined = l.one(node.children.at(-1));
  if (defined.kind !== "function")
    return nodeAt(node, { kind: "block", body: [...l.all(decorators), defined] });
  const body = nodeAt(defined.body, { kind: "block", body: [...l.all(decorators), defined.body] });
  const isProperty = decorators.some((one) => l.textOf(one).endsWith("property"));
  return { ...defined, body, isGetter: isProperty };
};

function loop(node: Syntax, clause: Syntax, body: Node, l: Lowering): Node {
  const [target, over] = [l.field(clause, "left"), l.field(clause, "right")];
  return nodeAt(node, { kind: "loop", target, over, body, keys: true });
}

const comprehension: Rule = (node, l) => {
  const [first, ...clauses] = node.children;
  return clauses.reduceRight(
    (body, clause) =>
      clause.type === "for_in_clause"
        ? loop(node, clause, body, l)
        : nodeAt(node, { kind: "block", body: [l.one(clause), body] }),
    l.one(first),
  );
};

function binding(node: Syntax, l: Lowering): Binding & { imported: string } {
  const imported = l.textOf(fieldOf(node, "name") ?? node);
  return { imported, local: l.textOf(fieldOf(node, "alias")) || imported };
}

const RULES = byName<Rule>({
  identifier: shared.asName,
  "integer true": (node, l) => textAt(node, l.textOf(node).toLowerCase()),
  "none type pass_statement future_import_statement": asNothing,
  string,
  concatenated_string: (node, l) => nodeAt(node, { kind: "join", parts: l.all(node.children) }),
  attribute: (node, l) => {
    const member = shared.asMember(node, l);
    if (member.kind === "member" && l.textOf(member.key) === "__init__")
      member.key = textAt(member.key, "constructor");
    return member;
  },
  subscript: (node, l) => {
    const [object, key] = [l.one(node.children[0]), node.children[1]];
    if (key?.type !== "slice") return nodeAt(node, { kind: "member", object, key: l.one(key) });
    return unknownAt(node, [object]);
  },
  "list tuple set expression_list pattern_list tuple_pattern list_pattern": asList,
  "list_splat list_splat_pattern dictionary_splat": asSpread,
  dictionary: (node, l) =>
    nodeAt(node, { kind: "record", fields: node.children.map((child) => field(child, l)) }),
  "list_comprehension set_comprehension generator_expression": comprehension,
  dictionary_comprehension: (node, l) => unknownAt(node, [comprehension(node, l)]),
  "binary_operator boolean_operator": shared.asBinary,
  conditional_expression: (node, l) => {
    const [first, condition, second] = l.all(node.children) as [Node, Node, Node];
    return node.children.length === 3
      ? shared.conditional(node, condition, [first, second])
      : unknownAt(node);
  },
  "comparison_operator not_operator assert_statement raise_statement": asTest,
  "await parenthesized_expression as_pattern_target": asFirstChild,
  expression_statement: (node, l) => (node.children.length > 1 ? asBlock : asFirstChild)(node, l),
  call,
  assignment: (node, l) => assign(node, l.field(node, "left"), l.field(node, "right"), l),
  named_expression: (node, l) => assign(node, l.field(node, "name"), l.field(node, "value"), l),
  as_pattern: (node, l) => assign(node, l.one(node.children[1]), l.one(node.children[0]), l),
  augmented_assignment: shared.augmented(true),
  "global_statement nonlocal_statement": outer,
  "function_definition lambda": definition,
  decorated_definition: decorated,
  class_definition: (node, l) =>
    nodeAt(node, {
      kind: "class",
      name: l.textOf(fieldOf(node, "name")),
      bases: l.all(fieldOf(node, "superclasses")?.children ?? []),
      body: l.all(fieldOf(node, "body")?.children ?? []),
    }),
  return_statement: shared.asReturn,
  yield: (node, l) => nodeAt(node, { kind: "return", value: asList(node, l) }),
  for_statement: (node, l) => {
    const rest = node.children.filter(({ field }) => field !== "left" && field !== "right");
    return loop(node, node, nodeAt(node, { kind: "block", body: l.all(rest) }), l);
  },
  "block with_statement try_statement ERROR": asBlock,
  "if_statement elif_clause else_clause while_statement except_clause case_clause": asMaybe,
  import_statement: (node, l) => {
    const body = node.children.map((at) => {
      const { imported: module, local } = binding(at, l);
      return nodeAt(node, { kind: "import", module, at, bindings: [{ local, imported: null }] });
    });
    return nodeAt(node, { kind: "block", body });
  },
  import_from_statement: (node, l) => {
    const [at = node, ...names] = node.children;
    const bindings = names.map((name) => binding(name, l));
    return nodeAt(node, { kind: "import", module: l.textOf(at), at, bindings });
  },
  print_statement: (node, l) =>
    nodeAt(node, {
      kind: "call",
      callee: nameAt(node, "print"),
      args: l.all(node.children),
      named: [],
    }),
  exec_statement: (node, l) =>
    nodeAt(node, {
      kind: "call",
      callee: nameAt(node, "exec"),
      args: l.all(node.children),
      named: [],
    }),
});

export const lowerPython = shared.lowerWith(
  { name: "python", leaves: new Set(LEAVES.split(" ")) },
  RULES,
);
