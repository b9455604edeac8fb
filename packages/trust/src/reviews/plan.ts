import { dirname, join } from "node:path";
import { advise, compareText, next, refused, type SkillberthError } from "@skillberth/schema";
import type { Finding } from "@skillberth/vet";
import type { Origin, Scope, Workspace } from "@skillberth/workspace";
import { decide, refusalOf } from "../decision/decide.js";
import { approveStep } from "../decision/hints.js";
import type { Decision, Subject } from "../decision/model.js";
import { fileAndLine, unacceptedFindings } from "../decision/restrictions.js";
import type { EditOptions } from "../edit/document.js";
import { saveReviews } from "../edit/reviews.js";
import { combineLayers } from "../policy/combine.js";
import type { AcceptedFinding, Review } from "../policy/formats.js";
import { describeCitation, type Policy } from "../policy/model.js";
import { RECORDS_FOLDER } from "../stored/folder.js";
import { idOf, isBySamePerson } from "../stored/records.js";
import { acceptancesOf, accepts } from "./acceptances.js";
import { hasExpired } from "./approvals.js";
import { bookOf } from "./book.js";
import { checkReviewRequest, type ReviewRequest } from "./request.js";
import { assertMayReview, openReviewer, type Reviewer } from "./reviewer.js";

export interface PlannedReview {
  /** One that names a key has yet to be signed. */
  review: Review;
  /** False when the scope already has a review by the same person that says as much. */
  isNew: boolean;
  /** The decision once the review is recorded. It permits, unless more approvers must sign. */
  decision: Decision;
}

type Request = ReviewRequest & Reviewer["identity"] & Pick<Review, "dependencyOf">;

/** Works out a review without writing it. Throws a refusal if no review could permit the skill. */
export function planReview(
  policy: Policy,
  skill: Subject,
  request: Request,
  now: Date,
): PlannedReview {
  const { reason, digest, expires, accept } = checkReviewRequest(request, now);
  const { name, tree } = skill;
  const before = decide(policy, skill, now);
  if (!before.allowed && !before.approvable) throw refusalOf(before);
  if (digest !== undefined && digest !== tree.digest) throw digestMismatch(skill, digest);
  if (policy.reviewsFixed) {
    const { message, cite } = policy.reviewsFixed;
    const why = `A review of ${name} would not count here: ${message} (${describeCitation(cite)}).`;
    throw refused("reviews-fixed", why, "Ask whoever keeps that policy to review it.");
  }

  assertMayReview(policy, request.fingerprint);

  const author = { digest: tree.digest, reviewer: request.reviewer, key: request.fingerprint };
  const existing = earlierOf(policy, author).find(({ overruled }) => !overruled)?.review;
  const isCurrent = existing !== undefined && !hasExpired(existing, now);
  // What too few approvers have accepted is open, but nobody has to accept it twice.
  const isMine = (finding: Finding): boolean =>
    isCurrent && (existing.accepted ?? []).some((one) => accepts(one, finding));
  const open = unacceptedFindings(policy, skill, now).filter((one) => !isMine(one));
  const left = open.filter(({ rule }) => !accept?.includes(rule));
  if (left.length > 0) {
    const listed = left.slice(0, 5).map((finding) => `${finding.rule} at ${fileAndLine(finding)}`);
    throw refused(
      "finding-blocks",
      `${name} has blocking findings that were not accepted: ${listed.join(", ")}.`,
      advise`Read the flagged code. If it is harmless, use ${approveStep(policy, skill, before.unaccepted)}.`,
    );
  }

  // Findings that an earlier review accepts are copied, so that this one stands alone.
  const accepting = acceptancesOf(policy, before, now);
  const accepted = skill.report.findings
    .filter(({ severity }) => severity !== "note")
    .filter((one) => accept?.includes(one.rule) || isMine(one) || accepting(one).length > 0);
  const review = draft(policy, skill, { ...request, reason, expires }, accepted, now);
  if (isCurrent && open.length === 0 && saysAsMuch(existing, review)) {
    return { review: existing, isNew: false, decision: before };
  }
  const decision = decide(withReview(policy, review), skill, now);
  if (!decision.allowed && !decision.approvable) throw refusalOf(decision);
  return { review, isNew: true, decision };
}

