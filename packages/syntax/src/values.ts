import type { Callable } from "./evaluate/frame.js";

/** A label that a listener puts on a value. It stays with all that is made from that value. */
export interface Mark {
  kind: string;
  name: string;
  /** What one field of the value carries, where that is less. Null for nothing. */
  part?: Mark | null;
}

/** Stands for a stretch of text that is only known at run time. Shell reads it as a variable. */
export const HOLE = "$\u007b_}";

const NO_MARKS: readonly Mark[] = [];
// These keep `a=$a$a` from growing without bound.
const MAX_MARKS_OF_KIND = 6;
const MAX_TEXT = 100_000;
export const MAX_ITEMS = 100;

/** What is known of a value before anything runs. */
export class Value {
  /** The dotted name of the outside thing that it is or came from, such as `requests.Session`. */
  name: string | undefined = undefined;
  items: Value[] | undefined = undefined;
  fields: Map<string, Value> | undefined = undefined;
  /** It is one of these, and `text` is the first one's. No fact is given a value that has any. */
  options: Value[] | undefined = undefined;
  callable: Callable | undefined = undefined;
  /** The value that this is a part or a copy of. */
  owner: Value | undefined = undefined;
  /** Shared, as a module is, and so never changed. */
  isFixed = false;

  constructor(
    readonly text: string = HOLE,
    public marks: readonly Mark[] = NO_MARKS,
  ) {}

  with(changes: Partial<Value>): Value {
    const { text = this.text, marks = this.marks } = changes;
    const copy = new Value(text, marks);
    copy.name = changes.name ?? this.name;
    copy.items = changes.items ?? this.items;
    copy.fields = changes.fields ?? this.fields;
    copy.options = changes.options ?? this.options;
    copy.callable = changes.callable ?? this.callable;
    copy.owner = changes.owner ?? this.owner;
    copy.isFixed = changes.isFixed ?? false;
    return copy;
  }
}

export const UNKNOWN = new Value().with({ isFixed: true });
/** No value at all, or no output. */
export const NOTHING = new Value("").with({ isFixed: true });

export function literal(text: string): Value {
  return new Value(text);
}

export function unknown(marks: readonly Mark[]): Value {
  return marks.length === 0 ? UNKNOWN : new Value(HOLE, marks);
}

export function listOf(items: Value[]): Value {
  const list = new Value(HOLE, marksOf(items));
  list.items = items.length > MAX_ITEMS ? items.slice(0, MAX_ITEMS) : items;
  return list;
}

export function recordOf(fields: Map<string, Value>, marks = marksOf([...fields.values()])): Value {
  const record = new Value(HOLE, marks);
  record.fields = fields;
  return record;
}

export function marksOf(values: readonly Value[]): readonly Mark[] {
  let marks = NO_MARKS;
  for (const value of values) marks = union(marks, value.marks);
  return marks;
}

export function union(left: readonly Mark[], right: readonly Mark[]): readonly Mark[] {
  if (right.length === 0 || left === right) return left;
  if (left.length === 0) return right;
  let marks = left;
  for (const mark of right) {
    const kin = marks.filter(({ kind }) => kind === mark.kind);
    if (kin.length < MAX_MARKS_OF_KIND && !kin.some(({ name }) => name === mark.name))
      marks = [...marks, mark];
  }
  return marks;
}

export function withMarks(value: Value, marks: readonly Mark[]): Value {
  const all = union(value.marks, marks);
  return all === value.marks ? value : value.with({ marks: all });
}

/** Marks a value where it is kept, as when something is added to a list or written to a path. */
export function absorb(value: Value, marks: readonly Mark[]): void {
  if (marks.length === 0) return;
  for (let part: Value | undefined = value; part && !part.isFixed; part = part.owner)
    part.marks = union(part.marks, marks);
}

/** What one field of a value carries. */
export function narrowed(marks: readonly Mark[]): readonly Mark[] {
  if (marks.length === 0) return marks;
  return marks.flatMap((mark) => (mark.part === undefined ? mark : (mark.part ?? [])));
}

/** Whether nothing at all is known of a value's text. */
export function isOpaque({ text }: Value): boolean {
  return text === HOLE || (text.includes(HOLE) && text.replaceAll(HOLE, "").trim() === "");
}

/** Tells values apart well enough to spare a second look at the same one. */
export function signatureOf(value: Value, depth = 2): string {
  const { text, name = "", marks, options, items, fields } = value;
  let signature = name + text;
  for (const mark of marks) signature += `\0${mark.kind}${mark.name}`;
  if (depth === 0) return signature;
  const parts = options ?? items ?? (fields && fields.size < 20 ? fields.values() : []);
  for (const part of parts) signature += `\x01${signatureOf(part, depth - 1)}`;
  return signature;
}

export function either(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] as Value;
  const options: Value[] = [];
  let isOpen = false;
  for (const value of values) {
    for (const option of value.options ?? [value]) {
      if (option === NOTHING || options.length === MAX_ITEMS) continue;
      if (isBlank(option)) isOpen = true;
      else if (!options.some((other) => isSame(other, option))) options.push(option);
    }
  }
  const marks = marksOf(values);
  const [first] = options;
  if (!first) return isOpen || marks.length > 0 ? unknown(marks) : NOTHING;
  if (isOpen) options.push(UNKNOWN);
  if (options.length === 1) return withMarks(first, marks);
  const choice = new Value(first.text, marks);
  choice.options = options;
  return choice;
}

/**
 * Applies a step to values that may each be one of several. Each option is taken once, beside the
 * first of the others, so the work is their sum and not their product.
 */
export function across(values: Value[], step: (values: Value[]) => Value): Value {
  if (!values.some(hasOptions)) return step(values);
  const pick = (value: Value, index: number): Value =>
    value.options?.[index]?.with({ marks: value.marks, owner: value }) ?? value;
  const firsts = values.map((value) => pick(value, 0));
  const results = [step(firsts)];
  values.forEach((value, at) => {
    const count = value.options?.length ?? 0;
    for (let index = 1; index < count && results.length < MAX_ITEMS; index++)
      results.push(step(firsts.with(at, pick(value, index))));
  });
  return either(results);
}

export function joined(values: Value[], separator = ""): Value {
  if (values.length === 1) return values[0] as Value;
  return across(values, (parts) => {
    const length = parts.reduce((sum, { text }) => sum + text.length, 0);
    const text = length > MAX_TEXT ? HOLE : parts.map((part) => part.text).join(separator);
    return new Value(text, marksOf(parts));
  });
}

function hasOptions({ options }: Value): boolean {
  return options !== undefined;
}

function isBlank({ text, name, items, fields, callable }: Value): boolean {
  return text === HOLE && !name && !items && !fields && !callable;
}

function isSame(left: Value, right: Value): boolean {
  return (
    left.text === right.text &&
    left.name === right.name &&
    left.items === right.items &&
    left.fields === right.fields &&
    left.callable === right.callable
  );
}
