import {
  closestMatch,
  type Diagnostic,
  type Hint,
  type Position,
  remedied,
  type Severity,
} from "@skillberth/schema";
import type { Node } from "jsonc-parser";

export interface Source {
  file: string;
  positionOf(offset: number): Position;
  diagnostics: Diagnostic[];
}

/** A value in an eval file, which knows its line and so can say what is wrong with it. */
export class Field {
  readonly #read = new Set<string>();

  constructor(
    readonly name: string,
    private readonly node: Node,
    private readonly source: Source,
  ) {}

  get type(): Node["type"] {
    return this.node.type;
  }

  /** The first of these keys that is there. Formats spell one thing in several ways. */
  get(...keys: string[]): Field | undefined {
    return this.all(...keys)[0];
  }

  all(...keys: string[]): Field[] {
    for (const key of keys) this.#read.add(key);
    return keys.flatMap((key) => this.#members().filter(({ name }) => name === key));
  }

  /** One value stands for a list of it. */
  items(): Field[] {
    if (this.type !== "array") return this.type === "null" ? [] : [this];
    return (this.node.children ?? []).map((node) => new Field(this.name, node, this.source));
  }

  /** Null where it is empty. */
  text(): string | null {
    if (this.type === "null") return null;
    if (this.type !== "string" && this.type !== "number") return this.wrong("text");
    const text = String(this.node.value);
    return text.trim() === "" ? null : text;
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  flag(): boolean | null {
    return this.type === "boolean" || this.type === "null"
      ? this.node.value
      : this.wrong("true or false");
  }

  wrong(wanted: string): null {
    return this.report(
      "error",
      "eval-value-invalid",
      `"${this.name}" must be ${wanted}.`,
      "Correct it.",
    );
  }

  /** Names each key that nothing has asked for, since whatever it expects is not checked. */
  reportUnread(): void {
    for (const member of this.#members().filter(({ name }) => !this.#read.has(name))) {
      const near = closestMatch(member.name, [...this.#read]);
      const remedy = near
        ? `Did you mean "${near}"?`
        : "To have it checked, say it as an assertion.";
      member.report("warning", "eval-key-unknown", `"${member.name}" is not read.`, remedy);
    }
  }

  report(severity: Severity, code: string, message: string, remedy: Hint): null {
    const { file, positionOf, diagnostics } = this.source;
    diagnostics.push({
      code,
      severity,
      message,
      ...remedied(remedy),
      file,
      ...positionOf(this.node.offset),
    });
    return null;
  }

  #members(): Field[] {
    if (this.type !== "object") return [];
    return (this.node.children ?? []).map(({ children }) => {
      const [key, value] = children as [Node, Node];
      return new Field(key.value, value, this.source);
    });
  }
}
