import { byName } from "../evaluate/text.js";
import { type Field, type Node, nameAt, nodeAt, type Parameter, unknownAt } from "../form.js";
import { fieldOf, type Syntax } from "../grammar.js";
import { resolveEscapes } from "./escapes.js";
import * as shared from "./lowering.js";

const { asBlock, asFirstChild, asMaybe, asName, asNothing } = shared;
type Rule = shared.Rule;
type Lowering = shared.Lowering;

const LEAVES = "identifier comment interpreted_string_literal raw_string_literal type_declaration";
/** By custom, results of these names only say how a call went. */
const OUTCOME = /^(?:_|ok|err|\w+Err)$/;

const string: Rule = (node, l) => {
  const decode = node.type.startsWith("raw") ? String : resolveEscapes;
  return l.string(node, { from: node.from + 1, to: node.to - 1 }, [], decode);
};

const importing: Rule = (node, l) => {
  const at = fieldOf(node, "path") ?? node;
  const module = l.textOf(at).slice(1, -1);
  const last = module.replace(/[/.]v\d+$/, "").replace(/^.*\/(?:go-)?/, "");
  const local = l.textOf(fieldOf(node, "name")) || last;
  const bindings = [{ local, imported: local === "." ? "*" : null }];
  return nodeAt(node, { kind: "import", module, at, bindings });
};

/** A call's several results are not told apart: each target may be any of them. */
function assign(
  node: Syntax,
  targets: Syntax[],
  values: Node[],
  local: boolean,
  l: Lowering,
): Node {
  const kept = targets.filter((target) => !OUTCOME.test(l.textOf(target)));
  const bind = (value: Node, target: Syntax): Node =>
    nodeAt(node, { kind: "assign", target: l.one(target), value, local });
  if (values.length !== targets.length) return kept.reduce(bind, values[0] ?? unknownAt(node));
  const body = targets.map((target, index) => bind(values[index] as Node, target));
  return nodeAt(node, { kind: "block", body });
}

function listAt(node: Syntax, field: string): Syntax[] {
  return fieldOf(node, field)?.children ?? [];
}

function namesOf({ children }: Syntax): Syntax[] {
  return children.filter(({ field }) => field === "name");
}

const assignment: Rule = (node, l) => {
  const operator = l.operatorOf(node);
  if (operator !== "=" && operator !== ":=") return shared.augmented(false)(node, l);
  return assign(node, listAt(node, "left"), l.all(listAt(node, "right")), operator === ":=", l);
};

const definition: Rule = (node, l) => {
  const parameters = listAt(node, "parameters").flatMap((declared): Parameter[] =>
    namesOf(declared).map((name) => {
      const value = l.one(name);
      const isRest = declared.type.startsWith("variadic");
      return { target: isRest ? nodeAt(name, { kind: "spread", value }) : value };
    }),
  );
  const name = l.textOf(fieldOf(node, "name")) || undefined;
  return nodeAt(node, { kind: "function", name, parameters, body: l.field(node, "body") });
};

/** The types that have methods. Any other is only a record. */
const classes = new WeakMap<Lowering, Set<string | undefined>>();

