// Who is reviewing, and with which key. Every way of approving goes through here.
import { advise, blank, next, refused } from "@skillberth/schema";
import { personAt, type Workspace } from "@skillberth/workspace";
import type { Review } from "../policy/formats.js";
import { describeCitation, type Policy } from "../policy/model.js";
import type { Signer } from "../signing/signer.js";
import type { Session } from "../signing/ssh-keygen.js";
import { approverWith } from "./approvals.js";
import type { ReviewRequest } from "./request.js";
import { doubtAboutKey } from "./signature.js";

export interface Reviewer {
  /** What `planReview` needs to know of them. */
  identity: { reviewer: string; fingerprint?: string };
  /** Makes planned reviews ready to be saved. Without a key it changes nothing. */
  sign(reviews: readonly Review[]): Promise<Review[]>;
}

/**
 * Takes the request's key; without one, and where the policy names approvers, git's. Throws a
 * refusal if its reviews would not count. @internal
 */
export async function openReviewer(
  policy: Policy,
  request: Pick<ReviewRequest, "reviewer" | "key">,
  session: Session,
): Promise<Reviewer> {
  const signer = await signerFor(policy, request, session);
  const fingerprint = signer?.fingerprint;
  assertMayReview(policy, fingerprint);
  const reviewer = request.reviewer?.trim() || approverWith(policy, fingerprint);
  return {
    identity: { reviewer: reviewer ?? reviewerOf({}, session.workspace), fingerprint },
    sign: signer?.sign ?? (async (reviews) => [...reviews]),
  };
}

/** Whom the request names, else the person at work. */
export function reviewerOf({ reviewer }: Partial<ReviewRequest>, workspace: Workspace): string {
  return reviewer?.trim() || (personAt(workspace) ?? "unknown");
}

export function assertMayReview(policy: Policy, fingerprint: string | undefined): void {
  const doubt = doubtAboutKey(fingerprint, policy);
  if (!doubt) return;
  const named = next("repeat", { key: blank("file") });
  throw refused(
    fingerprint ? "not-an-approver" : "key-required",
    `Your review would not count, as ${doubt.message} (${describeCitation(doubt.cite)}).`,
    advise`If you are an approver, name your key with ${named}, or set git's user.signingkey to it. If not, ask one: ${next("trust-list")} shows who they are.`,
  );
}

async function signerFor(
  { quorums = [] }: Policy,
  { key }: Pick<ReviewRequest, "key">,
  session: Session,
): Promise<Signer | null> {
  if (key === undefined && quorums.length === 0) return null;
  const { gitSigner, signerIn } = await import("../signing/signer.js");
  return key === undefined ? gitSigner(session) : signerIn(key, session);
}
