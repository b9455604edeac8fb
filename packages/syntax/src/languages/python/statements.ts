import {
  type Binding,
  type Extent,
  type Field,
  type Form,
  type Node,
  nameAt,
  nodeAt,
  textAt,
  unknownAt,
} from "../../form.js";
import { binary, type Source } from "../lowering.js";
import { Expressions, FAULT } from "./expressions.js";

const AUGMENTED = /^(?:[-+*/%&|^@]|\*\*|\/\/|<<|>>)=$/;
const CLAUSE = /^(?:elif|else|except|finally)$/;
/** `match` is a keyword only where a subject and a block follow it. */
const MATCH = /match(?![ \t]*[=.,:)\]])(?:.{1,500}:| \()[ \t\r]*(?:#.*\r?)?\n/y;
const TYPE_ALIAS = /type +\w+ *[=[]/y;
const MAX_BLOCKS = 100;

/**
 * Python has a parser of its own here, since skills hold far more of it than of any other language,
 * and a general parser takes longer over it than all the rest of vetting.
 */
export function lowerPython({ text, within, isSample }: Source): Form {
  return new Statements(text, within, isSample).form();
}

class Statements extends Expressions {
  readonly #unread: Extent[] = [];
  /** Names that a `global` or `nonlocal` statement has mentioned so far. */
  readonly #outer = new Set<string>();
  #blocks = 0;

  form(): Form {
    this.next();
    return { body: this.#lines(-1, false), quoted: this.quoted, unread: this.#unread };
  }

  /** The statements that are indented further than `outer`. */
  #lines(outer: number, areCases: boolean): Node[] {
    const body: Node[] = [];
    const { indent } = this;
    this.#blocks++;
    while (this.indent > outer && this.type !== "end") {
      const { from } = this;
      if (this.indent !== indent && !this.isSample) this.#markUnread(from);
      this.calls.length = this.depth = 0;
      try {
        if (areCases) body.push(this.#case());
        else this.#statement(body);
      } catch (error) {
        if (error !== FAULT) throw error;
        this.#recover(from, body);
      }
    }
    this.#blocks--;
    return body;
  }

  /** Keeps the calls that were made out, and goes on from the fault, so that nothing is read twice. */
  #recover(from: number, body: Node[]): void {
    this.#markUnread(from);
    for (const call of this.calls) body.push(call);
    this.brackets = 0;
    this.isPattern = false;
    if (this.type === "string") this.resume(this.to + 1);
    else if (this.from === from || this.type === "newline") this.next();
  }

  #markUnread(from: number): void {
    const last = this.#unread.at(-1);
    if (!last || from >= last.to) this.#unread.push({ from, to: this.endOfLine(from) });
  }

  #statement(body: Node[]): void {
    const { from, indent } = this;
    this.eat("async");
    if (this.type === "def" || this.type === "class" || this.type === "@")
      this.#definition(indent, body);
    else if (this.type === "for") body.push(this.#for(from, indent));
    else if (this.type === "try" || this.type === "with") {
      const isWith = this.type === "with";
      this.next();
      const steps = isWith ? [this.expressions()] : [];
      this.#suite(indent, steps);
      this.#clauses(indent, steps);
      body.push({ kind: "block", body: steps, from, to: this.last });
    } else if (this.eat("if") || this.eat("while")) {
      const steps = [this.expression()];
      this.#suite(indent, steps);
      this.#clauses(indent, steps);
      body.push({ kind: "maybe", body: steps, from, to: this.last });
    } else if (this.type === "name" && this.word === "match" && this.#isAt(MATCH)) {
      this.next();
      body.push(this.expressions());
      this.#suite(indent, body, true);
    } else this.#simpleStatements(body);
  }

  /** From the colon on. */
  #suite(indent: number, body: Node[], areCases = false): void {
    this.expect(":");
    if (!this.eat("newline")) this.#simpleStatements(body);
    else if (this.#blocks > MAX_BLOCKS) this.fail();
    else {
      if (this.indent <= indent && !this.isSample) this.#markUnread(this.last);
      for (const node of this.#lines(indent, areCases)) body.push(node);
    }
    this.calls.length = 0;
  }

  /** A clause that does not parse costs only itself. */
  #clauses(indent: number, body: Node[]): void {
    while (this.indent === indent && CLAUSE.test(this.type)) {
      const { from } = this;
      const steps: Node[] = [];
      try {
        this.next();
        this.eat("*");
        if (!this.is(":")) steps.push(this.expressions());
        this.#suite(indent, steps);
      } catch (error) {
        if (error !== FAULT) throw error;
        this.#recover(from, steps);
      }
      body.push({ kind: "maybe", body: steps, from, to: this.last });
    }
  }

  #for(from: number, indent: number): Node {
    this.next();
    const target = this.targets();
    this.expect("in");
    const over = this.expressions();
    const steps: Node[] = [];
    this.#suite(indent, steps);
    this.#clauses(indent, steps);
    const body: Node = { kind: "block", body: steps, from, to: this.last };
    return { kind: "loop", target, over, body, keys: true, from, to: this.last };
  }

  #case(): Node {
    const { from, indent } = this;
    if (this.name() !== "case") this.fail();
    this.isPattern = true;
    this.expressions();
    this.isPattern = false;
    const body = this.eat("if") ? [this.expression()] : [];
    this.#suite(indent, body);
    return { kind: "maybe", body, from, to: this.last };
  }

  /** A property is taken for the value that it gives. Other decorators are only evaluated. */
  #definition(indent: number, outer: Node[]): void {
    const { from } = this;
    const body: Node[] = [];
    let isGetter = false;
    while (this.eat("@")) {
      body.push(this.expression());
      isGetter ||= this.text.endsWith("property", this.last);
      this.expect("newline");
    }
    this.eat("async");
    const isClass = this.eat("class");
    if (!isClass) this.expect("def");
    const written = this.name();
    if (this.eat("[")) this.subscript();
    if (isClass) {
      const bases: Node[] = [];
      const keywords: Field[] = [];
      if (this.eat("(")) this.arguments(bases, keywords);
      for (const { value } of keywords) body.push(value);
      this.#suite(indent, body);
      for (const member of body) this.#bindSelf(member);
      outer.push({ kind: "class", name: written, bases, body, from, to: this.last });
      return;
    }
    this.expect("(");
    const parameters = this.parameters(")", body);
    if (this.eat("->")) this.annotation(body);
    this.#suite(indent, body);
    const [name, to] = [written === "__init__" ? "constructor" : written, this.last];
    const block: Node = { kind: "block", body, from, to };
    outer.push({ kind: "function", name, parameters, body: block, isGetter, from, to });
  }

  /** A method's first parameter is its object under any name. The usual names are left out already. */
  #bindSelf(method: Node): void {
    if (method.kind !== "function" || method.body.kind !== "block") return;
    const target = method.parameters[0]?.target;
    if (target?.kind !== "name") return;
    if (/staticmethod|\b(?:self|cls)\b/.test(this.text.slice(method.from, target.from))) return;
    method.parameters.shift();
    const value = nameAt(target, "self");
    method.body.body.unshift(nodeAt(target, { kind: "assign", target, value, local: true }));
  }

  #simpleStatements(body: Node[]): void {
    do {
      this.#simple(body);
      this.calls.length = 0;
    } while (this.eat(";") && this.type !== "newline");
    this.expect("newline");
  }

  #simple(body: Node[]): void {
    const { from, type } = this;
    if (type === "import" || type === "from") this.#import(body);
    else if (this.eat("return")) {
      const value = this.isAtExpression ? this.expressions() : this.nothing();
      body.push({ kind: "return", value, from, to: this.last });
    } else if (this.eat("raise") || this.eat("assert") || this.eat("del")) {
      if (this.isAtExpression) body.push(this.expressions());
      if (this.eat("from")) body.push(this.expression());
    } else if (this.eat("global") || this.eat("nonlocal")) {
      do this.#outer.add(this.name());
      while (this.eat(","));
    } else if (this.isSample && (type === "!" || type === "%")) body.push(this.#shellLine());
    else if (!this.eat("pass") && !this.eat("break") && !this.eat("continue")) {
      if (this.word === "type" && this.#isAt(TYPE_ALIAS)) this.next();
      this.#assignment(body);
    }
  }

  #assignment(body: Node[]): void {
    const { from } = this;
    let value = this.expressions();
    const targets: Node[] = [];
    if (this.eat(":")) {
      this.annotation(body);
      if (!this.is("=")) return;
    }
    while (this.eat("=")) {
      targets.push(value);
      value = this.expressions();
    }
    if (this.type !== "newline" && AUGMENTED.test(this.type)) {
      const operator = this.type.slice(0, -1);
      this.next();
      targets.push(value);
      const right = this.expressions();
      value = binary({ from, to: this.last }, operator, value, right);
    } else if (
      value.kind === "name" &&
      /^(?:print|exec)$/.test(value.name) &&
      this.isAtExpression
    ) {
      const args = [this.expressions()]; // Python 2.
      value = { kind: "call", callee: value, args, named: [], from, to: this.last };
    }
    if (targets.length > MAX_BLOCKS) this.fail();
    for (const target of targets) {
      const local = target.kind !== "name" || !this.#outer.has(target.name);
      value = { kind: "assign", target, value, local, from, to: this.last };
    }
    // A docstring does nothing.
    if (value.kind !== "text") body.push(value);
  }

  #import(body: Node[]): void {
    const { from } = this;
    if (this.eat("import")) {
      do {
        const { module, at } = this.#module();
        const bindings = [{ local: this.eat("as") ? this.name() : module, imported: null }];
        body.push({ kind: "import", module, at, bindings, from, to: this.last });
      } while (this.eat(","));
      return;
    }
    this.next();
    const { module, at } = this.#module();
    this.expect("import");
    const isBracketed = this.eat("(");
    const bindings: Binding[] = [];
    do {
      const imported = this.eat("*") ? "*" : this.name();
      bindings.push({ imported, local: this.eat("as") ? this.name() : imported });
    } while (this.eat(",") && this.type === "name");
    if (isBracketed) this.expect(")");
    if (module !== "__future__")
      body.push({ kind: "import", module, at, bindings, from, to: this.last });
  }

  #module(): { module: string; at: Extent } {
    const { from } = this;
    let module = "";
    while (this.is(".") || this.is("...") || (this.is("name") && !/[^.]$/.test(module))) {
      module += this.is("name") ? this.word : this.type;
      this.next();
    }
    return module === "" ? this.fail() : { module, at: { from, to: this.last } };
  }

  /** A notebook's `!command` or `%pip …`. Its other magics do nothing outside the notebook. */
  #shellLine(): Node {
    const extent = { from: this.from, to: this.endOfLine(this.from) };
    const line = this.text.slice(extent.from, extent.to);
    this.resume(extent.to);
    if (!/^(?:!|%(?:pip|conda|mamba|uv) )/.test(line)) return unknownAt(extent);
    const [callee, args] = [nameAt(extent, "os.system"), [textAt(extent, line.slice(1))]];
    return { kind: "call", callee, args, named: [], ...extent };
  }

  #isAt(pattern: RegExp): boolean {
    pattern.lastIndex = this.from;
    return pattern.test(this.text);
  }
}
