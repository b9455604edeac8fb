// JavaScript and TypeScript, whose grammars differ only by the types, which are left out.
import { byName } from "../evaluate/text.js";
import {
  type Binding,
  type Field,
  type Node,
  nameAt,
  nodeAt,
  type Parameter,
  unknownAt,
} from "../form.js";
import { fieldOf, type Syntax } from "../grammar.js";
import { resolveEscapes } from "./escapes.js";
import * as shared from "./lowering.js";

const { asBlock, asFirstChild, asMaybe, asName, asNothing } = shared;
type Rule = shared.Rule;
type Lowering = shared.Lowering;

const TYPES =
  "type_annotation type_arguments type_parameters interface_declaration type_alias_declaration";
const LEAVES = new Set(
  `identifier property_identifier comment string string_fragment number regex ${TYPES}`.split(" "),
);

const string: Rule = (node, l) => {
  const holes = node.children.filter(({ type }) => type === "template_substitution");
  return l.string(node, { from: node.from + 1, to: node.to - 1 }, holes, resolveEscapes);
};

const call: Rule = (node, l) => {
  const list = fieldOf(node, "arguments");
  const args = l.all(list?.type === "arguments" ? list.children : list ? [list] : []);
  return nodeAt(node, { kind: "call", callee: l.one(node.children[0]), args, named: [] });
};

