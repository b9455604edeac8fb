// The one form that every language is lowered to. It keeps what bears on where a value goes.

/** Offsets in UTF-16 units. `to` is not included. */
export interface Extent {
  from: number;
  to: number;
}

export type Shape =
  /** A literal, with its escapes resolved. Numbers and `true` are text too. */
  | { kind: "text"; text: string }
  /** `None`, `null`, or anything else that is no value. */
  | { kind: "nothing" }
  /** An interpolated string. */
  | { kind: "join"; parts: Node[] }
  /** One that nothing binds stands for the language's own, such as `open`. */
  | { kind: "name"; name: string }
  /** A name that is taken from the environment if nothing binds it, as in shell. */
  | { kind: "variable"; name: string }
  /** `a.b` and `a[b]`. */
  | { kind: "member"; object: Node; key: Node }
  | { kind: "list"; items: Node[] }
  | { kind: "record"; fields: Field[] }
  /** Stands for its items, in a list or among arguments. Text is split at blanks. */
  | { kind: "spread"; value: Node }
  /** Any one of them: `a or b`, the arms of `c ? a : b`, a default. */
  | { kind: "either"; options: Node[] }
  /** `+` joins text or lists, `/` joins paths and `%` fills a format. */
  | { kind: "operation"; operator: "+" | "/" | "%"; left: Node; right: Node }
  | { kind: "call"; callee: Node; args: Node[]; named: Field[] }
  /** Runs its words, or else its body, and prints. */
  | { kind: "command"; words: Node[]; redirects: Redirect[]; body?: Node }
  /** Each stage reads what the one before it prints or gives. */
  | { kind: "pipeline"; stages: Node[] }
  /** What the body prints, as in `$(…)`. */
  | { kind: "output"; body: Node }
  /** A target is a name, a member, or a list or record of targets. Unless `local`, an outer variable is set. */
  | { kind: "assign"; target: Node; value: Node; local: boolean }
  /** A named one is bound throughout its block. A command's words reach it as the list `@`, and if it `takesFlags`, `-name value` sets the parameter `$name`. */
  | {
      kind: "function";
      name?: string;
      parameters: Parameter[];
      body: Node;
      isGetter?: boolean;
      takesFlags?: boolean;
    }
  /** Within the body, `self` and `this` are the object. The function `constructor` makes one. */
  | { kind: "class"; name?: string; bases: Node[]; body: Node[] }
  | { kind: "return"; value: Node }
  /** `keys` takes a record's keys in place of its values. Gives a list of what the body gives. */
  | { kind: "loop"; target: Node; over: Node; body: Node; keys?: boolean }
  /** Gives the module. `at` is where its name is written. */
  | { kind: "import"; module: string; at: Extent; bindings: Binding[] }
  /** In order, giving the last. */
  | { kind: "block"; body: Node[] }
  /** A block that may not run, so that a variable it sets may also keep its old value. */
  | { kind: "maybe"; body: Node[] }
  /** Gives something unknown that is made from its parts. */
  | { kind: "derived"; parts: Node[] }
  /** Gives nothing of its parts, as a comparison does. */
  | { kind: "test"; parts: Node[] };

export type Node = Shape & Extent;
export type NodeOf<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;

export interface Field {
  /** Null when it is computed, or when the value is spread into the record. */
  key: string | null;
  value: Node;
}

export interface Parameter {
  /** A `spread` takes the remaining arguments. */
  target: Node;
  fallback?: Node;
  /** It takes the named arguments, as a record. */
  named?: boolean;
}

export interface Binding {
  local: string;
  /** What it takes from the module: a name, `default`, `*` for all names, or null for the module. */
  imported: string | null;
}

export interface Redirect {
  /** `<<` feeds the target's own text. `2>` is any stream but the standard output. */
  operator: "<" | "<<" | ">" | "2>";
  target: Node;
}

/** A piece of code, lowered. */
export interface Form {
  body: Node[];
  /** Comments and the literal text of strings, in order. */
  quoted: Extent[];
  /** What the parser did not understand. Whatever it could make out there is still in `body`. */
  unread: Extent[];
}

export function nodeAt({ from, to }: Extent, shape: Shape): Node {
  const node = shape as Node;
  node.from = from;
  node.to = to;
  return node;
}

export function textAt({ from, to }: Extent, text: string): Node {
  return { kind: "text", text, from, to };
}

export function nameAt({ from, to }: Extent, name: string): Node {
  return { kind: "name", name, from, to };
}

export function unknownAt({ from, to }: Extent, parts: Node[] = []): Node {
  return { kind: "derived", parts, from, to };
}

/** The one of some ordered, separate extents that holds an offset. */
export function extentAt<T extends Extent>(extents: readonly T[], at: number): T | undefined {
  let low = 0;
  let high = extents.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const extent = extents[middle] as T;
    if (at < extent.from) high = middle - 1;
    else if (at >= extent.to) low = middle + 1;
    else return extent;
  }
  return undefined;
}
