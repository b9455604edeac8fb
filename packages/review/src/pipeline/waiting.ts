// The waiting time in words. The resolver has already passed over what it could.

import type { Wait } from "@skillberth/registry";
import { refused } from "@skillberth/schema";
import { describeCitation, type Policy, waitingTimeFor } from "@skillberth/trust";
import type { Offer } from "./sources.js";

export function describeWait({ revision, until }: Wait): string {
  return until === null
    ? `${revision} is held back, as its source gives it no date`
    : `${revision} is held back until ${until.slice(0, 16).replace("T", " ")} UTC`;
}

/** One line for each revision that is too young, however many skills it concerns. */
export function waitingNotes(offers: readonly Offer[]): string[] {
  const notes = offers.flatMap(({ passedOver, tooYoung }) => {
    if (passedOver) return `${describeWait(passedOver)} by the waiting time, so this is older.`;
    return tooYoung ? `${describeWait(tooYoung)} by the waiting time.` : [];
  });
  return [...new Set(notes)];
}

export function refuseTooYoung({ name, origin, tooYoung }: Offer, policy: Policy): void {
  const rule = tooYoung && waitingTimeFor(policy, origin.id);
  if (!rule) return;
  throw refused(
    "release-too-young",
    `${name} at ${describeWait(tooYoung)}, by ${describeCitation(rule.cite)}.`,
    "Wait, name an older version, or list its source under minimumReleaseAgeExclude in that file.",
  );
}
