// Scripts find their neighbours by computing paths from their own location. Those computations are
// replayed on stand-ins, and what comes out is made relative again. An expression is only reported
// if a constant could take its place.
import { posix } from "node:path";
import { PATH, URL_OBJECT } from "./evaluate/paths.js";
import type { Extent, Node, NodeOf } from "./form.js";
import type { Language } from "./languages/names.js";
import { HOLE, literal, UNKNOWN, type Value } from "./values.js";

/** A path that code computes from its own location, or from a variable of the environment. */
export interface AnchoredPath extends Extent {
  /** `file` for the folder that the code is in, else the variable's name. Null for the working folder. */
  anchor: string | null;
  /** From the anchor, with forward slashes; `.` for the anchor itself. */
  path: string;
  /** What the expression gives in its language. */
  type: "text" | "path" | "url";
  /** What stands before the path in the same word of shell, such as `--config=`. */
  prefix: string;
  endsInSlash: boolean;
  /** It fills a hole in a string. */
  isInterpolated?: boolean;
}

// Stand-ins for places that are not known. The folder is deep enough for any real number of `..`.
const HERE = "/\u{f0000}".repeat(40);
export const SELF = `${HERE}/\u{f0001}`;
const VARIABLE = "/\u{f0002}";
const STAND_IN = /\/[\u{f0000}-\u{f0002}]/u;
const COMPUTES = /^(?:join|member|operation|call|output|either)$/;
/** The evaluator passes text through these, though they change it. */
const RESPELLS = /\b(?:quote|encode|lower|toLowerCase|which)$/;
const EXTENDS_SEARCH = /(?:sys\.path\.(?:insert|append|extend)|site\.addsitedir)$/;

export function standInFor(variable: string): Value {
  return literal(VARIABLE + variable);
}

/** Is told every expression of a file, innermost first. */
export class PathFinder {
  /** The variables that were seen to hold a path, and something else as well. */
  readonly changing = new Set<string>();
  readonly #paths: AnchoredPath[] = [];
  readonly #searched: AnchoredPath[] = [];
  readonly #literals = new Set<NodeOf<"text">>();
  /** What the expressions gave that are paths, or that hold or make some. */
  readonly #values = new Map<Node, Value>();
  readonly #assigned = new Map<string, string>();

  constructor(
    private readonly language: Language,
    /** The variables that are not followed. */
    private readonly unsteady: ReadonlySet<string> = new Set(),
  ) {}

  found(): { paths: AnchoredPath[]; searched: AnchoredPath[]; literals: NodeOf<"text">[] } {
    const paths = this.#paths.sort((left, right) => left.from - right.from);
    return { paths, searched: this.#searched, literals: [...this.#literals] };
  }

  /** Gives what is to stand for the expression's value. */
  meet(node: Node, given: Value): Value {
    const value = this.#settled(node, given);
    if (value.callable || value.fields || isAnchored(value)) this.#values.set(node, value);
    if (node.kind === "text" && node.text.includes("/")) this.#literals.add(node);
    if (node.kind === "assign") this.#noteAssignment(node, value);
    if (node.kind === "call" && EXTENDS_SEARCH.test(dottedName(node.callee)))
      this.#noteSearched(node.args.at(-1));

    const path = this.#values.has(node) && this.#computes(node) ? this.#pathOf(node) : null;
    if (path) {
      // Inner expressions were met first, and this one takes their place.
      this.#paths.splice(this.#firstWithin(node), this.#paths.length, path);
    } else if (node.kind === "join") {
      for (const inner of this.#paths.slice(this.#firstWithin(node))) inner.isInterpolated = true;
      for (const part of node.parts) if (part.kind === "text") this.#literals.delete(part);
    }
    return value;
  }

  #settled(node: Node, value: Value): Value {
    if (!isAnchored(value) && !value.options?.some(isAnchored)) return value;
    if (node.kind === "name" || node.kind === "variable")
      return this.unsteady.has(node.name) ? UNKNOWN : value;
    // An anchor is taken to be set, so its default plays no part.
    const [preferred] = value.options ?? [];
    const isDefault = node.kind === "either" || node.kind === "call";
    if (isDefault && preferred && /^\/\u{f0002}\w+$/u.test(preferred.text)) return preferred;
    return this.#isOpenToChange(node) ? UNKNOWN : value;
  }

  /**
   * A function of the file's own may do more than compute, and so may `resolve(strict=True)`. A
   * field may be set from anywhere.
   */
  #isOpenToChange(node: Node): boolean {
    if (node.kind === "member") return this.#values.get(node.object)?.fields !== undefined;
    if (node.kind !== "call") return false;
    const { callee, named } = node;
    if (named.length > 0 || RESPELLS.test(dottedName(callee))) return true;
    return callee.kind === "member"
      ? this.#isOpenToChange(callee)
      : this.#values.get(callee)?.callable !== undefined;
  }

