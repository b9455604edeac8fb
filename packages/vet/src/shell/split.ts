import { indexOrEnd } from "../scan/regions.js";
import {
  type Command,
  type Part,
  type Pipeline,
  type Redirect,
  resolveEscapes,
  type Script,
  variablePart,
  type Word,
} from "./syntax.js";

const MAX_DEPTH = 24;
const BLANK = /(?:[ \t]|\\[ \t]{0,9}\n){1,4000}/y;
const SEPARATOR = /&&|\|\||;;?|&(?!>)|\n/y;
const PIPE = /\|&?\s{0,200}/y;
const PLAIN = /[^\s"'`$\\|&;()<>]+/y;
const PLACEHOLDER = /<[A-Za-z][\w .:/|,-]{0,60}(?<! )>/y;
const REDIRECT = new RegExp(
  String.raw`(?!${PLACEHOLDER.source})[\d&]?(?:<<<|<<-?|<>|<&?|>[>&|]?)(?!\()[ \t]{0,9}`,
  "y",
);
const IN_QUOTES = /[^"`$\\]+/y;
const VARIABLE = /\$(?:\{[^}\n]{0,300}\}|(?:env:)?(?:[A-Za-z_]\w*|[\d@*#?!$]))/y;
const ARITHMETIC = /\$?\(\([^\n]{0,200}?\)\)/y;
const NOT_A_COMMAND = /\[\[ [^\n]{0,500}? \]\]|(?<==)\([^()]{0,2000}\)/y;
const CASE_LABEL = /[\w*"'.?=/-]{1,60}(?: ?\| ?[\w*"'.?=/-]{1,60}){0,12}\)/y;

/**
 * Splits shell text into commands without ever failing. It reads the commands in prose and
 * fragments in documents, which are rarely valid shell, and scripts that the parser rejects.
 */
export function splitShell(text: string, offset: number): Script {
  return new Splitter(text, offset).script(0);
}

class Splitter {
  #at = 0;
  #documents: { redirect: Redirect; delimiter: string }[] = [];

  constructor(
    private readonly text: string,
    private readonly offset: number,
  ) {}

  script(depth: number): Script {
    const script: Script = [];
    let pipeline: Pipeline = [];
    while (this.#at < this.text.length) {
      const command = this.#command(depth);
      if (command.words.length > 0 || command.redirects.length > 0 || command.body) {
        if (pipeline.length === 0) script.push(pipeline);
        pipeline.push(command);
      }
      const separator = this.#take(SEPARATOR);
      if (separator === "\n") this.#readDocuments();
      if (!separator && this.#take(PIPE)) continue;
      pipeline = [];
      if (!separator && this.text[this.#at++] === ")" && depth > 0) break;
    }
    return script;
  }

  #command(depth: number): Command {
    this.#take(BLANK);
    if (depth === 0 && this.#take(CASE_LABEL)) this.#take(BLANK);
    const from = this.offset + this.#at;
    const command: Command = { from, to: from, words: [], redirects: [] };
    for (; this.#at < this.text.length; this.#take(BLANK)) {
      const next = this.text[this.#at];
      if (next === "#") {
        this.#at = indexOrEnd(this.text, "\n", this.#at);
        break;
      }
      if (next === "\n") break;
      if ((next === "(" || next === "[") && (this.#take(ARITHMETIC) || this.#take(NOT_A_COMMAND)))
        continue;
      if (next === "(" && depth < MAX_DEPTH) {
        this.#at++;
        const script = this.script(depth + 1);
        if (command.words.length > 0) command.words.push([{ script }]);
        else command.body = script;
      } else if (!this.#redirect(command, depth)) {
        const start = this.#at;
        const word = this.#word(depth);
        if (this.#at === start) break;
        command.words.push(word);
      }
      command.to = this.offset + Math.min(this.#at, this.text.length);
    }
    return command;
  }

  #redirect(command: Command, depth: number): boolean {
    const spelled = this.#take(REDIRECT)
      ?.replace(/[\d&]?/, "")
      .trimEnd();
    if (!spelled) return false;
    const operator = spelled.startsWith("<<") ? "<<" : spelled.startsWith("<") ? "<" : ">";
    const redirect: Redirect = { operator, target: this.#word(depth) };
    command.redirects.push(redirect);
    if (operator === "<<" && spelled !== "<<<") {
      this.#documents.push({ redirect, delimiter: redirect.target.join("") });
    }
    return true;
  }

  #readDocuments(): void {
    for (const { redirect, delimiter } of this.#documents.splice(0)) {
      const lines: string[] = [];
      while (this.#at < this.text.length) {
        const end = indexOrEnd(this.text, "\n", this.#at);
        const line = this.text.slice(this.#at, end);
        this.#at = end + 1;
        if (line.trim() === delimiter) break;
        lines.push(line);
      }
      redirect.target = [lines.join("\n")];
    }
  }

  #word(depth: number): Word {
    const word: Word = [];
    for (;;) {
      const plain = this.#take(PLAIN) ?? this.#take(PLACEHOLDER);
      const next = this.text[this.#at];
      if (plain) word.push(plain);
      else if (next === "'") word.push(this.#upTo("'"));
      else if (next === '"') this.#quoted(word, depth);
      else {
        const part = this.#special(depth);
        if (part === null) return word;
        word.push(part);
      }
    }
  }

  #quoted(word: Word, depth: number): void {
    word.push("");
    for (this.#at++; this.#at < this.text.length && this.text[this.#at] !== '"'; ) {
      word.push(this.#take(IN_QUOTES) ?? this.#special(depth, true) ?? "");
    }
    this.#at++;
  }

  /** An escape, variable or substitution. Null when none starts here. */
  #special(depth: number, quoted = false): Part | null {
    const first = this.text[this.#at];
    const second = this.text[this.#at + 1] ?? "";
    if (first === "\\") {
      this.#at += 2;
      if (second === "\n") return "";
      return quoted && !'"$`\\'.includes(second) ? first + second : second;
    }
    if (first === "`") {
      const offset = this.offset + this.#at + 1;
      return { script: new Splitter(this.#upTo("`"), offset).script(depth + 1) };
    }
    if (first === "$" && this.#take(ARITHMETIC)) return { variable: "_" };
    if (second === "(" && depth < MAX_DEPTH && (first === "$" || first === "<" || first === ">")) {
      this.#at += 2;
      return { script: this.script(depth + 1) };
    }
    if (first !== "$") return null;
    const variable = this.#take(VARIABLE);
    if (variable)
      return variablePart(
        variable[1] === "{" ? variable.slice(2, -1) : variable.replace(/^\$(?:env:(?=.))?/, ""),
      );
    this.#at++;
    return second === "'" && !quoted ? resolveEscapes(this.#upTo("'")) : "$";
  }

  /** From one quote mark to the next. One with no partner, or an apostrophe, is just a character. */
  #upTo(mark: string): string {
    const start = this.#at++;
    const end = this.text.indexOf(mark, this.#at);
    const inside = end < 0 ? "" : this.text.slice(this.#at, end);
    const inWord = /^[a-z]'[a-z]/i.test(this.text.slice(Math.max(0, start - 1), start + 2));
    if (end < 0 || (inWord && inside.includes("\n"))) return "";
    this.#at = end + 1;
    return inside;
  }

  #take(pattern: RegExp): string | null {
    const start = this.#at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return null;
    this.#at = pattern.lastIndex;
    return this.text.slice(start, this.#at);
  }
}
