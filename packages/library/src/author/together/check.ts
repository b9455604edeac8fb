// The checks that need more than one skill's own folder.
import { closestPairs, estimateTokens, listOwnSkills } from "@skillberth/discover";
import { type Budgets, contains, realPath, scopeFor, type Workspace } from "@skillberth/workspace";
import { checkGathered, checkRequired } from "./dependencies.js";
import { type Card, cardOf, type Member } from "./member.js";

const COSTLIEST_NAMED = 3;

/** Adds to what is `found` of each member. Returns the tokens that their listing takes. */
export async function checkTogether(
  workspace: Workspace,
  members: readonly Member[],
  { listingBudget, bodyBudget, isWholeLibrary }: Budgets & { isWholeLibrary: boolean },
): Promise<number> {
  const known = [...members, ...(isWholeLibrary ? [] : neighboursOf(members, workspace))];
  await checkGathered(workspace, members);
  await checkRequired(workspace, members, known);
  checkOverlaps(members, known);
  if (bodyBudget !== undefined) checkBodies(members, bodyBudget);
  return checkListing(members, listingBudget);
}

/** The project's other skills, where one of its own is judged. */
function neighboursOf(members: readonly Member[], workspace: Workspace): Card[] {
  const scope = scopeFor(workspace);
  const root = realPath(scope.libraryRoot);
  if (!members.some(({ path }) => contains(root, path))) return [];
  const judged = new Set(members.map(({ path }) => path));
  return listOwnSkills(scope)
    .filter(({ path }) => !judged.has(path) && !judged.has(realPath(path)))
    .map(({ name, path, header }) => cardOf(name, path, header));
}

/** `known` starts with the members. Two that are each other's closest are reported once. */
function checkOverlaps(members: readonly Member[], known: readonly Card[]): void {
  const pairs = closestPairs(known);
  for (const [index, { name, report }] of members.entries()) {
    const pair = pairs[index];
    if (!pair || (pair.other < index && pairs[pair.other]?.other === index)) continue;
    const message = `${name} and ${known[pair.other]?.name} have descriptions that are ${Math.round(pair.score * 100)}% alike, so the same requests may trigger either.`;
    report("description-overlap", message, "description");
  }
}

function checkBodies(members: readonly Member[], budget: number): void {
  for (const { read, report } of members) {
    const tokens = estimateTokens(read().body);
    if (tokens > budget)
      report("over-budget", `The body takes about ${tokens} tokens; the budget is ${budget}.`);
  }
}

/** A listing that is too long is reported on the skill that adds most to it. */
function checkListing(members: readonly Member[], budget = Infinity): number {
  const costs = members
    .filter(({ about }) => about !== "")
    .map((member) => ({ member, tokens: estimateTokens(`${member.name}: ${member.description}`) }))
    .sort((left, right) => right.tokens - left.tokens);
  const total = costs.reduce((sum, { tokens }) => sum + tokens, 0);
  if (total > budget) {
    const costliest = costs
      .slice(0, COSTLIEST_NAMED)
      .map(({ member, tokens }) => `${member.name} ${tokens}`);
    const message = `Names and descriptions take about ${total} tokens in every conversation; the budget is ${budget}. Costliest: ${costliest.join(", ")}.`;
    costs[0]?.member.report("over-budget", message, "description");
  }
  return total;
}
