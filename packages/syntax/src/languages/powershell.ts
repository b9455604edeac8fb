// PowerShell ignores letter case, so names, members and keys are lowered to lower case.
import { byName } from "../evaluate/text.js";
import { type Node, nodeAt, type Parameter, textAt, unknownAt } from "../form.js";
import { fieldOf, type Syntax } from "../grammar.js";
import * as shared from "./lowering.js";
import { command, outputOf, printed, redirectsIn } from "./powershell-commands.js";
import { bareWord, callOf, methodOf, string, typeNamed, variable } from "./powershell-words.js";

const { asBlock, asMaybe, asNothing, asTest } = shared;
type Rule = shared.Rule;
type Lowering = shared.Lowering;

const LEAVES = "comment variable type_literal attribute_list integer_literal";
const OPERATORS = new Map([
  ["-join", "join"],
  ["-split", "split"],
  ["-replace", "replace"],
  ["-f", "format"],
]);

function childOf(node: Syntax | undefined, type: string): Syntax | undefined {
  return node?.children.find((child) => child.type === type);
}

/** The grammar wraps each operand in a node for every level of precedence. */
function ifSeveral(rule: Rule): Rule {
  return (node, l) => (node.children.length === 1 ? l.one(node.children[0]) : rule(node, l));
}

/** `a && b`. As a value, it gives what it prints. */
const pipeline: Rule = ifSeveral((node, l) => {
  const chains = node.children.filter(({ type }) => type !== "pipeline_chain_tail");
  return outputOf(nodeAt(node, { kind: "maybe", body: l.all(chains).map(printed) }));
});

const chain: Rule = (node, l) => {
  const stages = l.all(node.children.filter(({ type }) => type !== "redirections"));
  const redirections = childOf(node, "redirections");
  const [first = unknownAt(node)] = stages;
  if (redirections)
    stages[0] = nodeAt(node, {
      kind: "command",
      words: [],
      redirects: redirectsIn(redirections, l),
      body: first,
    });
  else if (stages.length === 1 && node.children[0]?.type !== "command") return first;
  return outputOf(nodeAt(node, { kind: "pipeline", stages }));
};

const statements: Rule = (node, l) =>
  nodeAt(node, { kind: "block", body: l.all(node.children).map(printed) });

/** `$(…)`. */
const subexpression: Rule = (node, l) => {
  const list = fieldOf(node, "statements");
  return list?.children.length === 1 ? resultOf(list.children[0], l) : outputOf(l.one(list));
};

/** `@(…)`. Items may stand on lines of their own. */
const array: Rule = (node, l) => {
  const values = (fieldOf(node, "statements")?.children ?? []).map((one) => resultOf(one, l));
  const items = values.flatMap((value) => (value.kind === "list" ? value.items : value));
  return values.length === 1 && values[0]?.kind === "name"
    ? values[0]
    : nodeAt(node, { kind: "list", items });
};

/** Any statement can stand for a value. */
function resultOf(node: Syntax | undefined, l: Lowering): Node {
  return node?.type.endsWith("_statement") ? outputOf(l.one(node)) : l.one(node);
}

const assignment: Rule = (node, l) => {
  const [left, operator, right] = node.children;
  const [target, given] = [l.one(left), resultOf(right, l)];
  const value = l.textOf(operator) === "=" ? given : shared.binary(node, "+", target, given);
  const local = !/^\$(?:script|global):/i.test(l.textOf(left));
  return nodeAt(node, { kind: "assign", target, value, local });
};

const operation: Rule = ifSeveral((node, l) => {
  const [left, right] = [l.one(node.children[0]), l.one(node.children.at(-1))];
  const method = OPERATORS.get(l.operatorOf(node).toLowerCase());
  if (!method) return nodeAt(node, { kind: "test", parts: [left, right] });
  return methodOf(node, left, method, right.kind === "list" ? right.items : [right]);
});

const unary: Rule = (node, l) => {
  const operand = l.one(node.children.at(-1));
  const operator = l.text.slice(node.from, node.children[0]?.from).trim().toLowerCase();
  if (operator === "") return operand;
  if (operator === ",") return nodeAt(node, { kind: "list", items: [operand] });
  if (operator === "-join") return methodOf(node, operand, "join", [textAt(node, "")]);
  return nodeAt(node, { kind: "test", parts: [operand] });
};

