import { dirname, join } from "node:path";
import {
  advise,
  blank,
  compareText,
  type Hint,
  next,
  SkillberthError,
  usage,
} from "@skillberth/schema";
import { type Origin, personAt, type Scope, type Workspace } from "@skillberth/workspace";
import { foldName } from "./decision/bans.js";
import { decide, refusalOf } from "./decision/decide.js";
import { hasExpired } from "./decision/grants.js";
import { approveStep } from "./decision/hints.js";
import type { Decision, Subject } from "./decision/model.js";
import { acceptanceKey, fileAndLine, unacceptedFindings } from "./decision/restrictions.js";
import type { EditOptions } from "./edit/document.js";
import { saveReviews } from "./edit/reviews.js";
import { combineLayers } from "./policy/combine.js";
import type { Review } from "./policy/formats.js";
import { describeCitation, type Policy, type ReviewRule } from "./policy/model.js";
import { canonicalDigest } from "./policy/rules.js";
import { compareDates, DAY_MS, dayOf, hasPassed, readDate } from "./stored/dates.js";
import { RECORDS_FOLDER } from "./stored/folder.js";
import { idOf } from "./stored/records.js";

export interface ReviewRequest {
  reason: string;
  reviewer?: string;
  /** The digest that the reviewer saw. Other bytes are refused. */
  digest?: string;
  /** The rules whose blocking findings the reviewer accepts. */
  accept?: readonly string[];
  /** The last day or instant, or a number of days such as `90d`. */
  expires?: string;
}

export interface PlannedReview {
  review: Review;
  /** False when the scope already has a review that says as much. */
  isNew: boolean;
  /** The decision once the review is recorded. It always permits. */
  decision: Decision;
}

/** Works out a review without writing it. Throws a refusal if no review could permit the skill. */
export function planReview(
  policy: Policy,
  skill: Subject,
  request: ReviewRequest & { reviewer: string },
  now: Date,
): PlannedReview {
  const { reason, digest, expires, accept } = checkReviewRequest(request, now);
  const { name, version, tree, origin, report } = skill;
  const before = decide(policy, skill, now);
  if (!before.allowed && !before.approvable) throw refusalOf(before);
  if (digest !== undefined && digest !== tree.digest) throw digestMismatch(skill, digest);
  if (policy.reviewsFixed) {
    const { message, cite } = policy.reviewsFixed;
    const why = `A review of ${name} would not count here: ${message} (${describeCitation(cite)}).`;
    throw refused("reviews-fixed", why, "Ask whoever keeps that policy to review it.");
  }

  const open = unacceptedFindings(policy, skill, now);
  const left = open.filter(({ rule }) => !accept?.includes(rule));
  if (left.length > 0) {
    const listed = left.slice(0, 5).map((finding) => `${finding.rule} at ${fileAndLine(finding)}`);
    throw refused(
      "finding-blocks",
      `${name} has blocking findings that were not accepted: ${listed.join(", ")}.`,
      advise`Read the flagged code. If it is harmless, use ${approveStep(policy, skill, before.unaccepted)}.`,
    );
  }

  const existing = policy.reviews.find(
    (rule) => isRecordedHere(policy, rule) && rule.review.digest === tree.digest,
  )?.review;
  const sameExpiry = expires === undefined || expires === existing?.expires;
  if (existing && before.allowed && !hasExpired(existing, now) && sameExpiry && open.length === 0) {
    return { review: existing, isNew: false, decision: before };
  }

  // Findings that an earlier review accepts are copied, so that this one stands alone.
  const accepted = report.findings
    .filter(({ severity }) => severity === "block")
    .map(({ rule, file, fingerprint }) => ({ rule, file, fingerprint }));
  const capabilities = report.capabilities.map(({ kind, value }) => ({ kind, value }));
  const overridden = (policy.revocations ?? [])
    .filter(({ revocation }) => revocation.digest === tree.digest)
    .map(({ revocation }) => idOf(revocation));
  const review: Review = {
    name,
    version,
    digest: tree.digest,
    ...(origin && isShareable(origin) && { source: origin.id }),
    reviewer: request.reviewer,
    reason,
    date: now.toISOString(),
    ...(expires !== undefined && { expires }),
    capabilities: distinct(capabilities, ({ kind, value }) => `${kind} ${value}`),
    ...(accepted.length > 0 && { accepted: distinct(accepted, acceptanceKey) }),
    ...(overridden.length > 0 && { supersedes: distinct(overridden, (id) => id) }),
  };
  const decision = decide(withReview(policy, review), skill, now);
  if (!decision.allowed) throw refusalOf(decision);
  return { review, isNew: true, decision };
}

/** Plans and saves one review. For many, call `planReview` on each and `saveReviews` once. */
export async function recordReview(
  policy: Policy,
  skill: Subject,
  request: ReviewRequest,
  { workspace, scope, ...options }: { workspace: Workspace; scope: Scope } & EditOptions,
): Promise<PlannedReview> {
  const reviewer = reviewerOf(request, workspace);
  const planned = planReview(policy, skill, { ...request, reviewer }, workspace.now());
  if (planned.isNew) await saveReviews(scope, [planned.review], { ...options, workspace });
  return planned;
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

/** Whom the request names, else the person at work. */
export function reviewerOf({ reviewer }: ReviewRequest, workspace: Workspace): string {
  return reviewer?.trim() || (personAt(workspace) ?? "unknown");
}

/** The reviews of a name in any layer, newest first, expired ones included. */
export function reviewsOf({ reviews }: Policy, name: string): Review[] {
  const folded = foldName(name);
  return reviews
    .filter(({ review, overruled }) => !overruled && foldName(review.name) === folded)
    .map(({ review }) => review)
    .sort((left, right) => compareDates(right.date, left.date));
}

function withReview(policy: Policy, review: Review): Policy {
  const layers = policy.layers.map((layer) => {
    if (layer.kind !== policy.scope) return layer;
    const file = join(dirname(layer.file), RECORDS_FOLDER);
    const added = { review, imported: false, cite: { layer: layer.kind, file, at: "a review" } };
    return { ...layer, reviews: [added, ...layer.reviews] };
  });
  return combineLayers(policy.scope, layers, policy.warnings);
}

function isRecordedHere({ scope }: Policy, { cite, imported }: ReviewRule): boolean {
  return cite.layer === scope && !imported;
}

/** A review is committed, so it names no place on the reviewer's machine. */
function isShareable({ id, location }: Origin): boolean {
  return ![id, location].some((text) => /^([/\\]|[a-z]:[/\\]|(git\+)?file:)/i.test(text));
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

function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  return [...byKey].sort(([left], [right]) => compareText(left, right)).map(([, item]) => item);
}

function digestMismatch({ name, tree }: Subject, digest: string): SkillberthError {
  return refused(
    "digest-mismatch",
    `${name} has the digest ${tree.digest}, not ${digest}.`,
    advise`These are not the bytes that were read. Read the source again with ${next("vet")}.`,
  );
}

function refused(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "refused", code, message, hint });
}
