// Which findings the reviews of a skill have accepted. An acceptance is tied to the skill's name and
// the flagged code, so it outlives edits elsewhere.
import type { Finding, Verdict, VetReport } from "@skillberth/vet";
import type { Decision } from "../decision/model.js";
import type { AcceptedFinding } from "../policy/formats.js";
import type { Policy } from "../policy/model.js";
import { compareDates } from "../stored/dates.js";
import { type CountedReview, count, counted } from "./approvals.js";
import { bookOf, isNamed } from "./book.js";
import { describeDoubt, describeShortfall } from "./wording.js";

export interface Acceptance {
  by: string;
  reason: string;
  date: string;
  expires: string | null;
  /** Of the bytes whose review holds it. */
  digest: string;
}

export interface WeighedFinding extends Finding {
  /** Each person's latest word. Absent unless the finding is accepted. */
  accepted?: Acceptance[];
  /** Why it is not accepted, although a review names it. */
  notAccepted?: string;
}

export interface WeighedReport extends VetReport {
  findings: WeighedFinding[];
  /** The verdict on the findings that are not accepted. */
  openVerdict: Verdict;
  /** What the latest reviews accept, and was not found. */
  unusedAcceptances: (AcceptedFinding & Acceptance)[];
}

type Acceptable = Pick<Finding, "rule" | "fingerprint"> & Partial<Pick<Finding, "severity">>;
type Named = Pick<Decision, "name" | "digest">;

/**
 * For each finding, the reviews of this skill, in any version, that accept it. There are none for
 * a finding that too few approvers have accepted.
 */
export function acceptancesOf(
  policy: Policy,
  skill: Named,
  now: Date,
): (finding: Acceptable) => CountedReview[] {
  const current = everyReviewOf(policy, skill, now).filter(({ doubt }) => !doubt);
  return (finding) => {
    const accepting = naming(finding, current);
    return count(policy, accepting).needed === 0 ? accepting : [];
  };
}

/** A report with who accepted what. A ban beats every acceptance. */
export function weighReport(
  policy: Policy,
  decision: Named & Pick<Decision, "class">,
  report: VetReport,
  now: Date,
): WeighedReport {
  const reviews = decision.class === "blacklisted" ? [] : everyReviewOf(policy, decision, now);
  const findings = report.findings.map((one) => weigh(policy, one, naming(one, reviews)));
  const open = findings.filter(({ accepted }) => !accepted).map(({ severity }) => severity);
  const openVerdict = (["block", "review"] as const).find((it) => open.includes(it)) ?? "pass";

  const claimed = latestOf(reviews, decision.digest).flatMap((one) =>
    (one.review.accepted ?? []).map((entry) => ({ ...entry, ...acceptanceIn(one) })),
  );
  const weighed: WeighedReport = { ...report, findings, openVerdict, unusedAcceptances: claimed };
  return withMatches(weighed, findings);
}

/** Takes the acceptances that these findings match off the unused, as for a skill's export. */
export function withMatches(report: WeighedReport, findings: readonly Finding[]): WeighedReport {
  const unusedAcceptances = report.unusedAcceptances.filter(
    (entry) => !findings.some((finding) => accepts(entry, finding)),
  );
  return { ...report, unusedAcceptances };
}

/** The same line blocks once the warning above it is gone, and nobody has accepted that. */
export function accepts(entry: AcceptedFinding, finding: Acceptable): boolean {
  const { rule, fingerprint, severity = "block" } = finding;
  const isSame = entry.rule === rule && entry.fingerprint === fingerprint;
  return isSame && (entry.severity === undefined || severity !== "block");
}

/** Newest first, whether they count or not. */
function everyReviewOf(policy: Policy, { name, digest }: Named, now: Date): CountedReview[] {
  const book = bookOf(policy);
  return [...new Set([digest, ...book.digests(name)])]
    .flatMap((one) => book.of(one).reviews)
    .filter(({ review }) => review.digest === digest || isNamed(review, name))
    .map((rule) => counted(policy, rule, now))
    .sort((left, right) => compareDates(right.review.date, left.review.date));
}

function naming(finding: Acceptable, reviews: readonly CountedReview[]): CountedReview[] {
  return reviews.filter(({ review }) => review.accepted?.some((one) => accepts(one, finding)));
}

function weigh(policy: Policy, finding: Finding, reviews: CountedReview[]): WeighedFinding {
  if (reviews.length === 0) return finding;
  const approvals = count(policy, reviews);
  if (approvals.needed > 0) {
    const causes = [...reviews.map(describeDoubt), describeShortfall(approvals)].filter(Boolean);
    return { ...finding, notAccepted: [...new Set(causes)].join("; ") };
  }
  const sound = reviews.filter(({ doubt }) => !doubt);
  const latest = sound.filter((one) => one === sound.find(({ by }) => by === one.by));
  return { ...finding, accepted: latest.map(acceptanceIn) };
}

/** Those of these bytes, or else of the bytes last reviewed: a later review retires a complaint. */
function latestOf(reviews: readonly CountedReview[], digest: string): CountedReview[] {
  const sound = reviews.filter(({ doubt }) => !doubt);
  const latest = sound.find(({ review }) => review.digest === digest) ?? sound[0];
  return sound.filter(({ review }) => review.digest === latest?.review.digest);
}

function acceptanceIn({ by, review }: CountedReview): Acceptance {
  const { reason, date, expires = null, digest } = review;
  return { by, reason, date, expires, digest };
}
