import { runCode } from "../flow/effects.js";
import {
  HOLE,
  joined,
  kept,
  literal,
  narrowed,
  taintsOf,
  UNKNOWN,
  unknown,
} from "../flow/values.js";
import { fieldOf, type SyntaxNode } from "../grammars.js";
import type { Language } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { wordSet } from "../shell/invocation.js";
import { resolveEscapes } from "../shell/syntax.js";
import { apiOf } from "./apis.js";
import { environmentVariable, type Operand, perform } from "./calls.js";
import { dotted, importedBy, MAX_ITEMS, moduleName, operate } from "./operands.js";

type Scope = Map<string, Operand>;

const ENVIRONMENTS = new Set(["os.environ", "process.env"]);
const FUNCTIONS = wordSet(
  "function_definition function_declaration function_expression method_definition arrow_function lambda",
);
/** A function is followed into from this many calls, so that the work stays linear. */
const VISITS = 4;
const MAX_CALL_DEPTH = 4;

/**
 * Follows values through Python or JavaScript, whose trees have much the same shape. Statements
 * are taken in the order written, both branches of a condition included.
 */
export class Evaluator {
  readonly #globals: Scope = new Map();
  #locals: Scope = this.#globals;
  readonly #functions = new Map<string, { node: SyntaxNode; visits: number; result: Operand }>();
  #unvisited = new Set<SyntaxNode>();
  readonly #constructors: SyntaxNode[] = [];
  #returned: Operand[] = [];
  #depth = 0;

  constructor(
    private readonly scan: Scan,
    private readonly language: Language,
  ) {}