/** Plans, signs and saves one review. */
export async function recordReview(
  policy: Policy,
  skill: Subject,
  request: ReviewRequest,
  { workspace, scope, ...options }: { workspace: Workspace; scope: Scope } & EditOptions,
): Promise<PlannedReview> {
  const { identity, sign } = await openReviewer(policy, request, { workspace });
  const planned = planReview(policy, skill, { ...request, ...identity }, workspace.now());
  if (!planned.isNew || options.dryRun) return planned;
  const [review] = (await sign([planned.review])) as [Review];
  await saveReviews(scope, [review], { workspace });
  return { ...planned, review };
}

function draft(
  policy: Policy,
  skill: Subject,
  request: Request,
  findings: readonly Finding[],
  now: Date,
): Review {
  const { name, version, tree, origin, report } = skill;
  const { reviewer, reason, expires, dependencyOf, fingerprint: key } = request;
  const accepted = findings.map(({ rule, file, fingerprint, severity }) => {
    return { rule, file, fingerprint, ...(severity === "review" && { severity }) };
  });
  const capabilities = report.capabilities.map(({ kind, value }) => ({ kind, value }));
  const { revocations } = bookOf(policy).of(tree.digest);
  const superseded = [
    ...revocations.map(({ revocation }) => revocation),
    ...earlierOf(policy, { digest: tree.digest, reviewer, key }).map(({ review }) => review),
  ].map(idOf);
  return {
    name,
    version,
    digest: tree.digest,
    ...(origin && isShareable(origin) && { source: origin.id }),
    reviewer,
    reason,
    date: now.toISOString(),
    ...(expires !== undefined && { expires }),
    ...(dependencyOf !== undefined && { dependencyOf }),
    capabilities: distinct(capabilities, ({ kind, value }) => `${kind} ${value}`),
    ...(accepted.length > 0 && { accepted: distinct(accepted, acceptanceKey) }),
    ...(superseded.length > 0 && { supersedes: distinct(superseded, (id) => id) }),
    ...(key !== undefined && { key }),
  };
}

/** The same person's reviews of these bytes, where `approve` writes. */
function earlierOf(
  policy: Policy,
  review: Pick<Review, "digest" | "reviewer" | "key">,
): Policy["reviews"] {
  return bookOf(policy)
    .of(review.digest)
    .reviews.filter(({ cite, imported }) => cite.layer === policy.scope && !imported)
    .filter((earlier) => isBySamePerson(review, earlier.review));
}

function saysAsMuch(existing: Review, { key, expires, dependencyOf, accepted }: Review): boolean {
  const isAsDeliberate = existing.dependencyOf === undefined || dependencyOf !== undefined;
  const lastsAsLong = expires === undefined || expires === existing.expires;
  const [had, has] = [existing.accepted, accepted].map((all = []) =>
    all.map(acceptanceKey).sort().join(),
  );
  return existing.key === key && lastsAsLong && isAsDeliberate && had === has;
}

function acceptanceKey({ rule, fingerprint, severity }: AcceptedFinding): string {
  return `${rule} ${fingerprint} ${severity ?? "block"}`;
}

function withReview({ scope, layers, warnings }: Policy, review: Review): Policy {
  const own = layers.find(({ kind }) => kind === scope);
  const file = join(dirname(own?.file ?? ""), RECORDS_FOLDER);
  const cite = { layer: scope, file, at: "a review" };
  return combineLayers(scope, layers, warnings, { review, imported: false, cite });
}

/** A review is committed, so it names no place on the reviewer's machine. */
function isShareable({ id, location }: Origin): boolean {
  return ![id, location].some((text) => /^([/\\]|[a-z]:[/\\]|(git\+)?file:)/i.test(text));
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
