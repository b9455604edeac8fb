import type { FollowedSet, LockDocument, Refusal } from "@skillberth/standing";

/** What a plan changes in the lock besides its entries. */
export class FollowingChanges {
  readonly #declined: Refusal[] = [];
  /** Null for one that is no longer followed. */
  readonly #sets = new Map<string, FollowedSet | null>();

  get isEmpty(): boolean {
    return this.#declined.length + this.#sets.size === 0;
  }

  /** A skill of a followed source or set is not to be offered again. */
  decline(followed: string, name: string): void {
    this.#declined.push([followed, name]);
  }

  follow(set: string, agents: readonly string[]): void {
    this.#sets.set(set, { agents: agents.toSorted() });
  }

  unfollow(set: string): void {
    this.#sets.set(set, null);
  }

  appliedTo(document: LockDocument): LockDocument {
    const sets = new Map(document.sets);
    for (const [location, set] of this.#sets) {
      if (set) sets.set(location, set);
      else sets.delete(location);
    }
    return { lock: document.lock, sets, declined: [...document.declined, ...this.#declined] };
  }
}
