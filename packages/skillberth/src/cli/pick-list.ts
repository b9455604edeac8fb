// What a searchable list holds and has ticked. It knows nothing of terminals.
import { groupBy } from "@skillberth/schema";

export interface Item<Value> {
  /** One value may stand in several groups. */
  value: Value;
  label: string;
  /** Shown beside the label, and searched. */
  hint?: string;
  /** A word or two that stand out, such as "installed". */
  badge?: string;
  group?: string;
  ticked?: boolean;
  disabled?: boolean;
}

/** A heading stands for all that is below it. */
export type Row<Value> = { pick: Item<Value> } | { heading: string; picks: Item<Value>[] };

export class PickList<Value> {
  rows: Row<Value>[] = [];
  cursor = 0;
  /** Null while nothing is searched for. */
  matches: number | null = null;
  readonly #ticked: Set<Value>;
  readonly #unticked = new Set<Value>();

  constructor(
    private readonly picks: readonly Item<Value>[],
    readonly takesMany: boolean,
  ) {
    this.#ticked = new Set(picks.filter(({ ticked }) => ticked).map(({ value }) => value));
    this.search("");
  }

  /** Matches are ranked across the groups, so that the best one is under the cursor. */
  search(typed: string): void {
    const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length > 0 ? ranked(this.picks, words) : null;
    this.matches = found?.length ?? null;
    const groups = found
      ? new Map([["All matches", found]])
      : groupBy(this.picks, ({ group = "All" }) => group);
    this.rows = [...groups].flatMap(([heading, picks]) => [
      ...(groups.size > 1 || (this.takesMany && picks.length > 1) ? [{ heading, picks }] : []),
      ...picks.map((pick) => ({ pick })),
    ]);
    this.cursor = Math.max(
      0,
      this.rows.findIndex((row) => "pick" in row),
    );
  }

  /** One step goes round the ends, and a longer one stops there. */
  move(steps: number): void {
    const { length } = this.rows;
    const to = this.cursor + steps;
    if (length === 0) return;
    this.cursor =
      Math.abs(steps) === 1 ? (to + length) % length : Math.max(0, Math.min(to, length - 1));
  }

  toggle(): void {
    const values = this.#valuesOf(this.rows[this.cursor]);
    const isFull = values.every((value) => this.#ticked.has(value));
    const [from, to] = isFull ? [this.#ticked, this.#unticked] : [this.#unticked, this.#ticked];
    for (const value of values) {
      from.delete(value);
      to.add(value);
    }
  }

  isTicked(row: Row<Value>): boolean {
    const values = this.#valuesOf(row);
    return values.length > 0 && values.every((value) => this.#ticked.has(value));
  }

  /** What is ticked, or else what is under the cursor, unless its tick was taken off. */
  chosen(): Item<Value>[] {
    const pointed = this.#valuesOf(this.rows[this.cursor]).filter(
      (value) => !this.#unticked.has(value),
    );
    const values = this.#ticked.size > 0 ? this.#ticked : new Set(pointed);
    return distinct(this.picks.filter(({ value }) => values.has(value)));
  }

  #valuesOf(row: Row<Value> | undefined): Value[] {
    const picks = !row ? [] : "pick" in row ? [row.pick] : this.takesMany ? row.picks : [];
    return picks.filter(({ disabled }) => !disabled).map(({ value }) => value);
  }
}

function ranked<Value>(picks: readonly Item<Value>[], words: readonly string[]): Item<Value>[] {
  const hasAll = (text: string): boolean => words.every((word) => text.includes(word));
  const rankOf = ({ label, hint = "", group = "", badge = "" }: Item<Value>): number => {
    const name = label.toLowerCase();
    const phrase = words.join("-");
    const rest = `${name} ${hint} ${group} ${badge}`.toLowerCase();
    return [name === phrase, name.startsWith(phrase), hasAll(name), hasAll(rest)].indexOf(true);
  };
  const found = picks.map((pick) => ({ pick, rank: rankOf(pick) })).filter(({ rank }) => rank >= 0);
  return distinct(found.sort((left, right) => left.rank - right.rank).map(({ pick }) => pick));
}

function distinct<Value>(picks: readonly Item<Value>[]): Item<Value>[] {
  const seen = new Set<Value>();
  return picks.filter(({ value }) => !seen.has(value) && seen.add(value));
}
