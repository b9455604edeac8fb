// What the index cannot say, because it takes all of a skill's files: its trust class and whether
// it was edited. A large library shows at once, and these follow.
import { entryFileOf } from "@skillberth/bundle";
import type { Inspection, Library, Skill } from "@skillberth/library";
import { messageOf, SkillberthError, systemCode } from "@skillberth/schema";
import type { TrustClass } from "../wire.js";

export interface Reading {
  /** The hash of the entry file as the index had it. */
  hash: string;
  trust: TrustClass | null;
  index: "synced" | "stale";
  edited: boolean;
  /** Why the skill could not be read or judged. */
  fault: string | null;
}

export class Survey {
  readonly #readings = new Map<string, Reading>();

  constructor(
    private readonly library: Library,
    private readonly onChange: () => void,
  ) {}

  of({ entry, hash }: Skill): Reading | null {
    const reading = this.#readings.get(entry);
    return reading?.hash === hash ? reading : null;
  }

  /** Reads skills, those never read first, for as long as `mayGoOn` says. */
  async read(skills: readonly Skill[], mayGoOn: () => boolean | Promise<boolean>): Promise<void> {
    if (skills.length === 0) return;
    const inspector = this.library.inspector();
    const urgency = (skill: Skill): number =>
      !this.of(skill) ? 0 : skill.distribution === "own" ? 2 : 1;
    for (const skill of skills.toSorted((left, right) => urgency(left) - urgency(right))) {
      const reading = await readingOf(skill, async () => (await inspector)(skill));
      const before = this.#readings.get(skill.entry);
      this.#readings.set(skill.entry, reading);
      if (JSON.stringify(before) !== JSON.stringify(reading)) this.onChange();
      if (!(await mayGoOn())) return;
    }
  }
}

async function readingOf({ hash }: Skill, inspect: () => Promise<Inspection>): Promise<Reading> {
  try {
    const { tree, standing, classify } = await inspect();
    const index = entryFileOf(tree)?.sha256 === hash ? "synced" : "stale";
    return { hash, trust: await classify(), index, edited: standing === "drifted", fault: null };
  } catch (error) {
    if (!(error instanceof SkillberthError || systemCode(error))) throw error;
    return { hash, trust: null, index: "synced", edited: false, fault: messageOf(error) };
  }
}
