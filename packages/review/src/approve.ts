import { expected, SkillberthError } from "@skillberth/schema";
import { putTree } from "@skillberth/standing";
import {
  checkReviewRequest,
  type Policy,
  planReview,
  type Review,
  type ReviewRequest,
  reviewerOf,
  saveReviews,
} from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import { type Comparer, type Comparison, createComparer } from "./compare.js";
import { type AssessOptions, assessSource } from "./pipeline/assess.js";

export interface Approval {
  name: string;
  /** `unchanged` bytes had their review already. */
  status: "approved" | "unchanged" | "declined" | "refused" | "failed";
  digest: string | null;
  review: Review | null;
  report: VetReport | null;
  /** Against the review before this one. */
  comparison: Comparison | null;
  error: SkillberthError | null;
}

export interface ApproveOptions extends AssessOptions {
  /** Asked before each new review is recorded. */
  confirm?(approval: Approval): Promise<boolean>;
}

/** Records a review of each skill of a source; with a digest, of the one that has it. */
export async function approveSource(
  text: string,
  request: ReviewRequest,
  options: ApproveOptions,
): Promise<Approval[]> {
  const { workspace, scope, dryRun, confirm } = options;
  const { digest: wanted } = checkReviewRequest(request, workspace.now());
  const signed = { ...request, reviewer: reviewerOf(request, workspace) };
  let opened!: { policy: Policy; compare: Comparer; total: number };
  const onOpen: AssessOptions["onOpen"] = (source) => {
    const compare = createComparer({ ...options, policy: source.policy, against: "approved" });
    opened = { ...source, compare };
    options.onOpen?.(source);
  };

  const approvals: Approval[] = [];
  for await (const skill of assessSource(text, { ...options, onOpen })) {
    const blank = { name: skill.name, digest: null, review: null, report: null, comparison: null };
    if (skill.error) {
      approvals.push({ ...blank, status: "failed", error: skill.error });
      continue;
    }
    const { subject, report } = skill;
    if (wanted !== undefined && wanted !== report.digest && opened.total > 1) continue;

    const comparison = await opened.compare(subject);
    const seen = { ...blank, digest: report.digest, report, comparison, error: null };
    let approval: Approval;
    try {
      const { review, isNew } = planReview(opened.policy, subject, signed, workspace.now());
      approval = { ...seen, status: isNew ? "approved" : "unchanged", review };
    } catch (error) {
      approval = { ...seen, status: "refused", error: expected(error) };
    }
    if (approval.status === "approved" && confirm && !(await confirm(approval))) {
      approval = { ...seen, status: "declined" };
    }
    // Kept so that the next version can be reviewed as a diff.
    if (approval.review && !dryRun) putTree(workspace, subject.tree);
    approvals.push(approval);
  }
  if (wanted !== undefined && approvals.length === 0) throw noSuchDigest(wanted);

  const added = approvals.flatMap(({ status, review }) => (status === "approved" && review) || []);
  await saveReviews(scope, added, { dryRun });
  return approvals;
}

function noSuchDigest(digest: string): SkillberthError {
  return new SkillberthError({
    kind: "refused",
    code: "digest-mismatch",
    message: `No skill in the source has the digest ${digest}.`,
    hint: "These are not the bytes that were read. Run `skillberth vet` on the source again.",
  });
}
