import type { NodeOf } from "../form.js";
import {
  absorb,
  across,
  either,
  HOLE,
  listOf,
  marksOf,
  NOTHING,
  UNKNOWN,
  unknown,
  Value,
  withMarks,
} from "../values.js";
import { evaluate, evaluateAll, evaluateFields } from "./evaluate.js";
import { type Arguments, type Frame, heard } from "./frame.js";
import { LIBRARY, partial } from "./library.js";
import { dotted, ENVIRONMENT, elementOf, memberOf } from "./members.js";
import { METHODS } from "./text.js";

const NONE = new Map<string, Value>();
const EACH = /^(?:forEach|map|flatMap|filter|find|some|every|each)$/;
/** After these, the receiver holds what it was given. */
const FILLS =
  /^(?:append|extend|update|insert|add|add_header|push|unshift|set|setdefault|write|Add|Set|Write\w*|Encode)$/;

export function evaluateCall(node: NodeOf<"call">, frame: Frame): Value {
  const { callee } = node;
  const isMethod = callee.kind === "member";
  const subject = evaluate(isMethod ? callee.object : callee, frame);
  const key = isMethod ? evaluate(callee.key, frame) : NOTHING;
  const given: Arguments = {
    args: evaluateAll(node.args, frame),
    named: node.named.length > 0 ? evaluateFields(node.named, frame) : new Map(),
    site: node,
    sites: node.args,
  };
  if (!isMethod) return invoke(subject, given, frame);
  return across([subject, key], ([receiver, method]) =>
    callMethod(receiver as Value, method as Value, given, frame),
  );
}

export function invoke(callee: Value, given: Arguments, frame: Frame): Value {
  if (callee.options) return either(callee.options.map((one) => invoke(one, given, frame)));
  if (callee.callable) return callee.callable(given, frame);
  return callOutside(callee.name ?? "", callee.owner ?? unknown(callee.marks), given, frame);
}

function callMethod(receiver: Value, key: Value, given: Arguments, frame: Frame): Value {
  const { args, named, site } = given;
  const method = key.text;
  const own = receiver.fields?.get(method) ?? (method === HOLE ? elementOf(receiver) : undefined);
  if (own) return invoke(own, given, frame);
  if (receiver.name === ENVIRONMENT)
    return callOutside(dotted(ENVIRONMENT, method), receiver, given, frame);

  const isFunction = receiver.callable !== undefined || receiver.isFixed;
  if (isFunction && method === "bind") return partial(receiver, args.slice(1), NONE);
  if (receiver.isFixed && receiver.name)
    return invoke(memberOf(receiver, key, site, frame), given, frame);

  const [first] = args;
  if (first && method === "then") return invoke(first, { args: [receiver], named, site }, frame);
  if (first && EACH.test(method) && (first.callable || (first.isFixed && first.name))) {
    const result = invoke(first, { args: [elementOf(receiver)], named, site }, frame);
    return /map/i.test(method) ? listOf([result]) : receiver;
  }
  const computed = METHODS.get(method)?.(receiver, args, named);
  if (computed) return computed;
  const result = callOutside(dotted(receiver.name, method), receiver, given, frame);
  if (FILLS.test(method)) absorb(receiver, marksOf(args));
  return result;
}

function callOutside(name: string, receiver: Value, given: Arguments, frame: Frame): Value {
  const { named, site } = given;
  const known = LIBRARY.get(name);
  const args = known ? given.args : given.args.map(withChoicesOutermost);
  const options = optionsOf(given);
  const keys = [...options.keys()];
  const result = across([...args, ...options.values()], (values) => {
    const plain = values.slice(0, args.length);
    const computed = known?.(plain[0] ?? NOTHING, { ...given, args: plain }, frame);
    if (computed) return computed;
    const answer = frame.run.listener.call?.({
      unit: frame.unit,
      from: site.from,
      to: site.to,
      name,
      receiver,
      args: plain,
      options: new Map(keys.map((key, index) => [key, values[args.length + index] as Value])),
    });
    const value = heard(frame, answer) ?? new Value(HOLE, marksOf([receiver, ...values]));
    // A name that starts with a dot says nothing of where the value came from.
    return value.name || value === NOTHING || name[0] === "." ? value : value.with({ name });
  });
  return known ? result : withCallbacks(result, args, named, given, frame);
}

/** A list of choices as a choice of lists, so that each command line is a fact of its own. */
function withChoicesOutermost(value: Value): Value {
  if (value.options?.some(({ items }) => items))
    return withMarks(either(value.options.map(withChoicesOutermost)), value.marks);
  if (!value.items?.some(({ options }) => options)) return value;
  return withMarks(across(value.items, listOf), value.marks);
}

function optionsOf({ args, named }: Arguments): Map<string, Value> {
  const records = args.filter(({ fields, callable }) => fields && !callable && fields.size < 30);
  if (records.length === 0) return named;
  return new Map([...records.flatMap(({ fields }) => [...(fields ?? [])]), ...named]);
}

/** A function that is handed over is taken to be called: with the arguments after it, or with the result. */
function withCallbacks(
  result: Value,
  args: Value[],
  named: Map<string, Value>,
  { site }: Arguments,
  frame: Frame,
): Value {
  let { marks } = UNKNOWN;
  [...args, ...named.values()].forEach(({ callable, fields }, index) => {
    if (!callable || fields) return;
    const following = named.get("args")?.items ?? args.slice(index + 1);
    const handed = following.length > 0 ? following : [result, result];
    marks = marksOf([unknown(marks), callable({ args: handed, named: new Map(), site }, frame)]);
  });
  return withMarks(result, marks);
}