function hasMethods(type: string, l: Lowering): boolean {
  const known =
    classes.get(l) ??
    new Set([...l.text.matchAll(/^func \(\w* ?\*?(\w+)/gm)].map(([, name]) => name));
  classes.set(l, known);
  return known.has(type);
}

/** Each method extends the class of its type. */
const method: Rule = (node, l) => {
  const [receiver = node] = listAt(node, "receiver");
  const name = /\w+/.exec(l.textOf(fieldOf(receiver, "type")))?.[0] ?? "";
  const defined = definition(node, l);
  if (defined.kind === "function") {
    const [target, value] = [l.field(receiver, "name"), nameAt(receiver, "self")];
    const bound = nodeAt(receiver, { kind: "assign", target, value, local: true });
    defined.body = nodeAt(node, { kind: "block", body: [bound, defined.body] });
  }
  return nodeAt(node, { kind: "class", name, bases: [nameAt(receiver, name)], body: [defined] });
};

function fieldsOf(node: Syntax, l: Lowering): Field[] {
  return node.children.map((child) => ({
    key: child.type === "keyed_element" ? l.textOf(child.children[0]).replace(/^"|"$/g, "") : null,
    value: l.one(child.children.at(-1)),
  }));
}

const elements: Rule = (node, l) =>
  node.children[0]?.type === "keyed_element"
    ? nodeAt(node, { kind: "record", fields: fieldsOf(node, l) })
    : shared.asList(node, l);

const composite: Rule = (node, l) => {
  const [type = node, body = node] = node.children;
  if (type.type !== "qualified_type" && !hasMethods(l.textOf(type), l)) return elements(body, l);
  return nodeAt(node, { kind: "call", callee: l.one(type), args: [], named: fieldsOf(body, l) });
};

/** What a variable of some type holds at first. */
function zeroOf(type: Node): Node {
  return nodeAt(type, { kind: "call", callee: type, args: [], named: [] });
}

const declaration: Rule = (node, l) => {
  const [type, given] = [fieldOf(node, "type"), listAt(node, "value")];
  const values =
    given.length === 0 && type?.type === "qualified_type" ? [zeroOf(l.one(type))] : l.all(given);
  return assign(node, namesOf(node), values, true, l);
};

const call: Rule = (node, l) => {
  const args = l.all(listAt(node, "arguments"));
  const callee = l.field(node, "function");
  const [first, ...rest] = args;
  if (first && callee.kind === "name" && callee.name === "string") return first;
  if (first && callee.kind === "name" && callee.name === "new") return zeroOf(first);
  if (first && callee.kind === "name" && callee.name === "append")
    return shared.binary(node, "+", first, nodeAt(node, { kind: "list", items: rest }));
  return nodeAt(node, { kind: "call", callee, args, named: [] });
};

const loop: Rule = (node, l) => {
  const [clause] = node.children;
  if (clause?.type !== "range_clause") return asMaybe(node, l);
  const [key, item] = listAt(clause, "left");
  const [over, body] = [l.field(clause, "right"), l.field(node, "body")];
  return nodeAt(node, { kind: "loop", target: l.one(item ?? key), over, body, keys: !item });
};

const RULES = byName<Rule>({
  "identifier type_identifier package_identifier": asName,
  "int_literal true": shared.asWritten,
  "nil package_clause type_declaration": asNothing,
  "interpreted_string_literal raw_string_literal": string,
  "selector_expression qualified_type": shared.asMember,
  index_expression: (node, l) =>
    nodeAt(node, { kind: "member", object: l.field(node, "operand"), key: l.field(node, "index") }),
  binary_expression: shared.asBinary,
  "unary_expression type_conversion_expression type_assertion_expression": (node, l) =>
    l.field(node, "operand"),
  "parenthesized_expression expression_statement literal_element": asFirstChild,
  expression_list: (node, l) => nodeAt(node, { kind: "either", options: l.all(node.children) }),
  variadic_argument: shared.asSpread,
  literal_value: elements,
  composite_literal: composite,
  call_expression: call,
  "short_var_declaration assignment_statement": assignment,
  "var_spec const_spec": declaration,
  "function_declaration func_literal": definition,
  method_declaration: method,
  return_statement: shared.asReturn,
  for_statement: loop,
  "block statement_list ERROR": asBlock,
  "if_statement expression_case default_case type_case communication_case": asMaybe,
  import_spec: importing,
});

const lowerFile = shared.lowerWith({ name: "go", leaves: new Set(LEAVES.split(" ")) }, RULES);

/** A program starts at `init` and `main`, once all is declared. */
export const lowerGo: shared.Lower = (source, parse) => {
  const form = lowerFile(source, parse);
  for (const name of ["init", "main"]) {
    const start = form.body.find((node) => node.kind === "function" && node.name === name);
    if (start)
      form.body.push(
        nodeAt(start, { kind: "call", callee: nameAt(start, name), args: [], named: [] }),
      );
  }
  return form;
};
