import type { Field, Node, Parameter } from "../../form.js";
import { binary, conditional } from "../lowering.js";
import { readString } from "./strings.js";
import { Tokens } from "./tokens.js";

/** Thrown at a syntax error. It is made once, since a stack trace costs more than a statement. */
export const FAULT = new Error("This is not Python.");

const MAX_DEPTH = 400;
const [NOT, COMPARISON, UNARY] = [3, 4, 11];
const PRECEDENCE = new Map(
  [
    "or",
    "and",
    "",
    "== != < > <= >= in is not",
    "|",
    "^",
    "&",
    "<< >>",
    "+ -",
    "* / // % @",
    "",
    "**",
  ].flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1] as const)),
);
const STARTS = new Set("name number string ( [ { - + ~ * not lambda await ... yield".split(" "));

/** Parses expressions straight into the form. */
export class Expressions extends Tokens {
  /** The outermost calls of the statement so far, which are kept if it turns out not to parse. */
  protected readonly calls: Node[] = [];
  protected depth = 0;
  /** In a `case`, an `if` starts the guard. */
  protected isPattern = false;

  fail(): never {
    throw FAULT;
  }

  /** The code in a format string's braces. It leaves the parser on what follows the code. */
  field(at: number): Node {
    const { brackets } = this;
    this.brackets++;
    this.resume(at);
    const value = this.expressions();
    if (!/^(?:[}!:=]|:=)$/.test(this.type)) this.fail();
    this.brackets = brackets;
    return value;
  }

  protected is(type: string): boolean {
    return this.type === type;
  }

  protected eat(type: string): boolean {
    if (this.type !== type) return false;
    this.next();
    return true;
  }

  protected expect(type: string): void {
    if (!this.eat(type)) this.fail();
  }

  protected name(): string {
    const { word } = this;
    this.expect("name");
    return word;
  }

  protected nothing(): Node {
    return { kind: "nothing", from: this.last, to: this.last };
  }

  protected get isAtExpression(): boolean {
    return STARTS.has(this.type);
  }

  /** One expression, or a tuple without brackets. Above `COMPARISON`, it stops at `in`. */
  protected expressions(level = 0): Node {
    const { from } = this;
    const first = level > 0 ? this.#operation(level) : this.item();
    if (this.type !== ",") return first;
    const items = [first];
    while (this.eat(",") && this.isAtExpression)
      items.push(level > 0 ? this.#operation(level) : this.item());
    return { kind: "list", items, from, to: this.last };
  }

  protected targets(): Node {
    return this.expressions(COMPARISON + 1);
  }

  /** An expression that may be given a name, with `as`. */
  protected item(): Node {
    const { from } = this;
    const value = this.expression();
    if (!this.eat("as")) return value;
    const target = this.#operation(COMPARISON + 1);
    return { kind: "assign", target, value, local: true, from, to: this.last };
  }

  protected expression(): Node {
    const { from } = this;
    if (this.type === "lambda") return this.#lambda();
    if (this.type === "yield") return this.#yield();
    const first = this.#operation(1);
    if (this.type === ":=" && first.kind === "name" && this.text[this.to] !== "}") {
      this.next();
      const value = this.#nested();
      return { kind: "assign", target: first, value, local: true, from, to: this.last };
    }
    if (this.isPattern || !this.eat("if")) return first;
    const condition = this.#operation(1);
    this.expect("else");
    const second = this.#nested();
    return conditional({ from, to: this.last }, condition, [first, second]);
  }

  /** A type is left out, unless it calls something. */
  protected annotation(effects: Node[]): void {
    const latest = this.calls.at(-1);
    const type = this.expression();
    if (this.calls.at(-1) !== latest) effects.push(type);
  }

  protected parameters(closer: string, effects: Node[]): Parameter[] {
    const parameters: Parameter[] = [];
    while (this.type !== closer) {
      const named = this.eat("**");
      const isRest = this.eat("*");
      if (this.type === "name") {
        const { from, to } = this;
        const name = this.name();
        const value: Node = { kind: "name", name, from, to };
        if (closer !== ":" && this.eat(":")) this.annotation(effects);
        const fallback = this.eat("=") ? this.expression() : undefined;
        const target: Node = isRest ? { kind: "spread", value, from, to } : value;
        const isSelf = parameters.length === 0 && (name === "self" || name === "cls");
        if (!isSelf) parameters.push({ target, fallback, named });
      } else if (!isRest && !this.eat("...")) this.expect("/");
      if (!this.eat(",")) break;
    }
    this.expect(closer);
    return parameters;
  }

  /** After the opening bracket. */
  protected arguments(args: Node[], named: Field[]): void {
    while (this.type !== ")") {
      const { from, type } = this;
      const value = this.item();
      if (type === "**") named.push({ key: null, value });
      else if (value.kind === "name" && this.eat("="))
        named.push({ key: value.name, value: this.item() });
      else args.push(this.#isAtFor ? this.#comprehension(value, from) : value);
      if (!this.eat(",")) break;
    }
    this.expect(")");
  }

  /** After the opening bracket. A slice gives nothing that is known. */
  protected subscript(): Node | null {
    const parts: Node[] = [];
    const { from } = this;
    const latest = this.calls.at(-1);
    let isPlain = true;
    while (!this.eat("]")) {
      if (this.eat(":") || this.eat(",") || this.eat("=")) isPlain = false;
      else if (isPlain && parts.length > 0) this.fail();
      else parts.push(this.expression());
    }
    if (isPlain) return parts[0] ?? this.fail();
    return this.calls.at(-1) === latest ? null : { kind: "test", parts, from, to: this.last };
  }

  #nested(): Node {
    if (++this.depth > MAX_DEPTH) this.fail();
    const value = this.expression();
    this.depth--;
    return value;
  }

  #operation(level: number): Node {
    const { from, depth } = this;
    if (++this.depth > MAX_DEPTH) this.fail();
    let left = this.#unary(level);
    for (;;) {
      const operator = this.type;
      const precedence = PRECEDENCE.get(operator) ?? 0;
      if (precedence < level) break;
      this.next();
      if (operator === "not") this.expect("in");
      else if (operator === "is") this.eat("not");
      const right = this.#operation(precedence + 1);
      left = binary(
        { from, to: this.last },
        precedence === COMPARISON ? "==" : operator,
        left,
        right,
      );
      this.depth++;
    }
    this.depth = depth;
    return left;
  }

  #unary(level: number): Node {
    const { from, type } = this;
    switch (type) {
      case "await":
        this.next();
        return this.#operation(UNARY);
      case "*":
      case "**": {
        this.next();
        const value = this.#operation(level);
        return { kind: "spread", value, from, to: this.last };
      }
      case "not":
      case "-":
      case "+":
      case "~": {
        this.next();
        const part = this.#operation(type === "not" ? NOT : UNARY);
        if (type === "-" && part.kind === "text") return { ...part, text: `-${part.text}`, from };
        return { kind: "test", parts: [part], from, to: this.last };
      }
      default:
        return this.#postfix(this.#atom(), from);
    }
  }

  #postfix(atom: Node, from: number): Node {
    for (let object = atom; this.depth <= MAX_DEPTH; this.depth++) {
      if (this.eat(".")) {
        const text = this.word === "__init__" ? "constructor" : this.word;
        const key: Node = { kind: "text", text, from: this.from, to: this.to };
        this.expect("name");
        object = { kind: "member", object, key, from, to: key.to };
      } else if (this.eat("(")) object = this.#call(object, from);
      else if (this.eat("[")) {
        const key = this.subscript();
        object =
          key && key.kind !== "test"
            ? { kind: "member", object, key, from, to: this.last }
            : { kind: "derived", parts: key ? [object, key] : [object], from, to: this.last };
      } else return object;
    }
    return this.fail();
  }

  #call(callee: Node, from: number): Node {
    const args: Node[] = [];
    const named: Field[] = [];
    this.arguments(args, named);
    if (callee.kind === "name" && callee.name === "super")
      return args.length === 0
        ? callee
        : { kind: "block", body: [...args, callee], from, to: this.last };
    const call: Node = { kind: "call", callee, args, named, from, to: this.last };
    const { calls } = this;
    while (calls.length > 0 && (calls[calls.length - 1] as Node).from >= from) calls.pop();
    calls.push(call);
    return call;
  }

  #atom(): Node {
    const { from, to, type, word } = this;
    if (type === "string") return this.#strings();
    if (type === "(" || type === "[") return this.#sequence(type === "(" ? ")" : "]");
    if (type === "{") return this.#braces();
    if (type !== "name" && type !== "number" && type !== "...") this.fail();
    this.next();
    if (type === "number") return { kind: "text", text: word, from, to };
    if (type === "...") return { kind: "derived", parts: [], from, to };
    if (word === "None") return { kind: "nothing", from, to };
    if (word === "True" || word === "False")
      return { kind: "text", text: word.toLowerCase(), from, to };
    return { kind: "name", name: word, from, to };
  }

  #strings(): Node {
    const { from } = this;
    const parts: Node[] = [];
    while (this.type === "string") readString(this, parts);
    let text = "";
    for (const part of parts) {
      if (part.kind !== "text") return { kind: "join", parts, from, to: this.last };
      text += part.text;
    }
    return { kind: "text", text, from, to: this.last };
  }

  #sequence(closer: string): Node {
    const { from } = this;
    const items: Node[] = [];
    let isList = closer === "]";
    this.next();
    while (this.type !== closer) {
      const item = this.item();
      if (this.#isAtFor) {
        const loop = this.#comprehension(item, from);
        this.expect(closer);
        return loop;
      }
      items.push(item);
      if (!this.eat(",")) break;
      isList = true;
    }
    this.expect(closer);
    return (isList ? undefined : items[0]) ?? { kind: "list", items, from, to: this.last };
  }

  #braces(): Node {
    const { from } = this;
    const fields: Field[] = [];
    let isSet = false;
    this.next();
    while (this.type !== "}") {
      const { type } = this;
      const latest = this.calls.at(-1);
      const key = this.item();
      const keyCalls = this.calls.at(-1) !== latest;
      const value = this.eat(":") ? this.item() : key;
      if (fields.length === 0) isSet = value === key && type !== "**";
      if (this.#isAtFor) {
        const pair: Node = { kind: "block", body: [key, value], from, to: this.last };
        const loop = this.#comprehension(isSet ? key : pair, from);
        this.expect("}");
        return isSet ? loop : { kind: "derived", parts: [loop], from, to: this.last };
      }
      const isNamed = value !== key && key.kind === "text";
      if (value !== key && keyCalls) fields.push({ key: null, value: key });
      fields.push({ key: isNamed ? key.text : null, value });
      if (!this.eat(",")) break;
    }
    this.expect("}");
    if (!isSet) return { kind: "record", fields, from, to: this.last };
    return { kind: "list", items: fields.map(({ value }) => value), from, to: this.last };
  }

  get #isAtFor(): boolean {
    return this.type === "for" || this.type === "async";
  }

  #comprehension(result: Node, from: number): Node {
    if (++this.depth > MAX_DEPTH) this.fail();
    this.eat("async");
    this.expect("for");
    const target = this.targets();
    this.expect("in");
    const over = this.#operation(1);
    const steps: Node[] = [];
    while (this.eat("if")) steps.push(this.#operation(1));
    steps.push(this.#isAtFor ? this.#comprehension(result, from) : result);
    const body: Node = { kind: "block", body: steps, from, to: this.last };
    return { kind: "loop", target, over, body, keys: true, from, to: this.last };
  }

  #lambda(): Node {
    const { from } = this;
    if (++this.depth > MAX_DEPTH) this.fail();
    this.next();
    const parameters = this.parameters(":", []);
    const value = this.expression();
    this.depth--;
    const body: Node = { kind: "return", value, from: value.from, to: value.to };
    return { kind: "function", parameters, body, from, to: this.last };
  }

  #yield(): Node {
    const { from } = this;
    if (++this.depth > MAX_DEPTH) this.fail();
    this.next();
    const isMany = this.eat("from");
    const given = this.isAtExpression ? this.expressions() : this.nothing();
    this.depth--;
    const value: Node = isMany ? given : { kind: "list", items: [given], from, to: this.last };
    return { kind: "return", value, from, to: this.last };
  }
}
