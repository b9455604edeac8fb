// What an auditor is told of a skill or plugin, besides what is wrong with it.
import { advise, next } from "@skillberth/schema";
import type { Account, Assessed, Standing } from "@skillberth/standing";
import {
  type CountedReview,
  type Review,
  type Signature,
  type WeighedReport,
  weighReport,
} from "@skillberth/trust";
import type { Verdict } from "@skillberth/vet";
import { type AuditIssue, notice } from "./checks.js";

export interface Vetted {
  /** Null for what was not vetted: it is not there, cannot be read, or is own and no agent reads it. */
  verdict: Verdict | null;
  report: WeighedReport | null;
  /** The rule that decided on its trust, in a sentence. */
  reason: string | null;
  /** The review that its trust rests on. */
  review: Review | null;
  /** Every review of the bytes found, with why any does not count. */
  reviews: CountedReview[];
  /** Its publisher's, if it was vetted and carries one. */
  signature: Signature | null;
}

type Place = Pick<Standing, "path" | "scope" | "within">;

export const NOT_VETTED: Vetted = {
  verdict: null,
  report: null,
  reason: null,
  review: null,
  reviews: [],
  signature: null,
};

export async function vettedAs(
  account: Account,
  { scope, within }: Place,
  { report, decision }: Assessed,
): Promise<Vetted> {
  const { reason, review, approvals, signature, basis } = decision;
  const weighed = weighReport(
    await account.policyOf(scope),
    decision,
    report,
    account.workspace.now(),
  );
  // The acceptance may be for the skill around it, or for a file that an export leaves out.
  const isPart = within !== null || basis === "own";
  const shown = isPart ? { ...weighed, unusedAcceptances: [] } : weighed;
  return {
    verdict: report.verdict,
    report: shown,
    reason,
    review,
    reviews: approvals.reviews,
    signature,
  };
}

export function checkAcceptances({ path, scope }: Place, { report }: Vetted): AuditIssue[] {
  const hint = advise`Read it with ${next("vet", { subject: path, scope })}. A review of the present bytes retires the acceptance.`;
  return (report?.unusedAcceptances ?? []).map(({ rule, file, by }) =>
    notice(
      "acceptance-unused",
      `The acceptance of ${rule} in ${file}, by ${by}, matches nothing.`,
      hint,
    ),
  );
}
