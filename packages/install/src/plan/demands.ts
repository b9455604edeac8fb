import { advise, next, type SkillberthError, unsafe } from "@skillberth/schema";
import type { Lock, LockEntry } from "@skillberth/standing";
import { isRange, satisfiesRange } from "@skillberth/versions";
import validRange from "semver/ranges/valid.js";

/** One installed skill's need of another. */
export interface Demand {
  by: string;
  range: string;
}

/** Ranges come from skills, and joining them multiplies their alternatives. */
const MAX_ALTERNATIVES = 256;

/** Who needs what in a lock, and who provides it. */
export class Demands {
  readonly #byName = new Map<string, Demand[]>();
  readonly #providers = new Map<string, [string, LockEntry]>();

  constructor(lock: Lock) {
    for (const [folder, entry] of lock) this.add(folder, entry);
  }

  add(folder: string, entry: LockEntry): void {
    const name = entry.name ?? folder;
    // Of two namesakes, the one that has the name's own folder is the one that agents find.
    if (name === folder || !this.#providers.has(name)) this.#providers.set(name, [folder, entry]);
    for (const [needed, range] of Object.entries(entry.requires ?? {})) {
      const others = this.on(needed).filter(({ by }) => by !== folder);
      this.#byName.set(needed, [...others, { by: folder, range }]);
    }
  }

  on(name: string): Demand[] {
    return this.#byName.get(name) ?? [];
  }

  providerOf(name: string): [string, LockEntry] | undefined {
    return this.#providers.get(name);
  }

  /** Whether a skill of that name is there, in a version that `range` takes. */
  isMet(name: string, range: string): boolean {
    const [, entry] = this.providerOf(name) ?? [];
    return entry !== undefined && satisfiesRange(entry.version, range);
  }

  /** Says who needs which versions, and what there is. */
  conflictOver(name: string): SkillberthError {
    const needs = this.on(name).map(({ by, range }) => `${by} needs ${name} ${range}`);
    const [, entry] = this.providerOf(name) ?? [];
    const has = entry
      ? `${name} ${entry.version === null ? "has no version" : `would be ${entry.version}`}${entry.pinned ? " (pinned)" : ""}`
      : "no version that was found suits all of that";
    return unsafe(
      "dependency-conflict",
      `Dependencies conflict: ${needs.join(", and ")}, but ${has}.`,
      advise`Install a version that suits all of them first, or update or remove one. ${next("repeat", { noDeps: true })} leaves dependencies to you.`,
    );
  }
}

/** One range that takes only what all of them take. */
export function intersect(ranges: readonly string[]): string {
  const distinct = [...new Set(ranges.filter((range) => range !== "*" && isRange(range)))];
  if (distinct.length <= 1) return distinct[0] ?? "*";
  // Ranges are joined by a space, which binds tighter than || and breaks the form "1 - 2".
  const alternatives = distinct.map((range) => (validRange(range) as string).split("||"));
  return alternatives
    .reduce((all, next) =>
      all.flatMap((one) => next.map((other) => `${one} ${other}`)).slice(0, MAX_ALTERNATIVES),
    )
    .join(" || ");
}
