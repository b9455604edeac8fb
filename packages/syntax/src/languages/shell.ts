import type * as Bash from "unbash";
import { forEachChild, parse } from "unbash";
import { type Extent, type Form, type Node, nodeAt, type Redirect, textAt } from "../form.js";
import type { Source } from "./lowering.js";
import { argumentOf, partsOf, type Words, wordOf } from "./shell-words.js";

const PLACEHOLDER = /<([A-Za-z][\w .:/|,-]{0,100})(?<! )>/g;
/** Private characters stand in for a placeholder's own, which shell would take for operators. */
const MASKED = "<> |";
const MASK = 0xe000;
const UNNAMED_HOST = /(?<=:\/\/)<[\w.-]{1,60}>/g;
const DECLARATION = /^(?:local|declare|typeset|export|readonly)$/;
const LINE = /(?:[^\n\\]|\\[\s\S]){1,8000}/g;

export function lowerShell({ text, within, isSample }: Source): Form {
  const written = text.slice(within.from, within.to);
  const source = isSample ? tidied(written) : written.replace(UNNAMED_HOST, masked);
  const whole = new Script(within.from, source !== written);
  const body = whole.read(source);
  const { unread, taken } = whole;
  if (unread.length === 0) return { body, quoted: [], unread };

  // A fault can swallow the rest, which a shell might still run. Each line is given its own chance.
  for (const { 0: line, index } of source.matchAll(LINE)) {
    const from = within.from + index;
    if (!taken.has(from + line.search(/\S|$/)) && !whole.isInDocument(from))
      body.push(...new Script(from, source !== written).read(line));
  }
  return { body: body.sort((left, right) => left.from - right.from), quoted: [], unread };
}

/** Blanks out prompts and the marks of a block quote, and masks placeholders, keeping every position. */
function tidied(sample: string): string {
  const isQuoted = /^[ \t]*>/.test(sample);
  const plain = isQuoted ? sample.replace(/^([ \t]*)>/gm, "$1 ") : sample;
  return plain.replace(/^([ \t]*)[$%] /gm, "$1  ").replace(PLACEHOLDER, masked);
}

function masked(placeholder: string): string {
  return placeholder.replace(/[<> |]/g, (mark) => String.fromCharCode(MASK + MASKED.indexOf(mark)));
}

class Script implements Words {
  readonly unread: Extent[] = [];
  /** Where the statements start that were made out. */
  readonly taken = new Set<number>();
  readonly #documents: Extent[] = [];
  /** Set within backticks that hold escapes, whose positions count in other text. */
  #around: Extent | undefined;

  constructor(
    private readonly offset: number,
    private readonly isMasked: boolean,
  ) {}

  read(source: string): Node[] {
    const extent = { from: this.offset, to: this.offset + source.length };
    try {
      const script = this.script(parse(source), extent);
      return script.kind === "block" ? script.body : [script];
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.unread.push(extent); // Nested too deeply.
      this.taken.clear();
      return [];
    }
  }

  isInDocument(at: number): boolean {
    return this.#documents.slice(0, 100).some(({ from, to }) => from <= at && at <= to);
  }

  at({ pos, end }: { pos: number; end: number }): Extent {
    return this.#around ?? { from: this.offset + pos, to: this.offset + end };
  }

  restore(text: string): string {
    if (!this.isMasked) return text;
    return text.replace(/[\ue000-\ue003]/g, (mask) => MASKED[mask.charCodeAt(0) - MASK] ?? "");
  }

