// Whether some bytes want a decision, and why.
import { type Decision, decide, type Policy } from "@skillberth/trust";
import type { Reading, Why } from "./model.js";

/** How long before its expiry a review comes up for renewal. */
const NOTICE_MS = 14 * 86_400_000;

export function soonAfter(now: Date): Date {
  return new Date(now.getTime() + NOTICE_MS);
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

function whyRefused({ approvable, approvals, code }: Decision, occasion: Why): Why {
  if (approvable && approvals.needed > 0 && approvals.reviews.length > 0) {
    return approvals.reviews.some(({ doubt }) => !doubt) ? "second-signature" : "lapsed";
  }
  if (occasion === "edited" || occasion === "changed" || occasion === "requested") return occasion;
  return code === "finding-blocks" ? "blocked" : "unreviewed";
}
