// Whether some bytes want a decision, and why.
import { type Decision, decide, hasExpired, hasLapsedReview, type Policy } from "@skillberth/trust";
import type { Reading, Why } from "./model.js";

/** How long before its expiry a review comes up for renewal. */
const NOTICE_MS = 14 * 86_400_000;

export function soonAfter(now: Date): Date {
  return new Date(now.getTime() + NOTICE_MS);
}

/** Whether the bytes are permitted today, though they wait. */
export function stillCounts(why: Why): boolean {
  return why === "lapsing" || why === "dependency";
}

/** Null when nothing is left to decide. */
export function whyWaiting(reading: Reading, policy: Policy, now: Date): Why | null {
  const { subject, decision, occasion } = reading;
  if (decision.class === "blacklisted") return null;
  if (!decision.allowed) return whyRefused(decision, occasion);

  const mayLapse = decision.approvals.reviews.some(({ review }) => review.expires !== undefined);
  if (mayLapse && !decide(policy, subject, soonAfter(now)).allowed) return "lapsing";
  return decision.basis === "review" && decision.review?.dependencyOf ? "dependency" : null;
}

/** Whether the holder of a key has done their part: it is another's review that lacks or runs out. */
export function awaitsOthers({ approvals }: Decision, why: Why, key: string, now: Date): boolean {
  const own = approvals.reviews.filter(({ doubt, review }) => !doubt && review.key === key);
  if (why === "lapsing") return own.some(({ review }) => !hasExpired(review, soonAfter(now)));
  return why === "second-signature" && own.length > 0;
}

export function whyRefused({ approvable, approvals, code }: Decision, occasion: Why): Why {
  if (approvable && approvals.needed > 0) {
    if (approvals.reviews.some(({ doubt }) => !doubt)) return "second-signature";
    if (hasLapsedReview(approvals)) return "lapsed";
  }
  if (occasion === "edited" || occasion === "changed" || occasion === "requested") return occasion;
  return code === "finding-blocks" ? "blocked" : "unreviewed";
}
