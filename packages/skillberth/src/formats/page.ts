// A report as headings, tables and code, which Markdown and HTML each then only have to escape.
import { plainText } from "./plain.js";

/** A plain string is our own wording. Anything from a skill, a source or a policy is `outside`. */
export type Cell = string | { outside: string };

export type Block =
  | { line: Cell[] }
  | { title: string; columns: string[]; rows: Cell[][] }
  | { title: string; diff: string[] }
  /** Outside text whose lines are kept. */
  | { title: string; text: string };

export interface Section {
  /** A verdict, or the like. */
  label: string | null;
  heading: Cell;
  blocks: Block[];
}

/** Its strings are our own wording. */
export interface Page {
  title: string;
  summary: string;
  caveat: string;
  sections: Section[];
}

export function outside(text: string): Cell {
  return { outside: plainText(text.replace(/\s+/g, " ")) };
}

/** A section that is one table, if that has any rows. */
export function listing(heading: string, columns: string[], rows: Cell[][]): Section[] {
  return rows.length > 0 ? [{ label: null, heading, blocks: [{ title: "", columns, rows }] }] : [];
}
