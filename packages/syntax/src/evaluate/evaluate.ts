// Statements are taken once, in the order written, and every branch of a condition is taken.
import type { Field, Node, NodeOf } from "../form.js";
import {
  across,
  either,
  joined,
  listOf,
  literal,
  marksOf,
  NOTHING,
  recordOf,
  UNKNOWN,
  unknown,
  Value,
} from "../values.js";
import { evaluateCall } from "./calls.js";
import { evaluateCommand, evaluatePipeline, outputOf } from "./commands.js";
import { type Frame, perhaps, setVariable } from "./frame.js";
import { defineClass, defineFunction } from "./functions.js";
import { bind, elementOf, memberOf, nameValue, variableValue } from "./members.js";
import { evaluateImport } from "./modules.js";
import { operate } from "./text.js";

export function evaluate(node: Node, frame: Frame): Value {
  const { run } = frame;
  run.nesting++;
  const value = valueOfNode(node, frame);
  run.nesting--;
  return run.listener.expression?.(node, value) ?? value;
}

/** Binds the functions of a block first, since most languages let a call come before them. */
export function evaluateBlock(body: readonly Node[], frame: Frame): Value {
  for (const node of body) {
    if (node.kind === "function" && node.name)
      setVariable(frame, frame.scope, node.name, defineFunction(node, frame));
  }
  let last = NOTHING;
  for (const node of body) {
    const isBound = node.kind === "function" && node.name;
    last = isBound ? NOTHING : evaluate(node, frame);
  }
  return last;
}

/** Evaluates each node, and puts the items of a spread in its place. */
export function evaluateAll(nodes: readonly Node[], frame: Frame): Value[] {
  const values: Value[] = [];
  for (const node of nodes) {
    const value = evaluate(node, frame);
    if (node.kind === "spread") values.push(...spread(value));
    else values.push(value);
  }
  return values;
}

export function evaluateFields(fields: readonly Field[], frame: Frame): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const { key, value: node } of fields) {
    const value = evaluate(node, frame);
    const inner = key === null && node.kind === "spread" ? value.fields : undefined;
    if (inner) for (const [name, field] of inner) values.set(name, field);
    else values.set(key ?? `#${node.from}`, value);
  }
  return values;
}

function valueOfNode(node: Node, frame: Frame): Value {
  switch (node.kind) {
    case "text":
      return literal(node.text);
    case "nothing":
      return NOTHING;
    case "join":
      return joined(node.parts.map((part) => evaluate(part, frame)));
    case "name":
      return nameValue(node.name, frame);
    case "variable":
      return variableValue(node, frame);
    case "member":
      return memberOf(evaluate(node.object, frame), evaluate(node.key, frame), node, frame);
    case "list":
      return listOf(evaluateAll(node.items, frame));
    case "record":
      return recordOf(evaluateFields(node.fields, frame));
    case "spread":
      return evaluate(node.value, frame);
    case "either":
      return either(node.options.map((option) => evaluate(option, frame)));
    case "operation":
      return across([evaluate(node.left, frame), evaluate(node.right, frame)], (sides) =>
        operate(node.operator, sides[0] as Value, sides[1] as Value),
      );
    case "call":
      return evaluateCall(node, frame);
    case "command":
      return evaluateCommand(node, frame);
    case "pipeline":
      return evaluatePipeline(node, frame);
    case "output":
      return outputOf(node.body, frame, frame.input);
    case "assign": {
      const value = evaluate(node.value, frame);
      bind(node.target, asSet(node.target, value, frame), frame, node.local);
      return value;
    }
    case "function":
      return defineFunction(node, frame);
    case "class":
      return defineClass(node, frame);
    case "return":
      frame.returned.push(evaluate(node.value, frame));
      return NOTHING;
    case "loop":
      return evaluateLoop(node, frame);
    case "import":
      return evaluateImport(node, frame);
    case "block":
      return evaluateBlock(node.body, frame);
    case "maybe":
      return perhaps(frame, () => evaluateBlock(node.body, frame));
    case "derived":
      return unknown(marksOf(node.parts.map((part) => evaluate(part, frame))));
    case "test":
      for (const part of node.parts) evaluate(part, frame);
      return UNKNOWN;
  }
}

function asSet(target: Node, value: Value, { run, unit }: Frame): Value {
  const { from, to } = target;
  const key = target.kind === "member" ? target.key : undefined;
  const name = target.kind === "variable" ? target.name : key?.kind === "text" ? key.text : "";
  return (name && run.listener.setting?.({ unit, name, from, to }, value)) || value;
}

/** One pass stands for all: the target is any one of the items. */
function evaluateLoop({ target, over, body, keys }: NodeOf<"loop">, frame: Frame): Value {
  bind(target, elementOf(evaluate(over, frame), keys), frame, true);
  return listOf([perhaps(frame, () => evaluate(body, frame))]);
}

function spread(value: Value): Value[] {
  if (!value.options) return wordsOf(value);
  // Lists of several lengths are laid over each other, which keeps the first words of each.
  const lists = value.options.map(wordsOf);
  const length = Math.max(...lists.map((list) => list.length));
  return Array.from({ length }, (_, at) => {
    const word = either(lists.flatMap((list) => list[at] ?? []));
    return word.with({ marks: value.marks });
  });
}

function wordsOf(value: Value): Value[] {
  const { items, fields, text, marks } = value;
  if (items) return items;
  if (fields) return [...fields].flatMap(([key, field]) => [literal(`-${key}`), field]);
  if (!/\s/.test(text)) return text === "" ? [] : [value];
  return (text.match(/\S+/g) ?? []).slice(0, 200).map((word) => new Value(word, marks));
}
