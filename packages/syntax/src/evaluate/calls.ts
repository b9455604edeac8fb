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
  union,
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
    named: node.named.length > 0 ? evaluateFields(node.named, frame) : NONE,
    site: node,
    sites: node.args,
  };
  if (!isMethod) return invoke(subject, given, frame);
  if (!subject.options && !key.options) return callMethod(subject, key, given, frame);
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

  const mayBind = receiver.callable !== undefined || receiver.isFixed;
  if (mayBind && method === "bind") return partial(receiver, args.slice(1), NONE);
  if (mayBind && /^(?:call|apply)$/.test(method) && frame.unit.language !== "python") {
    const rest = method === "call" ? args.slice(1) : (args[1]?.items ?? []);
    if (receiver.name !== "Reflect") return invoke(receiver, { args: rest, named, site }, frame);
  }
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
  const known = LIBRARY.get(name);
  const args = known ? given.args : given.args.map(withChoicesOutermost);
  const options = optionsOf(given);
  const all = options.size === 0 ? args : [...args, ...options.values()];
  const result = across(all, (values) => {
    const plain = values === all ? args : values.slice(0, args.length);
    const computed = known?.(plain[0] ?? NOTHING, { ...given, args: plain }, frame);
    if (computed) return computed;
    const { from, to } = given.site;
    const chosen = values === all ? options : withValues(options, values.slice(args.length));
    const call = { unit: frame.unit, from, to, name, receiver, args: plain, options: chosen };
    const answer = heard(frame, frame.run.listener.call?.(call));
    // A name that starts with a dot says nothing of where the value came from.
    const origin = name[0] === "." ? undefined : name;
    if (answer) return answer.name || answer === NOTHING ? answer : answer.with({ name: origin });
    const value = new Value(HOLE, union(receiver.marks, marksOf(values)));
    value.name = origin;
    return value;
  });
  return known || !all.some(isFunction) ? result : withCallbacks(result, args, given, frame);
}

function withValues(options: Map<string, Value>, values: Value[]): Map<string, Value> {
  if (options.size === 0) return options;
  return new Map([...options.keys()].map((key, index) => [key, values[index] as Value]));
}

function isFunction({ callable, fields }: Value): boolean {
  return callable !== undefined && !fields;
}

/** A list of choices as a choice of lists, so that each command line is a fact of its own. */
function withChoicesOutermost(value: Value): Value {
  if (value.options?.some(({ items }) => items))
    return withMarks(either(value.options.map(withChoicesOutermost)), value.marks);
  if (!value.items?.some(({ options }) => options)) return value;
  return withMarks(across(value.items, listOf), value.marks);
}

function isRecord({ fields, callable }: Value): boolean {
  return fields !== undefined && !callable && fields.size < 30;
}

function optionsOf({ args, named }: Arguments): Map<string, Value> {
  if (!args.some(isRecord)) return named;
  const records = args.filter(isRecord);
  return new Map([...records.flatMap(({ fields }) => [...(fields ?? [])]), ...named]);
}

/** A function that is handed over is taken to be called: with the arguments after it, or with the result. */
function withCallbacks(
  result: Value,
  args: Value[],
  { named, site }: Arguments,
  frame: Frame,
): Value {
  let { marks } = UNKNOWN;
  [...args, ...named.values()].forEach(({ callable, fields }, index) => {
    if (!callable || fields) return;
    const following = named.get("args")?.items ?? args.slice(index + 1);
    const handed = following.length > 0 ? following : [result, result];
    marks = marksOf([unknown(marks), callable({ args: handed, named: new Map(), site }, frame)]);
  });
  // `pool.submit(job, key)` gives what the job makes of the key, and not the key.
  const spent = args[0]?.callable && !args[0].fields ? marksOf(args.slice(1)) : [];
  const kept = result.marks.filter((mark) => !spent.includes(mark));
  return withMarks(spent.length > 0 ? result.with({ marks: kept }) : result, marks);
}
