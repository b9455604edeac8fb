// What the evaluator tells of code, the same in every language.
import type { Scope } from "./evaluate/frame.js";
import type { Binding, Extent, Form, Node } from "./form.js";
import type { Language } from "./languages/names.js";
import type { Value } from "./values.js";

/** A file, or a piece of code within one. */
export interface Unit {
  language: Language;
  form: Form;
  /** The absolute path that the code is told is its own, as `__file__` or `$0`. */
  location: string;
}

export interface Fact extends Extent {
  unit: Unit;
}

/** A call of something that the code does not define. */
export interface Call extends Fact {
  /** With imports and aliases resolved: `subprocess.run`, `axios.create.post`, or `.post` on an unknown value. */
  name: string;
  receiver: Value;
  args: Value[];
  /** Named arguments, and the fields of any record among `args`. */
  options: Map<string, Value>;
}

/** A command that is none of the code's own functions. It starts where its pipeline does. */
export interface Command extends Fact {
  /** The program comes first. */
  words: Value[];
  input: Value;
  /** As written. Words that a variable expands to have no node of their own. */
  nodes: readonly Node[];
  /** The words of the nearest commands that pipe into it. */
  upstream: readonly Value[][];
  /** Whether it ends its pipeline. */
  isLast: boolean;
  /** The variables that code which it runs can see. */
  scope: Scope;
}

/** A command's input is read from a file, or its output written to one. */
export interface Redirection extends Fact {
  path: Value;
  /** What is written. Null for a read. */
  content: Value | null;
  words: Value[];
}

export interface Import extends Fact {
  /** As written: `os.path`, `..util`, `./lib.js`. */
  module: string;
  /** Where that is written. */
  at: Extent;
  bindings: readonly Binding[];
}

/** A variable of the environment is read. */
export interface Variable extends Fact {
  name: string;
}

/** A file that code loads. `isSure` unless the language could as well find an installed module. */
export interface Found {
  unit: Unit;
  isSure: boolean;
}

/**
 * Hears each fact as it is met. What it returns is taken as the result, and its marks are followed
 * from there. With no answer, a call gives something unknown that carries all that it was given.
 */
export interface Listener {
  call?(call: Call): Value | undefined;
  command?(command: Command): Value | undefined;
  redirection?(redirection: Redirection): Value | undefined;
  variable?(variable: Variable): Value | undefined;
  /** A field, or a variable of the kind that shell has, is set. The answer is kept in place of the value. */
  setting?(variable: Variable, value: Value): Value | undefined;
  import?(fact: Import): void;
  /** Every expression, with what it gives. An answer takes the place of that. */
  expression?(node: Node, value: Value): Value | undefined;
  /** The file that a module's name or a script's path stands for, so that values are followed into it. */
  find?(specifier: string, from: Unit): Found | undefined;
  /** A function that does something was called in more ways, or more deeply, than are followed. */
  limit?(fact: Fact): void;
}
