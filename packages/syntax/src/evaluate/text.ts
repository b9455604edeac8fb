// What operators, and the methods of text, lists and records, give.
import {
  absorb,
  either,
  HOLE,
  joined,
  listOf,
  literal,
  MAX_ITEMS,
  marksOf,
  NOTHING,
  narrowed,
  UNKNOWN,
  unknown,
  Value,
  withMarks,
} from "../values.js";
import { elementOf, setMember } from "./members.js";
import { PATH, parentOf, resolvePaths, textFrom } from "./paths.js";

type Method = (receiver: Value, args: Value[], named: Map<string, Value>) => Value | undefined;

export function operate(operator: "+" | "/" | "%", left: Value, right: Value): Value {
  if (operator === "%") return fill(left, right.items ?? [right], right.fields);
  if (operator === "/") {
    const isPath = left.name === PATH || /[a-z]/i.test(right.text);
    return isPath ? resolvePaths([left, right], PATH) : unknown(marksOf([left, right]));
  }
  if (left.items || right.items) return listOf([...itemsOf(left), ...itemsOf(right)]);
  if (left.text === HOLE && right.text === HOLE) return unknown(marksOf([left, right]));
  return joined([left, right]);
}

/** Fills the slots of a format, be they `%s`, `%(name)s`, `{}` or `{name}`. */
export function fill(format: Value, args: Value[], named?: Map<string, Value>): Value {
  let next = 0;
  const parts = format.text.split(/(%(?:\(\w+\))?[sdrvq]|(?<!\$)\{\w*(?:[:!][^{}]{0,20})?\})/, 99);
  const filled = parts.map((part, index) => {
    if (index % 2 === 0) return literal(part);
    const key = /^(?:%\(|\{)(\w+)/.exec(part)?.[1];
    return (key === undefined ? args[next++] : (named?.get(key) ?? args[+key])) ?? UNKNOWN;
  });
  return withMarks(joined(filled), marksOf([format, ...args, ...(named?.values() ?? [])]));
}

/** Splits a command line into words, as `shlex.split` does. */
export function wordsIn({ text, marks }: Value): Value {
  const words = text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return listOf(words.map((word) => new Value(word.replace(/["']/g, ""), marks)));
}

const same: Method = (receiver) => receiver;

const add: Method = (receiver, args) => {
  if (!receiver.items) return undefined;
  if (receiver.items.length < MAX_ITEMS) receiver.items.push(...args);
  absorb(receiver, marksOf(args));
  return NOTHING;
};

const replace: Method = (receiver, [sought, put]) => {
  if (!sought || !put || receiver.name === PATH) return undefined;
  const isKnown = sought.text !== "" && !sought.text.includes(HOLE) && !HOLE.includes(sought.text);
  const pieces = isKnown ? receiver.text.split(sought.text, 99) : [receiver.text];
  return textFrom([receiver, put], pieces.join(put.text.slice(0, 4096)));
};

const get: Method = ({ fields, name, marks }, [key = UNKNOWN, fallback = NOTHING]) => {
  if (!fields || name) return undefined;
  const found = key.text === HOLE ? [...fields.values()] : [fields.get(key.text) ?? UNKNOWN];
  return withMarks(either([...found, fallback]), fields.has(key.text) ? [] : narrowed(marks));
};

/** By the method's name alone. One that gives no answer is a call like any other. */
export const METHODS = byName<Method>({
  "strip lstrip rstrip trim trimEnd trimStart removesuffix removeprefix encode decode chomp": same,
  "lower toLowerCase tolower trimend trimstart copy absolute expanduser freeze to_s": same,
  "toString tostring as_posix": (receiver, args) =>
    args.length > 0 ? undefined : textFrom([receiver], receiver.text),
  resolve: (receiver) => (receiver.name === PATH ? receiver : undefined),
  joinpath: (receiver, args) => resolvePaths([receiver, ...args], PATH),
  with_name: (receiver, args) => resolvePaths([parentOf(receiver), ...args], PATH),
  with_suffix: (receiver) => textFrom([receiver], receiver.text + HOLE, PATH),
  CreateFormFile: same,
  format: fill,
  "replace replaceAll": replace,
  join: (receiver, [given = literal(",")]) => {
    const [list, separator] = receiver.items ? [receiver, given] : [given, receiver];
    return list.items?.length && separator.text.length < 5
      ? withMarks(joined(list.items, separator.text), list.marks)
      : undefined;
  },
  split: (receiver, [separator]) => {
    if (receiver.text === HOLE) return unknown(narrowed(receiver.marks));
    if (!separator || separator.text === " ") return wordsIn(receiver);
    if (separator.text.includes(HOLE)) return undefined;
    const pieces = receiver.text.split(separator.text, MAX_ITEMS);
    return listOf(pieces.map((piece) => new Value(piece, receiver.marks)));
  },
  "reverse reversed": ({ items }) => items && listOf(items.toReversed()),
  "append push add": add,
  extend: (receiver, [more = UNKNOWN], named) => add(receiver, itemsOf(more), named),
  concat: (receiver, args) => args.reduce((sum, arg) => operate("+", sum, arg), receiver),
  get,
  update: (receiver, [more], named) => {
    if (!receiver.fields || receiver.name) return undefined;
    for (const [key, value] of [...(more?.fields ?? []), ...named]) setMember(receiver, key, value);
    absorb(receiver, more?.marks ?? []);
    return NOTHING;
  },
  items: (receiver) => entriesOf(receiver),
  keys: (receiver) => receiver.fields && listOf([elementOf(receiver, true)]),
  values: ({ fields }) => fields && listOf([...fields.values()]),
});

export function entriesOf({ fields }: Value): Value | undefined {
  return fields && listOf([...fields].map(([key, value]) => listOf([literal(key), value])));
}

/** Looks up by any of the space-separated names of a key. */
export function byName<T>(table: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, value]) =>
      names.split(" ").map((name) => [name, value] as const),
    ),
  );
}

function itemsOf(value: Value): Value[] {
  return value.items ?? value.options?.[0]?.items ?? [value];
}
