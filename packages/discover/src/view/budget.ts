import type { Budget, Candidate, Listed } from "../agents/agent.js";

/** What an agent's listing of skills has no room for. Skills are given by the agent's names. */
export interface Overflow {
  /** The room that there is, such as "15,000 characters". */
  budget: string;
  /** The model is told their names, and not what they are for. */
  undescribed: string[];
  /** The model is not told of them. */
  unlisted: string[];
  /** With these off, the rest would fit: the least used first, and of those the longest. */
  disable: string[];
  /** How to turn a skill off in this agent. */
  offSwitch: string;
}

type Entry = Candidate & { listed: Listed };

/** Cuts each entry's `listed` down to what fits. Null when everything does. */
export function applyBudget(budget: Budget, entries: readonly Entry[]): Overflow | null {
  const granted = budget.fit(entries);
  const cut = entries.filter(({ listed }, index) => granted[index] !== listed);
  if (cut.length === 0) return null;
  const disable = fewestToDisable(budget, entries).map(({ name }) => name);

  entries.forEach((entry, index) => {
    const listed = granted[index] as Listed;
    if (listed === entry.listed) return;
    const loss = listed === "name" ? "is told only its name" : "is not told of it";
    const reason = `The listing of skills is full at ${budget.size}, so the model ${loss}.`;
    const remedy = `Turn off skills that you do not need. ${budget.offSwitch}`;
    entry.listed = listed;
    if (entry.obstacle?.status !== "degraded")
      entry.obstacle = { status: "limited", reason, remedy };
  });
  const namesAt = (level: Listed): string[] =>
    cut.filter(({ listed }) => listed === level).map(({ name }) => name);
  return {
    budget: budget.size,
    undescribed: namesAt("name"),
    unlisted: namesAt("nothing"),
    disable,
    offSwitch: budget.offSwitch,
  };
}

function fewestToDisable(budget: Budget, entries: readonly Entry[]): Entry[] {
  // A library's skills come with their counts of use.
  const loadsOf = ({ skill }: Entry): number => ("loads" in skill ? Number(skill.loads) : 0);
  const lengthOf = ({ name, description, listed }: Entry): number =>
    name.length + (listed === "description" ? (description?.length ?? 0) : 0);
  const spare = entries
    .filter(({ root }) => root.kind !== "bundled")
    .sort((left, right) => loadsOf(left) - loadsOf(right) || lengthOf(right) - lengthOf(left));

  const fitsWithout = (count: number): boolean => {
    const gone = new Set(spare.slice(0, count));
    const rest = entries.filter((entry) => !gone.has(entry));
    return budget.fit(rest).every((listed, index) => listed === rest[index]?.listed);
  };
  let [low, high] = [1, spare.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fitsWithout(middle)) high = middle;
    else low = middle + 1;
  }
  return spare.slice(0, high);
}
