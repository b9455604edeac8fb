import { HOLE } from "../values.js";

/** Each value that a variable is given, not yet expanded. */
export type Variables = Map<string, string[]>;
type Locals = Readonly<Record<string, string>>;

const PRESET = new Map(
  Object.entries({ MAKE: "make", CC: "cc", CXX: "g++", RM: "rm -f", SHELL: "sh", CURDIR: "." }),
);
/** These make rules or run code of their own. */
const NOT_FOLLOWED = /^(?:eval|guile|file)$/;
const MAX_DEPTH = 40;

/** Turns Make's text into shell's. What only Make's run can tell becomes a hole. */
export class Expansion {
  /** What `$(shell …)` runs on the way. */
  readonly commands: string[] = [];
  /** The most values that one of the variables had. */
  readings = 1;
  isWhole = true;
  readonly #open = new Set<string>();
  #depth = 0;

  constructor(
    private readonly variables: Variables,
    /** Which of each variable's values to take. */
    private readonly reading: number,
    private readonly allowance: { characters: number },
  ) {}

  of(text: string, locals: Locals): string {
    this.allowance.characters -= text.length + 1;
    if (this.allowance.characters < 0 || this.#depth === MAX_DEPTH) {
      this.isWhole = false;
      return HOLE;
    }
    this.#depth++;
    let [result, at] = ["", 0];
    for (let sign = text.indexOf("$"); sign >= 0; sign = text.indexOf("$", at)) {
      const next = text[sign + 1] ?? "";
      const isLong = next === "(" || next === "{";
      const end = isLong ? closingOf(text, sign + 1) : sign + 1;
      const inside = isLong ? text.slice(sign + 2, end) : next;
      const value = next === "$" ? "$" : this.#reference(inside, locals);
      this.allowance.characters -= value.length;
      result += text.slice(at, sign) + (this.allowance.characters < 0 ? HOLE : value);
      this.isWhole &&= this.allowance.characters >= 0;
      at = end + 1;
    }
    this.#depth--;
    return result + text.slice(at);
  }

  #reference(inside: string, locals: Locals): string {
    const [, name, rest = ""] = /^([a-z-]+)\s+(.*)/s.exec(inside) ?? [];
    if (name === undefined) return this.#variable(this.of(inside, locals), locals);
    const expand = (text = "", more: Locals = {}): string => this.of(text, { ...locals, ...more });
    if (name === "shell") {
      this.commands.push(expand(rest));
      return `$(${this.commands.at(-1)})`;
    }
    const [first, ...others] = argumentsIn(rest);
    switch (name) {
      case "call": {
        const given = others.map((other, index) => [index + 1, expand(other)]);
        return this.#variable(expand(first).trim(), { ...locals, ...Object.fromEntries(given) });
      }
      case "foreach":
        return (expand(others[0]).match(/\S+/g) ?? [])
          .map((word) => expand(others.slice(1).join(), { [first?.trim() ?? ""]: word }))
          .join(" ");
      case "if":
        expand(first);
        return expand(this.#oneOf(others));
      case "or":
        return expand(this.#oneOf([first ?? "", ...others]));
      case "subst": {
        const [sought, put, whole] = [first, others[0], others.slice(1).join()].map((one) =>
          expand(one),
        );
        return (whole ?? "").split(sought || HOLE, 99).join(put);
      }
      case "strip":
      case "abspath":
      case "realpath":
      case "wildcard":
        return expand(rest).trim();
      default:
        expand(rest);
        this.isWhole &&= !NOT_FOLLOWED.test(name);
        return /^(?:info|warning|error)$/.test(name) ? "" : HOLE;
    }
  }

  #variable(name: string, locals: Locals): string {
    if (Object.hasOwn(locals, name)) return locals[name] as string;
    const values = this.variables.get(name);
    // One that the file does not set comes from the environment, as it would in shell.
    if (!values) return PRESET.get(name) ?? (/^[A-Za-z]\w*$/.test(name) ? `\${${name}}` : HOLE);
    // `A := $(A) b` builds on the value before it.
    if (this.#open.has(name)) return values[0]?.includes("$") ? HOLE : (values[0] ?? "");
    this.#open.add(name);
    const value = this.of(this.#oneOf(values), locals);
    this.#open.delete(name);
    return value;
  }

  #oneOf(values: readonly string[]): string {
    this.readings = Math.max(this.readings, values.length);
    return values[Math.min(this.reading, values.length - 1)] ?? "";
  }
}

/** Only brackets of the opening one's kind count. */
function closingOf(text: string, opening: number): number {
  const closer = text[opening] === "(" ? ")" : "}";
  for (let at = opening, depth = 0; at < text.length; at++) {
    if (text[at] === text[opening]) depth++;
    else if (text[at] === closer && --depth === 0) return at;
  }
  return text.length;
}

function argumentsIn(text: string): string[] {
  const found: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "(" || text[at] === "{") at = closingOf(text, at);
    else if (text[at] === ",") {
      found.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...found, text.slice(start)];
}
