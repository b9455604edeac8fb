// The queue of one plan: what it would refuse is put to the person who asked for it.
import { lockedSourceOf } from "@skillberth/standing";
import { createComparer } from "../compare.js";
import type { Pipeline } from "../pipeline/assess.js";
import { waitingFrom } from "./entries.js";
import { worstFirst } from "./groups.js";
import type { Refused } from "./model.js";
import { whyRefused } from "./why.js";

/** True if there are new answers, so that the plan has to be made again. It writes nothing. */
export async function consultReviewer({ judge, options }: Pipeline): Promise<boolean> {
  const pending = await judge.takePending();
  if (!options.review || pending.length === 0) return false;
  const { policy } = judge;
  const compare = createComparer({ ...options, policy, against: "approved" });
  const site = { options, policy: async () => policy, comparer: async () => compare };

  const refused: Refused[] = [];
  for (const { assessment, dependencyOf } of pending) {
    const { subject, decision, origin } = assessment;
    const source = origin && lockedSourceOf(origin, options.scope);
    const reading = { subject, decision, source, occasion: "unreviewed" as const };
    const item = await waitingFrom(site, reading, whyRefused(decision, reading.occasion));
    refused.push({
      ...item,
      why: item.why === "unreviewed" && item.comparison?.changed ? "changed" : item.why,
      scopes: [options.scope.kind],
      accept: decision.unaccepted,
      tree: subject.tree,
      dependencyOf,
    });
  }
  const answers = await options.review(refused.sort(worstFirst));
  for (const { digest } of refused) judge.hear(digest, answers.get(digest) ?? null);
  return answers.size > 0;
}
