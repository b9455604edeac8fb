// Lets a person leave some of an update out, before any of it is put to them for a review.
import type { Pipeline } from "@skillberth/review";
import type { LockEntry } from "@skillberth/standing";
import type { Planner } from "./planner.js";

export interface OfferedUpdate {
  name: string;
  /** Null for a skill that is new here. */
  before: LockEntry | null;
  /** Null for one that would be removed, or that is new and needs a review. */
  after: LockEntry | null;
  needsReview: boolean;
}

export type UpdateChooser = (offered: OfferedUpdate[]) => Promise<string[]>;

/** It asks once, however often the plan is made, and only where there is a choice. */
export function narrowingBy(
  choose: UpdateChooser,
): (planner: Planner, pipeline: Pipeline) => Promise<void> {
  let unwanted: string[] | undefined;
  const ask = async (offered: OfferedUpdate[]): Promise<string[]> => {
    const names = offered.map(({ name }) => name);
    const chosen = names.length > 1 ? await choose(offered) : names;
    return names.filter((name) => !chosen.includes(name));
  };
  return async (planner, { judge }) => {
    unwanted ??= await ask(updatesIn(planner));
    for (const { name, decision } of planner.failures()) {
      if (decision && unwanted.includes(name)) judge.hear(decision.digest, null);
    }
    for (const name of unwanted) planner.passOver(name);
  };
}

/** A dependency is no choice of its own: it comes and goes with what needs it. */
function updatesIn(planner: Planner): OfferedUpdate[] {
  const ready = planner.changes().filter(({ requiredBy }) => requiredBy === null);
  const refused = planner.failures().filter(({ decision }) => decision?.approvable);
  return [
    ...ready.map(({ name, before, after }) => ({ name, before, after, needsReview: false })),
    ...refused.map(({ name, before = null, after = null }) => ({
      name,
      before,
      after,
      needsReview: true,
    })),
  ];
}