function keyOf(node: Syntax | undefined, l: Lowering): string | null {
  return node?.type === "computed_property_name"
    ? null
    : l.textOf(node).replace(/^["']|["']$/g, "");
}

function field(node: Syntax, l: Lowering): Field {
  const [first] = node.children;
  // A computed key is code too.
  if (node.type === "pair" && first?.type === "computed_property_name")
    return { key: null, value: asBlock(node, l) };
  if (node.type.startsWith("pair")) return { key: keyOf(first, l), value: l.field(node, "value") };
  const value = l.one(node);
  if (value.kind === "function") return { key: value.name ?? null, value };
  return { key: value.kind === "spread" ? null : keyOf(first ?? node, l), value };
}

function assign(target: string, value: string, local: boolean): Rule {
  return (node, l) =>
    nodeAt(node, {
      kind: "assign",
      target: l.field(node, target),
      value: l.field(node, value),
      local,
    });
}

const definition: Rule = (node, l) => {
  const listed =
    fieldOf(node, "parameters")?.children ??
    node.children.filter((one) => one.field === "parameter");
  const written = fieldOf(node, "body");
  const value = l.one(written);
  const isBlock = written?.type === "statement_block";
  const body = isBlock ? value : nodeAt(value, { kind: "return", value });
  // `constructor(private url: string)` sets a field.
  const fields = listed
    .filter(({ children }) => children[0]?.type === "accessibility_modifier")
    .map((one): Node => {
      const name = fieldOf(one, "pattern") ?? one;
      const key = shared.asWritten(name, l);
      const target = nodeAt(one, { kind: "member", object: nameAt(one, "this"), key });
      return nodeAt(one, { kind: "assign", target, value: asName(name, l), local: false });
    });
  return nodeAt(node, {
    kind: "function",
    name: l.textOf(fieldOf(node, "name")) || undefined,
    parameters: listed.map((one) => parameter(one, l)),
    body: fields.length > 0 ? nodeAt(body, { kind: "block", body: [...fields, body] }) : body,
    isGetter: l.text.startsWith("get ", node.from),
  });
};

function parameter(node: Syntax, l: Lowering): Parameter {
  const target = fieldOf(node, "pattern") ?? fieldOf(node, "left") ?? node;
  const fallback = target === node ? undefined : (fieldOf(node, "value") ?? fieldOf(node, "right"));
  return { target: l.one(target), fallback: fallback && l.one(fallback) };
}

function bindingsIn(node: Syntax, l: Lowering): Binding[] {
  if (node.type === "identifier") return [{ local: l.textOf(node), imported: "default" }];
  if (node.type.startsWith("namespace_"))
    return [{ local: l.textOf(node.children[0]), imported: null }];
  if (!node.type.endsWith("_specifier")) return node.children.flatMap((one) => bindingsIn(one, l));
  return [{ local: l.textOf(node.children.at(-1)), imported: l.textOf(node.children[0]) }];
}

const importing: Rule = (node, l) => {
  const clause = node.children.find(({ type }) => type === "import_require_clause");
  const at = fieldOf(clause ?? node, "source");
  if (!at) return unknownAt(node);
  const isWildcard = node.type === "export_statement" && node.children.length === 1;
  const bindings = isWildcard ? [{ local: "", imported: "*" }] : bindingsIn(node, l);
  return nodeAt(node, { kind: "import", module: l.textOf(at).slice(1, -1), at, bindings });
};

const exporting: Rule = (node, l) => {
  if (fieldOf(node, "source")) return importing(node, l);
  const give = (name: string, value: Node): Node =>
    nodeAt(node, { kind: "assign", target: nameAt(node, name), value, local: true });
  const [declaration, value] = [fieldOf(node, "declaration"), fieldOf(node, "value")];
  if (value) return give("default", l.one(value));
  if (!declaration) {
    const renamed = bindingsIn(node, l).filter(({ local, imported }) => local !== imported);
    const body = renamed.map(({ local, imported }) => give(local, nameAt(node, imported ?? "")));
    return nodeAt(node, { kind: "block", body });
  }
  const declared = l.one(declaration);
  if (!l.text.startsWith("export default", node.from)) return declared;
  const name = nameAt(node, l.textOf(fieldOf(declaration, "name")));
  return nodeAt(node, { kind: "block", body: [declared, give("default", name)] });
};

const RULES = byName<Rule>({
  "identifier this super import meta_property": asName,
  "shorthand_property_identifier shorthand_property_identifier_pattern": asName,
  "property_identifier private_property_identifier": asName,
  "number true": shared.asWritten,
  [`null undefined ${TYPES}`]: asNothing,
  "string template_string": string,
  regex: (node, l) => {
    l.quoted.push({ from: node.from, to: node.to });
    return unknownAt(node);
  },
  member_expression: shared.asMember,
  subscript_expression: (node, l) =>
    nodeAt(node, { kind: "member", object: l.field(node, "object"), key: l.field(node, "index") }),
  "array array_pattern": shared.asList,
  "object object_pattern": (node, l) =>
    nodeAt(node, { kind: "record", fields: node.children.map((child) => field(child, l)) }),
  "spread_element rest_pattern": shared.asSpread,
  binary_expression: shared.asBinary,
  ternary_expression: (node, l) =>
    shared.conditional(node, l.field(node, "condition"), l.all(node.children.slice(1))),
  "unary_expression throw_statement": shared.asTest,
  "await_expression expression_statement as_expression satisfies_expression non_null_expression":
    asFirstChild,
  "parenthesized_expression class_heritage extends_clause": asFirstChild,
  "call_expression new_expression": call,
  variable_declarator: assign("name", "value", true),
  public_field_definition: assign("name", "value", true),
  field_definition: assign("property", "value", true),
  "assignment_expression assignment_pattern object_assignment_pattern": assign(
    "left",
    "right",
    false,
  ),
  augmented_assignment_expression: shared.augmented(false),
  "function_declaration function_expression arrow_function method_definition": definition,
  "generator_function_declaration generator_function": definition,
  "class_declaration abstract_class_declaration class": (node, l) =>
    nodeAt(node, {
      kind: "class",
      name: l.textOf(fieldOf(node, "name")) || undefined,
      bases: l.all(node.children.filter(({ type }) => type === "class_heritage")),
      body: l.all(fieldOf(node, "body")?.children ?? []),
    }),
  enum_declaration: (node, l) => {
    const fields = (fieldOf(node, "body")?.children ?? []).map((one) => ({
      key: keyOf(one.children[0] ?? one, l),
      value: l.field(one, "value"),
    }));
    const value = nodeAt(node, { kind: "record", fields });
    return nodeAt(node, { kind: "assign", target: l.field(node, "name"), value, local: true });
  },
  return_statement: shared.asReturn,
  for_in_statement: (node, l) => {
    const [target, over] = [l.field(node, "left"), l.field(node, "right")];
    return nodeAt(node, { kind: "loop", target, over, body: l.field(node, "body"), keys: true });
  },
  "statement_block lexical_declaration variable_declaration sequence_expression": asBlock,
  "try_statement ERROR": asBlock,
  "if_statement else_clause while_statement for_statement switch_case catch_clause": asMaybe,
  import_statement: importing,
  export_statement: exporting,
});

export const lowerJavaScript = shared.lowerWith({ name: "javascript", leaves: LEAVES }, RULES);
export const lowerTypeScript = shared.lowerWith({ name: "typescript", leaves: LEAVES }, RULES);
export const lowerTsx = shared.lowerWith({ name: "tsx", leaves: LEAVES }, RULES);
