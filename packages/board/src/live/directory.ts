import type { Catalogue, Skill } from "@skillberth/library";

const directories = new WeakMap<Catalogue, Directory>();

/** A catalogue's rows. It is kept with the catalogue, since every keystroke asks for it. */
export class Directory {
  static of(catalogue: Catalogue): Directory {
    const directory = directories.get(catalogue) ?? new Directory(catalogue);
    directories.set(catalogue, directory);
    return directory;
  }

  readonly absent: ReadonlySet<Skill>;
  readonly unused: ReadonlySet<Skill>;
  readonly #listed: Skill[];
  readonly #lowerNames: string[];
  readonly #byRow = new Map<string, Skill[]>();
  readonly #firsts = new Map<Skill, Skill>();
  readonly #rowsByName = new Map<string, number>();
  readonly #lacks = new Map<Skill | null, string[]>();

  private constructor(catalogue: Catalogue) {
    this.absent = new Set(catalogue.absent);
    this.unused = new Set(catalogue.list({ status: "unused" }));
    const skills = catalogue.list({ absent: true });
    for (const skill of skills) {
      const key = this.#rowKeyOf(skill);
      const row = [...(this.#byRow.get(key) ?? []), skill];
      this.#byRow.set(key, row);
      this.#firsts.set(skill, row[0] as Skill);
    }
    this.#listed = [...this.#byRow.values()].map(([first]) => first as Skill);
    this.#lowerNames = this.#listed.map(({ name }) => name.toLowerCase());
    for (const { name } of this.#listed)
      this.#rowsByName.set(name, (this.#rowsByName.get(name) ?? 0) + 1);

    const { nodes, edges } = catalogue.graph();
    const missing = new Set(nodes.filter((node) => node.missing).map(({ id }) => id));
    for (const { from, to } of edges.filter((edge) => missing.has(edge.to))) {
      const skill = catalogue.find(from);
      this.#lacks.set(skill, [...(this.#lacks.get(skill) ?? []), to]);
    }
  }

  hasNamesake({ name }: Skill): boolean {
    return (this.#rowsByName.get(name) ?? 0) > 1;
  }

  /** The skills that it needs, and that are not there. */
  lacksOf(skill: Skill): string[] {
    return this.#lacks.get(skill) ?? [];
  }

  /** One skill for each row whose name holds `part`, in order of name. */
  listed(part = ""): Skill[] {
    const lower = part.toLowerCase();
    return this.#listed.filter((_, index) => this.#lowerNames[index]?.includes(lower));
  }

  /** The one that stands for its row. */
  firstOf(skill: Skill): Skill {
    return this.#firsts.get(skill) ?? skill;
  }

  /** All that share its row, itself included. */
  copiesOf(skill: Skill): Skill[] {
    return this.#byRow.get(this.#rowKeyOf(skill)) ?? [skill];
  }

  /** Copies share a row for as long as it is true of each. */
  #rowKeyOf(skill: Skill): string {
    const { copyOf, entry, name, scope, state, trust, digest } = skill;
    const original = this.absent.has(skill) ? name : (copyOf ?? entry);
    return [original, scope, state, trust, digest].join(" ");
  }
}
