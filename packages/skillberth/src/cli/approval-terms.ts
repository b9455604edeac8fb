import type { Waiting } from "@skillberth/review";
import { checkReviewRequest, type ReviewRequest } from "@skillberth/trust";
import type { Context } from "./command.js";
import { askText, askYesOrNo } from "./prompts.js";
import { plural } from "./terminal.js";

export type Terms = Pick<ReviewRequest, "reason" | "accept" | "expires">;

/**
 * Asks what a review needs, of someone who has been shown the report. `offered` holds the answers
 * to start from. Null if they think better of it.
 */
export async function askApprovalTerms(
  { workspace }: Context,
  group: readonly Waiting[],
  offered: Partial<Terms> = {},
): Promise<Terms | null> {
  const accept = [...new Set(group.flatMap((item) => item.accept))];
  const mustExpire = group.some(({ approvals }) =>
    approvals.reviews.some((it) => it.review.expires),
  );
  const rules = `${plural(accept.length, "rule")}: ${accept.join(", ")}`;
  if (
    accept.length > 0 &&
    !(await askYesOrNo(`Accept the blocking findings above, of ${rules}?`))
  ) {
    return null;
  }
  const reason = await askText("What did you check? (nothing goes back)", {
    initial: offered.reason,
  });
  if (!reason) return null;
  if (!mustExpire || offered.expires) return { reason, accept, expires: offered.expires };

  const check = (expires: string): unknown =>
    checkReviewRequest({ reason, expires }, workspace.now());
  return { reason, accept, expires: await askText("Until when?", { initial: "90d", check }) };
}
