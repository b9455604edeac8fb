import { advise, blank, next, usage } from "@skillberth/schema";
import { canonicalDigest } from "../policy/rules.js";
import { DAY_MS, dayOf, hasPassed, readDate } from "../stored/dates.js";

export interface ReviewRequest {
  reason: string;
  reviewer?: string;
  /** The digest that the reviewer saw. Other bytes are refused. */
  digest?: string;
  /** The rules whose findings the reviewer accepts. */
  accept?: readonly string[];
  /** The last day or instant, or a number of days such as `90d`. */
  expires?: string;
  /** The file of the key that signs it. Where the policy names approvers, by default git's. */
  key?: string;
}

/** The request in its stored spelling. Call it early, to fail before anything is fetched. */
export function checkReviewRequest(request: ReviewRequest, now: Date): ReviewRequest {
  const { reason, digest, expires } = request;
  if (!reason?.trim()) {
    const hint = advise`Say what you checked, with ${next("repeat", { reason: blank("reason") })}.`;
    throw usage("reason-missing", "A review needs a reason.", hint);
  }
  return {
    ...request,
    reason: reason.trim(),
    digest: digest === undefined ? undefined : canonicalDigest(digest),
    expires: expires === undefined ? undefined : expiryOf(expires, now),
  };
}

function expiryOf(text: string, now: Date): string {
  const days = /^(\d{1,5})d$/.exec(text)?.[1];
  if (days) return dayOf(new Date(now.getTime() + Number(days) * DAY_MS).toISOString());
  const read = readDate(text);
  const hint = "Give a day from today on as YYYY-MM-DD, or a number of days such as 90d.";
  if ("problem" in read) throw usage("expiry-invalid", `${text} ${read.problem}.`, hint);
  if (hasPassed(read.date, now)) throw usage("expiry-invalid", `${text} has passed.`, hint);
  return read.date;
}