  run(roots: readonly SyntaxNode[]): void {
    for (const root of roots) this.#declare(root);
    this.#values(roots);
    for (const node of this.#constructors) if (this.#unvisited.has(node)) this.#enter(node, []);
    // Those that nothing was seen to call. Last first, as callers tend to follow their helpers.
    while (this.#unvisited.size > 0) {
      for (const node of [...this.#unvisited].reverse())
        if (this.#unvisited.has(node)) this.#enter(node, []);
    }
  }

  #declare(node: SyntaxNode): void {
    for (const child of node.children) {
      const isFunction = FUNCTIONS.has(child.type);
      const name = isFunction && (fieldOf(child, "name") ?? fieldOf(node, "name"));
      if (name && (node.type === "variable_declarator" || fieldOf(child, "name"))) {
        this.#functions.set(this.#text(name), { node: child, visits: 0, result: UNKNOWN });
        this.#unvisited.add(child);
        if (/^(?:__init__|constructor)$/.test(this.#text(name))) this.#constructors.push(child);
      }
      this.#declare(child);
    }
  }

  #value(node: SyntaxNode | undefined): Operand {
    if (!node) return UNKNOWN;
    const { type, children } = node;
    switch (type) {
      case "comment":
        return UNKNOWN;
      case "identifier":
      case "this":
      case "shorthand_property_identifier": {
        const name = this.#text(node);
        return this.#named(
          this.#locals.get(name) ?? this.#globals.get(name) ?? { text: HOLE, taints: [], name },
        );
      }
      case "true":
        return literal("true");
      case "string":
      case "template_string":
        return joined(children.map((child) => this.#stringPart(child)));
      case "concatenated_string":
        return joined(this.#values(children));
      case "binary_operator":
      case "binary_expression":
      case "boolean_operator":
        return this.#binary(node);
      case "attribute":
      case "member_expression":
      case "subscript":
      case "subscript_expression":
        return this.#member(node, this.#value(children[0]));
      case "call":
      case "call_expression":
      case "new_expression":
        return this.#call(node);
      case "list":
      case "tuple":
      case "array": {
        const items = this.#values(children);
        return { ...unknown(taintsOf(items)), items: items.slice(0, MAX_ITEMS) };
      }
      case "dictionary":
      case "object": {
        const fields = new Map(children.map((child) => this.#field(child)));
        return {
          ...unknown(taintsOf([...fields.values()])),
          fields: fields.size > MAX_ITEMS ? new Map() : fields,
        };
      }
      case "assignment":
      case "assignment_expression":
      case "variable_declarator":
      case "named_expression":
        return this.#bind(
          children[0],
          children.length > 1 ? this.#value(children.at(-1)) : UNKNOWN,
        );
      case "augmented_assignment":
      case "augmented_assignment_expression":
        return this.#bind(children[0], joined(this.#values(children)));
      case "as_pattern":
        return this.#bind(children[1]?.children[0], this.#value(children[0]));
      case "for_statement":
      case "for_in_statement":
      case "for_in_clause": {
        const list = this.#value(fieldOf(node, "right"));
        // One pass stands for all: a loop over paths is taken to read each of them.
        const each = this.#bind(
          fieldOf(node, "left"),
          list.items ? joined(list.items, " ") : unknown(list.taints),
        );
        this.#values(children.filter(({ field }) => field !== "left" && field !== "right"));
        return each;
      }
      case "import_statement":
      case "import_from_statement":
        for (const [name, module] of importedBy(node, this.scan.text))
          this.#globals.set(name, module);
        return UNKNOWN;
      case "return_statement":
        this.#returned.push(this.#value(children[0]));
        return UNKNOWN;
      case "comparison_operator":
      case "not_operator":
      case "block":
      case "statement_block":
        this.#values(children);
        return UNKNOWN;
      case "await":
      case "await_expression":
      case "parenthesized_expression":
        return this.#values(children)[0] ?? UNKNOWN;
      default:
        if (!FUNCTIONS.has(type)) return unknown(taintsOf(this.#values(children)));
        if (!fieldOf(node, "name")) this.#unvisited.add(node);
        return UNKNOWN;
    }
  }

  #values(nodes: readonly SyntaxNode[]): Operand[] {
    return nodes.filter(({ type }) => type !== "comment").map((node) => this.#value(node));
  }

  #named(operand: Operand): Operand {
    if (!ENVIRONMENTS.has(operand.name ?? "")) return operand;
    return { ...operand, taints: [{ kind: "environment", name: "the whole environment" }] };
  }

  #stringPart(node: SyntaxNode): Operand {
    if (node.type === "string_start" || node.type === "string_end") return literal("");
    const isCode = node.type === "interpolation" || node.type === "template_substitution";
    return isCode ? this.#value(node.children[0]) : literal(resolveEscapes(this.#text(node)));
  }

  #binary({ children }: SyntaxNode): Operand {
    const [first, last] = [children[0], children.at(-1)];
    const [left, right] = [this.#value(first), this.#value(last)];
    const operator = this.scan.text.slice(first?.to, last?.from).trim();
    return operate(left, operator, right);
  }

  #member(node: SyntaxNode, object: Operand): Operand {
    const last = node.children.at(-1) as SyntaxNode;
    const isIndex = node.type.startsWith("subscript");
    const key = isIndex ? this.#value(last).text : this.#text(last);
    if (ENVIRONMENTS.has(object.name ?? "")) return environmentVariable(key);
    const assigned =
      object.fields?.get(key) ??
      (node.to - node.from < 100 ? this.#globals.get(this.#text(node)) : undefined);
    const taints = last.type === "slice" ? object.taints : narrowed(object.taints);
    return assigned ?? this.#named({ text: HOLE, taints, name: dotted(object, key) });
  }

  #field(node: SyntaxNode): [string, Operand] {
    const [key, value] = [node.children[0], node.children.at(-1)];
    if (!key || key === value)
      return [node.to - node.from < 100 ? this.#text(node) : `${node.from}`, this.#value(node)];
    return [this.#text(key).replace(/^["']|["']$/g, ""), this.#value(value)];
  }

  #call(node: SyntaxNode): Operand {
    const [callee, list] = [node.children[0], fieldOf(node, "arguments")];
    const isMethod = callee?.type === "attribute" || callee?.type === "member_expression";
    const receiver: Operand = isMethod ? this.#value(callee.children[0]) : UNKNOWN;
    const own = callee
      ? this.#text(isMethod ? (callee.children.at(-1) as SyntaxNode) : callee)
      : "";
    const name = isMethod ? dotted(receiver, own) : (this.#value(callee).name ?? "");

    const given = list?.type.startsWith("argument") ? list.children : list ? [list] : [];
    const callbacks = given.filter(({ type }) => FUNCTIONS.has(type));
    const args = this.#values(
      given.filter(({ type }) => type !== "keyword_argument" && !FUNCTIONS.has(type)),
    );
    const keywords = given
      .filter(({ type }) => type === "keyword_argument")
      .map((child) => this.#field(child));
    const options = new Map([...args.flatMap(({ fields }) => [...(fields ?? [])]), ...keywords]);
    if (/^(?:require|__import__|import|importlib\.import_module)$/.test(name || own)) {
      return { ...UNKNOWN, name: moduleName(args[0]?.text ?? "") };
    }

    const defined =
      !isMethod || /^(?:self|this)$/.test(receiver.name ?? "")
        ? this.#functions.get(own)
        : undefined;
    if (defined) {
      const isNews = defined.visits === 0 || taintsOf([...args, ...options.values()]).length > 0;
      // Visits with nothing to follow must not use up those that have something.
      if (isNews && this.#depth < MAX_CALL_DEPTH && defined.visits++ < VISITS) {
        defined.result = this.#enter(defined.node, args, options);
      }
      return defined.result;
    }

    const result = perform({
      scan: this.scan,
      extent: node,
      language: this.language,
      name,
      receiver,
      args,
      options,
    });
    if (own === "then" && apiOf(args[0]?.name ?? "") === "eval")
      runCode(this.scan, node, unknown(receiver.taints), this.language);
    const api = apiOf(name);
    if (isMethod && (api === "fill" || api === "connect") && !receiver.target) {
      this.#bind(callee.children[0], {
        ...receiver,
        taints: result.taints,
        hosts: result.hosts ?? receiver.hosts,
        fields: undefined,
      });
    }
    const handed = callbacks.map((callback) => this.#enter(callback, [result]));
    return {
      ...result,
      taints: taintsOf([result, ...handed]),
      name: name.replace(/^(pathlib\.Path)\..*/, "$1"),
    };
  }

  #enter(node: SyntaxNode, args: readonly Operand[], options?: Map<string, Operand>): Operand {
    this.#unvisited.delete(node);
    const outer = { locals: this.#locals, returned: this.#returned };
    // A callback sees the variables around it.
    if (fieldOf(node, "name") || this.#locals === this.#globals) this.#locals = new Map();
    this.#returned = [];
    this.#depth++;
    const listed =
      fieldOf(node, "parameters")?.children ??
      node.children.filter(({ field }) => field === "parameter");
    listed
      .filter((parameter) => !/^(?:self|cls)$/.test(this.#text(parameter)))
      .forEach((parameter, index) => {
        const name = parameter.type.endsWith("object_pattern")
          ? parameter
          : (parameter.children[0] ?? parameter);
        this.#bind(
          name,
          args[index] ?? options?.get(this.#text(name)) ?? this.#value(fieldOf(parameter, "value")),
        );
      });
    const results = [this.#value(fieldOf(node, "body")), ...this.#returned];
    this.#depth--;
    [this.#locals, this.#returned] = [outer.locals, outer.returned];
    return kept({
      ...(results.findLast(({ text }) => text !== HOLE) ?? UNKNOWN),
      taints: taintsOf(results),
    });
  }

  #bind(target: SyntaxNode | undefined, value: Operand): Operand {
    if (!target) return value;
    const { type, children } = target;
    if (type.endsWith("identifier") || type.endsWith("identifier_pattern"))
      this.#locals.set(this.#text(target), kept(value));
    else if (type === "attribute" || type === "member_expression")
      this.#globals.set(this.#text(target), kept(value));
    else if (type.startsWith("subscript")) {
      const whole = this.#value(children[0]);
      if (!ENVIRONMENTS.has(whole.name ?? ""))
        this.#bind(children[0], unknown(taintsOf([whole, value])));
    } else {
      for (const child of children) {
        const key = this.#text(child.children[0] ?? child);
        const isVariable = ENVIRONMENTS.has(value.name ?? "");
        const part = isVariable
          ? environmentVariable(key)
          : { ...unknown(value.taints), name: dotted(value, key) };
        this.#bind(child.children.at(-1) ?? child, part);
      }
    }
    return value;
  }

  #text({ from, to }: SyntaxNode): string {
    return this.scan.text.slice(from, to);
  }
}
