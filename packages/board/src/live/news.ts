import { isDeepStrictEqual } from "node:util";
import type { AddedSkill, ChangedSet, SourcesStatus } from "@skillberth/install";
import { readLockFile } from "@skillberth/standing";
import type { Scope } from "@skillberth/workspace";

type Heard = Pick<SourcesStatus, "added" | "sets"> & { scope: Scope };

/** What followed sources and sets have that a lock has not. */
export class News {
  /** What the network said is kept beside what this machine says. */
  readonly #heard = new Map<string, Heard>();

  /** Says whether anything changed. */
  keep(heard: Heard, { offline }: { offline: boolean }): boolean {
    const key = `${heard.scope.kind} ${offline}`;
    const before = this.#heard.get(key) ?? { ...heard, added: [], sets: [] };
    this.#heard.set(key, heard);
    return !isDeepStrictEqual(before, heard);
  }

  /** Less what was taken or declined since. */
  added(): (AddedSkill & { scope: Scope })[] {
    return this.#distinct(({ scope, added }) => {
      if (added.length === 0) return [];
      const { lock, declined } = readLockFile(scope);
      const settled = new Set([...lock.keys(), ...declined.map(([, name]) => name)]);
      return added.filter(({ name }) => !settled.has(name));
    });
  }

  sets(): (ChangedSet & { scope: Scope })[] {
    return this.#distinct(({ sets }) => sets);
  }

  forgetSets({ kind }: Scope): void {
    for (const heard of this.#heard.values()) if (heard.scope.kind === kind) heard.sets = [];
  }

  #distinct<T extends { name: string }>(itemsOf: (heard: Heard) => T[]): (T & { scope: Scope })[] {
    const all = [...this.#heard.values()].flatMap((heard) =>
      itemsOf(heard).map((item) => ({ ...item, scope: heard.scope })),
    );
    return [...new Map(all.map((item) => [`${item.scope.kind} ${item.name}`, item])).values()];
  }
}