  script(script: Bash.ParsedScript, around: Extent): Node {
    const outer = this.#around;
    if (script.source !== undefined) this.#around ??= around;
    for (const { pos } of script.errors ?? []) this.unread.push(this.at({ pos, end: pos + 1 }));
    const body = script.commands.map((statement) => this.#node(statement));
    this.#around = outer;
    return nodeAt(around, { kind: "block", body });
  }

  #node(node: Bash.SyntaxNode): Node {
    const extent = this.at(node);
    switch (node.type) {
      case "Statement":
        this.taken.add(extent.from);
        return this.#node(node.command);
      case "Command":
        return this.#command(node, extent);
      case "Word":
        return wordOf(node, this);
      case "Pipeline":
        return nodeAt(extent, {
          kind: "pipeline",
          stages: node.commands.map((one) => this.#node(one)),
        });
      case "Redirected": {
        const [body, redirects] = [this.#node(node.command), this.#redirects(node.redirects)];
        return nodeAt(extent, { kind: "command", words: [], redirects, body });
      }
      case "For":
      case "Select": {
        const items = node.wordlist?.map((word) => argumentOf(word, this));
        const over = nodeAt(
          extent,
          items ? { kind: "list", items } : { kind: "variable", name: "@" },
        );
        const target = nodeAt(extent, { kind: "variable", name: node.name.value });
        return nodeAt(extent, { kind: "loop", target, over, body: this.#node(node.body) });
      }
      case "Function": {
        const body = this.#node(node.body);
        return nodeAt(extent, { kind: "function", name: node.name.value, parameters: [], body });
      }
      case "CommandExpansion":
        return partsOf([node], extent, this);
      default: {
        const body: Node[] = [];
        forEachChild(node, (child) => void body.push(this.#node(child)));
        const isCertain = node.type === "BraceGroup" || node.type === "Subshell";
        return nodeAt(extent, { kind: isCertain ? "block" : "maybe", body });
      }
    }
  }

  #command(node: Bash.Command, extent: Extent): Node {
    const name = node.name?.value ?? "";
    const isLocal = /^(?:local|declare|typeset)$/.test(name);
    const assignments = [...node.prefix, ...(DECLARATION.test(name) ? node.args : [])]
      .filter((part) => part.type === "Assignment")
      .map((part) => this.#assignment(part, isLocal));
    const words = node.name ? [argumentOf(node.name, this)] : [];
    for (const word of node.args) if (word.type === "Word") words.push(argumentOf(word, this));
    const redirects = this.#redirects(node.redirects);
    const isBare =
      redirects.length === 0 &&
      (words.length === 0 || (assignments.length > 0 && DECLARATION.test(name)));
    if (isBare) return nodeAt(extent, { kind: "block", body: assignments });
    // What a here-document holds is part of what the command does.
    for (const one of node.redirects)
      if (one.type === "HereDoc")
        extent = { from: extent.from, to: this.at(one.closing ?? one.body).to };
    const command = nodeAt(extent, { kind: "command", words, redirects });
    if (assignments.length === 0) return command;
    return nodeAt(extent, { kind: "block", body: [...assignments, command] });
  }

  #assignment(node: Bash.Assignment, local: boolean): Node {
    const extent = this.at(node);
    let target = nodeAt(extent, { kind: "variable", name: node.name });
    if (node.index)
      target = nodeAt(extent, { kind: "member", object: target, key: wordOf(node.index, this) });
    const right =
      node.value.type === "Word"
        ? wordOf(node.value, this)
        : nodeAt(extent, {
            kind: "list",
            items: node.value.elements.map((word) => argumentOf(word, this)),
          });
    const value = node.append
      ? nodeAt(extent, { kind: "operation", operator: "+", left: target, right })
      : right;
    return nodeAt(extent, { kind: "assign", target, value, local });
  }

  #redirects(all: readonly Bash.Redirection[]): Redirect[] {
    return all.flatMap((node): Redirect[] => {
      if (node.type === "HereDoc") {
        const extent = this.at(node.body);
        const { parts, text } = node.body;
        this.#documents.push(extent);
        const target = parts ? partsOf(parts, extent, this) : textAt(extent, this.restore(text));
        return [{ operator: "<<", target }];
      }
      if (!node.target) return [];
      const target = wordOf(node.target, this);
      if (node.type === "HereString") return [{ operator: "<<", target }];
      if (node.operator.startsWith("<")) return [{ operator: "<", target }];
      const isOther = node.descriptor?.type === "FileDescriptor" && node.descriptor.value !== 1;
      return [{ operator: isOther ? "2>" : ">", target }];
    });
  }
}
