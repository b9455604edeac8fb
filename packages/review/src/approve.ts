import type { SkillTree } from "@skillberth/bundle";
import { advise, expected, next, refused, type SkillberthError } from "@skillberth/schema";
import { putTree } from "@skillberth/standing";
import {
  type Approvals,
  checkReviewRequest,
  openReviewer,
  type Policy,
  planReview,
  type Review,
  type Reviewer,
  type ReviewRequest,
  type Subject,
  saveReviews,
} from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import { type Comparison, createComparer } from "./compare.js";
import { type AssessOptions, assessSource } from "./pipeline/assess.js";
import type { AssessedPlugin } from "./pipeline/plugins.js";
import { dropSettledRequests } from "./queue/requests.js";

export interface Approval {
  name: string;
  /** `unchanged` bytes had their review already. */
  status: "approved" | "unchanged" | "declined" | "refused" | "failed";
  digest: string | null;
  review: Review | null;
  /** How the bytes stand with this review. Where more approvers must sign, `needed` says so. */
  approvals: Approvals | null;
  report: VetReport | null;
  /** Against the review before this one. */
  comparison: Comparison | null;
  error: SkillberthError | null;
  /** Set when this is of a plugin's own files. */
  plugin?: AssessedPlugin;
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
  const { digest: wanted } = checkReviewRequest(request, options.workspace.now());
  let opened!: { approver: Approver; total: number };
  const onOpen: AssessOptions["onOpen"] = (source) => {
    opened = { approver: approverFor(source.policy, request, options), total: source.total };
    options.onOpen?.(source);
  };

  const approvals: Approval[] = [];
  const unambiguous = wanted === undefined;
  for await (const skill of assessSource(text, { ...options, unambiguous, onOpen })) {
    const plugin = skill.plugin && { plugin: skill.plugin };
    if (skill.error) {
      const unread = {
        digest: null,
        review: null,
        approvals: null,
        report: null,
        comparison: null,
      };
      approvals.push({
        name: skill.name,
        ...unread,
        status: "failed",
        error: skill.error,
        ...plugin,
      });
    } else if (wanted === undefined || wanted === skill.report.digest || opened.total === 1) {
      approvals.push({ ...(await opened.approver.consider(skill.subject)), ...plugin });
    }
  }
  if (wanted !== undefined && approvals.length === 0) throw noSuchDigest(wanted);
  await opened.approver.record(approvals);
  return approvals;
}

/** The same for one skill that has been read and vetted under this policy. @internal */
export async function approveSkill(
  { policy, subject, shareable }: { policy: Policy; subject: Subject; shareable?: SkillTree },
  request: ReviewRequest,
  options: ApproveOptions,
): Promise<Approval> {
  checkReviewRequest(request, options.workspace.now());
  const approver = approverFor(policy, request, options);
  const approval = await approver.consider(subject, shareable);
  await approver.record([approval]);
  return approval;
}

interface Approver {
  /** `shareable` is what may be copied of the bytes, if that is not all of them. */
  consider(subject: Subject, shareable?: SkillTree): Promise<Approval>;
  /** Signs and writes the new reviews among these, all or none. */
  record(approvals: readonly Approval[]): Promise<void>;
}

export function approverFor(
  policy: Policy,
  request: ReviewRequest,
  options: ApproveOptions,
): Approver {
  const { workspace, scope, dryRun, confirm } = options;
  let opening: Promise<Reviewer> | undefined;
  const reviewer = (): Promise<Reviewer> => (opening ??= openReviewer(policy, request, options));
  const compare = createComparer({ workspace, scope, policy, against: "approved" });

  return {
    async consider(subject, shareable = subject.tree) {
      const { name, report } = subject;
      const { identity } = await reviewer();
      const comparison = await compare(subject);
      const unreviewed = { review: null, approvals: null, error: null };
      const seen = { name, digest: report.digest, report, comparison, ...unreviewed };
      let approval: Approval;
      try {
        const planned = planReview(policy, subject, { ...request, ...identity }, workspace.now());
        const { review, isNew, decision } = planned;
        const status = isNew ? "approved" : "unchanged";
        approval = { ...seen, status, review, approvals: decision.approvals };
      } catch (error) {
        return { ...seen, status: "refused", error: expected(error) };
      }
      const isDeclined = approval.status === "approved" && confirm && !(await confirm(approval));
      if (isDeclined) return { ...seen, status: "declined" };
      // Kept so that the next version can be reviewed as a diff.
      if (!dryRun && shareable.digest === report.digest) putTree(workspace, subject.tree);
      return approval;
    },
    async record(approvals) {
      const added = approvals.filter(({ status }) => status === "approved");
      if (!dryRun && added.length > 0) {
        const reviews = await (await reviewer()).sign(added.flatMap(({ review }) => review ?? []));
        await saveReviews(scope, reviews, { workspace });
        for (const [index, approval] of added.entries()) approval.review = reviews[index] as Review;
      }
      // Also with nothing new: a kill may have come between an earlier review and this step.
      await dropSettledRequests(options);
    },
  };
}

function noSuchDigest(digest: string): SkillberthError {
  return refused(
    "digest-mismatch",
    `Nothing in the source has the digest ${digest}.`,
    advise`These are not the bytes that were read. Read the source again with ${next("vet")}.`,
  );
}