function keyOf(node: Syntax | undefined, l: Lowering): string {
  return l
    .textOf(node)
    .replace(/^["']|["']$/g, "")
    .toLowerCase();
}

const member: Rule = (node, l) => {
  const [object, name = node] = node.children;
  const key = /^[$(]/.test(l.textOf(name)) ? l.one(name.children[0]) : textAt(name, keyOf(name, l));
  return nodeAt(node, { kind: "member", object: l.one(object), key });
};

const element: Rule = (node, l) => {
  const [object, key] = [l.one(node.children[0]), l.one(node.children[1])];
  if (key.kind === "text") key.text = key.text.toLowerCase();
  return nodeAt(node, { kind: "member", object, key });
};

const invocation: Rule = (node, l) => {
  const args = l.all(childOf(node, "argument_list")?.children[0]?.children ?? []);
  const isNew = keyOf(node.children[1], l) === "new";
  return callOf(node, isNew ? l.one(node.children[0]) : member(node, l), args);
};

const hash: Rule = (node, l) => {
  const entries = node.children[0]?.children.filter(({ type }) => type === "hash_entry") ?? [];
  const fields = entries.map(({ children }) => ({
    key: keyOf(children[0], l),
    value: resultOf(children[1], l),
  }));
  return nodeAt(node, { kind: "record", fields });
};

function parametersIn(holder: Syntax | undefined, l: Lowering): Parameter[] {
  return (childOf(holder, "parameter_list")?.children ?? []).map((one) => {
    const fallback = childOf(one, "script_parameter_default");
    return {
      target: l.one(childOf(one, "variable")),
      fallback: fallback && l.one(fallback.children[0]),
    };
  });
}

/** A function, or a script block. */
const definition: Rule = (node, l) => {
  const block = childOf(node, "script_block");
  const declared =
    childOf(node, "function_parameter_declaration") ??
    childOf(node, "param_block") ??
    childOf(block, "param_block");
  const name = keyOf(childOf(node, "function_name"), l).replace(/^\w+:/, "") || undefined;
  const parameters = parametersIn(declared, l);
  const body = l.one(block && fieldOf(block, "script_block_body"));
  return nodeAt(node, { kind: "function", name, parameters, body, takesFlags: true });
};

/** A script's own parameters: each is its default, or what the user gives. */
const scriptParameters: Rule = (node, l) => {
  const body = parametersIn(node, l).map(({ target, fallback }) => {
    const options = [...(fallback ? [fallback] : []), unknownAt(target)];
    const value = nodeAt(target, { kind: "either", options });
    return nodeAt(target, { kind: "assign", target, value, local: true });
  });
  return nodeAt(node, { kind: "block", body });
};

const flow: Rule = (node, l) =>
  (/^return/i.test(l.textOf(node).trimStart()) ? shared.asReturn : asTest)(node, l);

const loop: Rule = (node, l) => {
  const [target, over, body] = node.children.slice(-3).map((child) => l.one(child));
  return target && over && body
    ? nodeAt(node, { kind: "loop", target, over, body })
    : unknownAt(node);
};

const RULES = byName<Rule>({
  variable: (node, l) => variable(node, l.textOf(node)),
  "integer_literal real_literal": shared.asWritten,
  "generic_token command_name path_command_name command_parameter": bareWord,
  "string_literal expandable_string_literal": string,
  type_literal: (node, l) => typeNamed(node, l.textOf(node).slice(1, -1)),
  "empty_statement attribute_list enum_statement": asNothing,
  member_access: member,
  element_access: element,
  invokation_expression: invocation,
  array_literal_expression: ifSeveral(shared.asList),
  array_expression: array,
  hash_literal_expression: hash,
  sub_expression: subexpression,
  "parenthesized_expression command_name_expr left_assignment_expression": shared.asFirstChild,
  "argument_expression unary_expression": shared.asFirstChild,
  "expression_with_unary_operator cast_expression": unary,
  ...byLevel("additive multiplicative bitwise range", ifSeveral(shared.asBinary)),
  ...byLevel("logical comparison format", operation),
  assignment_expression: assignment,
  command,
  pipeline,
  pipeline_chain: chain,
  statement_list: statements,
  "function_statement script_block_expression class_method_definition": definition,
  param_block: scriptParameters,
  flow_control_statement: flow,
  foreach_statement: loop,
  "statement_block script_block_body named_block named_block_list try_statement ERROR": asBlock,
  "if_statement elseif_clause else_clause while_statement for_statement do_statement": asMaybe,
  "switch_clause catch_clause": asMaybe,
});

/** Among a method's arguments, the same levels go by other names. */
function byLevel(levels: string, rule: Rule): Record<string, Rule> {
  return { [levels.replace(/\w+/g, "$&_expression $&_argument_expression")]: rule };
}

/** Strings and comments come first, so that nothing in them is changed. */
const AWKWARD = new RegExp(
  [
    /("(?:[^"`]|`[\s\S])*"|'[^']*'|<#[\s\S]*?#>|#.*)/,
    /(^PS(?: [^>\n]{0,80})?>|(?<=\s--[\w-]{1,60})=|,(?= \w)(?<= [A-Za-z]\w{0,60},)(?<![(=].{0,200}))/,
    /(\?\?(?= )|\$(?<=[.&] \$)\w{1,60}\/[\w./-]{1,200})/,
    /(?<=[\s=/\\])<[A-Za-z][\w .:/|,-]{0,60}(?<! )>/,
    // An argument that starts with a variable and goes on as a word.
    /\$(?<=[\w"'] \$)(?=[\w:]{1,60}[\\/=][^\s=])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

/** What trips the grammar is shown to it as blanks, as a word, or in a spelling that it knows. */
function eased(source: string): string {
  const masked = source.replace(AWKWARD, (all, quoted?: string, blank?: string, akin?: string) => {
    if (akin) return all.replace("??", " +").replaceAll("/", "\\");
    return quoted ? all : (blank ? " " : "x").repeat(all.length);
  });
  return `${masked}\n`;
}

export const lowerPowerShell = shared.lowerWith(
  { name: "powershell", leaves: new Set(LEAVES.split(" ")), eased },
  RULES,
);