  #noteAssignment({ target, value: source }: NodeOf<"assign">, value: Value): void {
    if (dottedName(target).endsWith("sys.path")) this.#noteSearched(source);
    if (target.kind !== "name" && target.kind !== "variable") return;
    const before = this.#assigned.get(target.name) ?? value.text;
    if (before !== value.text && STAND_IN.test(before + value.text)) this.changing.add(target.name);
    this.#assigned.set(target.name, value.text);
  }

  /** The node is a folder, a list of them, or a sum of lists. */
  #noteSearched(node: Node | undefined): void {
    if (!node) return;
    const path = this.#pathOf(node) ?? fromWorkingFolder(node);
    if (path) this.#searched.push(path);
    const sides = node.kind === "operation" ? [node.left, node.right] : [node];
    for (const side of sides)
      if (side.kind === "list") for (const item of side.items) this.#noteSearched(item);
  }

  /** A variable on its own, quoted or not, only repeats what was computed elsewhere. */
  #computes(node: Node): boolean {
    // In shell only a whole word can be replaced.
    if (this.language === "shell" && node.kind !== "join") return false;
    const [only, second] = node.kind === "join" ? node.parts : [];
    return COMPUTES.test(only && !second ? only.kind : node.kind);
  }

  #pathOf(node: Node): AnchoredPath | null {
    const { text = "", name, options } = this.#values.get(node) ?? {};
    const start = text.search(STAND_IN);
    if (start < 0 || options || text.includes(HOLE) || text.includes("\n")) return null;
    if (start > 0 && this.language !== "shell") return null;
    const whole = text.slice(start);
    const variable = whole.startsWith(VARIABLE) ? /\w+/.exec(whole)?.[0] : undefined;
    const path = posix.relative(variable ? VARIABLE + variable : HERE, whole) || ".";
    if (STAND_IN.test(`/${path}`)) return null;
    return {
      from: node.from,
      to: node.to,
      anchor: variable ?? "file",
      path,
      type: name === PATH ? "path" : name === URL_OBJECT ? "url" : "text",
      prefix: text.slice(0, start),
      endsInSlash: text.endsWith("/"),
    };
  }

  /** The index from which on the paths lie within an expression. */
  #firstWithin({ from, to }: Extent): number {
    return this.#paths.findLastIndex((path) => path.from < from || path.to > to) + 1;
  }
}

function isAnchored({ text }: Value): boolean {
  return text !== HOLE && STAND_IN.test(text);
}

function fromWorkingFolder(node: Node): AnchoredPath | null {
  if (node.kind !== "text" || !node.text.startsWith("../")) return null;
  const { from, to, text: path } = node;
  return { from, to, path, anchor: null, type: "text", prefix: "", endsInSlash: false };
}

/** As it is written, less any index: `sys.path` for `sys.path[:0]`. */
function dottedName(node: Node): string {
  if (node.kind === "name") return node.name;
  if (node.kind === "derived" && node.parts[0]) return dottedName(node.parts[0]);
  if (node.kind !== "member") return "";
  const key = node.key.kind === "text" ? node.key.text : "";
  return dottedName(node.object) + (/^\D/.test(key) ? `.${key}` : "");
}
