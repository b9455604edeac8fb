// A searchable list as a clack prompt. Clack's own has no groups, shows one description at a time,
// and takes Enter on a match for an empty answer.
import type { Key } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { Prompt } from "@clack/core";
import { S_BAR, S_BAR_END, S_CHECKBOX_INACTIVE, S_CHECKBOX_SELECTED, symbol } from "@clack/prompts";
import widthOf from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import type { Item, PickList, Row } from "./pick-list.js";
import { forTerminal, oneLine, plural, style } from "./terminal.js";

const output = process.stderr;
/** The question and search above the list, the details and keys below it, and a row to spare. */
const OTHER_ROWS = 10;
const MOST_ROWS = 16;
const DETAIL_ROWS = 3;
/** The bar on the left, and the last column, at which some terminals break the row. */
const MARGINS = 4;

export class Picker<Value> extends Prompt<Value[]> {
  #top = 0;
  #isMoving = false;

  constructor(
    private readonly question: string,
    private readonly list: PickList<Value>,
  ) {
    super({
      output,
      render: () => forTerminal(this.#frame().join("\n"), output),
      validate: (values) => (values?.length ? undefined : "Nothing is chosen."),
    });
    let searched = "";
    this.on("userInput", (typed) => {
      if (typed === searched) return;
      searched = typed;
      this.#isMoving = false;
      list.search(typed);
    });
    this.on("key", (_, { name = "" }) => {
      const page = this.#height();
      const steps = new Map(Object.entries({ up: -1, down: 1, pageup: -page, pagedown: page }));
      list.move(steps.get(name) ?? 0);
      this.#isMoving ||= steps.has(name);
      this.value = list.chosen().map(({ value }) => value);
    });
  }

  /** Clack keeps such a key out of the search. */
  protected override _isActionKey(_: string | undefined, { name }: Key): boolean {
    const isTick = name === "tab" || (name === "space" && this.#spaceTicks());
    if (isTick && this.list.takesMany) this.list.toggle();
    return isTick;
  }

  /** Straight after a word, a space starts the next one. */
  #spaceTicks(): boolean {
    return this.#isMoving || !/\S$/.test(this.userInput);
  }

  #height(): number {
    return Math.max(3, Math.min(MOST_ROWS, (output.rows || 24) - OTHER_ROWS));
  }

  #frame(): string[] {
    const width = (output.columns || 80) - MARGINS;
    const { list, state } = this;
    // The symbol comes coloured, and only our own colours get through.
    const mark = style[state === "cancel" ? "red" : "cyan"](
      stripVTControlCharacters(symbol(state)),
    );
    const title = [style.dim(S_BAR), `${mark}  ${fit(this.question, width)}`];
    const barred = (line: string): string => `${style.dim(S_BAR)}  ${line}`.trimEnd();
    if (state === "cancel") return title;
    if (state === "submit")
      return [...title, barred(style.dim(fit(namesOf(list.chosen()), width)))];

    const count = list.matches === null ? "" : `  ${plural(list.matches, "match", "matches")}`;
    const typed = fit(this.userInput, width - 24) + (this.userInput.endsWith(" ") ? " " : "");
    const search = `${style.dim("Search:")} ${typed}${style.cyan("_")}${style.dim(count)}`;
    const tick = list.takesMany ? `${this.#spaceTicks() ? "Space" : "Tab"} ticks, ` : "";
    const chosen = list.chosen();
    const keys = `Type to search, arrows move, ${tick}Esc leaves`;
    const enter = chosen.length > 0 ? `Enter takes ${namesOf(chosen)}` : "Nothing is chosen";
    return [
      ...title,
      ...[search, ...this.#visibleRows(width), ...this.#details(width)].map(barred),
      barred(style.dim(fit(keys, width))),
      `${style.dim(S_BAR_END)}  ${style[chosen.length > 0 ? "green" : "yellow"](fit(enter, width))}`,
    ];
  }

  #visibleRows(width: number): string[] {
    const { rows, cursor } = this.list;
    const height = this.#height();
    // The row above the cursor stays in sight, since it may be the heading.
    this.#top = Math.max(0, Math.min(this.#top, cursor - 1), cursor - height + 1);
    const visible = rows.slice(this.#top, this.#top + height);
    const labels = visible.map((row) => ("pick" in row ? widthOf(fit(row.pick.label, width)) : 0));
    const column = Math.min(Math.max(0, ...labels), Math.floor(width * 0.55));
    const below = rows.slice(this.#top + height).filter((row) => "pick" in row).length;
    return [
      ...visible.map((row) => this.#line(row, row === rows[cursor], column, width)),
      below > 0 ? style.dim(`  … ${below} more`) : "",
    ];
  }

  #line(row: Row<Value>, isCurrent: boolean, column: number, width: number): string {
    const box = this.list.isTicked(row) ? style.green(S_CHECKBOX_SELECTED) : S_CHECKBOX_INACTIVE;
    const [pointer, tick] = [
      isCurrent ? style.cyan(">") : " ",
      this.list.takesMany ? `${box} ` : "",
    ];
    const room = width - 5 - widthOf(S_CHECKBOX_INACTIVE);
    if ("heading" in row) {
      return `${pointer} ${tick}${style.bold(fit(row.heading, room - 8))} ${style.dim(`(${row.picks.length})`)}`;
    }
    const { label, hint = "", badge = "", disabled } = row.pick;
    const name = fit(label, column);
    const flag = badge && `${fit(badge, room - column - 3)} `;
    const rest = fit(hint, room - column - 2 - widthOf(flag));
    const shown = disabled ? style.dim(name) : isCurrent ? style.cyan(name) : name;
    const gap = " ".repeat(column - widthOf(name) + 2);
    return `${pointer}   ${tick}${shown}${gap}${style.yellow(flag)}${style.dim(rest)}`;
  }

  /** More of the row under the cursor than its line has room for. */
  #details(width: number): string[] {
    const row = this.list.rows[this.list.cursor];
    if (!row || "heading" in row || !row.pick.hint) return [];
    const { label, hint, group } = row.pick;
    const where = group && this.list.matches !== null ? ` (${group})` : "";
    const text = fit(`${label}${where}: ${hint}`, width * DETAIL_ROWS);
    const lines = wrapAnsi(text, width, { hard: true }).split("\n");
    return [
      ...lines.slice(0, DETAIL_ROWS - 1),
      fit(lines.slice(DETAIL_ROWS - 1).join(" "), width),
    ].filter(Boolean);
  }
}

function namesOf(items: readonly Item<unknown>[]): string {
  const names = items.map(({ label }) => label).join(", ");
  return items.length > 1 ? `${items.length}: ${names}` : names;
}

/** Outside text, made harmless and cut to a number of columns. */
function fit(text: string, width: number): string {
  const plain = forTerminal(oneLine(text), output);
  if (widthOf(plain) <= width) return plain;
  if (width < 2) return "";
  const cut = wrapAnsi(plain.slice(0, 4 * width), width - 1, { hard: true, wordWrap: false });
  return `${cut.split("\n")[0]}…`;
}
