// How approvals are put into words, for every view of a decision.
import { dayOf } from "../stored/dates.js";
import type { Approvals, CountedReview } from "./approvals.js";

const MAX_NAMED = 5;

/** Such as "1 more approval is needed, from Security or Platform". Empty when none is. */
export function describeShortfall({ required, needed, awaiting, reviews }: Approvals): string {
  if (required === null || needed === 0) return "";
  const more = reviews.some(({ doubt }) => !doubt) ? " more" : "";
  const count = needed === 1 ? `1${more} approval is` : `${needed}${more} approvals are`;
  const whom = needed === 1 ? `from ${listed(awaiting, "or")}` : `from among ${listed(awaiting)}`;
  return `${count} needed${awaiting.length > 0 ? `, ${whom}` : ""}`;
}

/** Such as "the review by Security does not count, as it expired after 2026-01-31". */
export function describeDoubt({ by, doubt }: CountedReview): string {
  return doubt ? `the review by ${by} does not count, as ${doubt.message}` : "";
}

/** Of reviews that count, the first being the one that speaks for them. */
export function describeApproval(sound: readonly [CountedReview, ...CountedReview[]]): string {
  const { date, expires, reason, dependencyOf } = sound[0].review;
  const until = expires ? `, until ${expires}` : "";
  const role = dependencyOf ? `, as a dependency of ${dependencyOf}` : "";
  return `${namesOf(sound)} approved these bytes on ${dayOf(date)}${until}${role}: "${reason}"`;
}

export function namesOf(reviews: readonly CountedReview[]): string {
  return listed([...new Set(reviews.map(({ by }) => by))]);
}

function listed(names: readonly string[], joiner = "and"): string {
  const rest = names.length - MAX_NAMED;
  const shown = rest > 1 ? [...names.slice(0, MAX_NAMED), `${rest} others`] : names;
  return shown.length > 1
    ? `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}`
    : shown.join("");
}
