// The four ways to a class. Each says why it applies or does not.

import { isAbsolute } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import type { Origin } from "@skillberth/workspace";
import type { Review } from "../policy/formats.js";
import type { Objection, Policy } from "../policy/model.js";
import { strongestKey } from "../policy/model.js";
import { type Approvals, approvalsOf } from "../reviews/approvals.js";
import { bookOf } from "../reviews/book.js";
import { describeApproval, describeDoubt, describeShortfall, namesOf } from "../reviews/wording.js";
import { dayOf } from "../stored/dates.js";
import { covers } from "./coverage.js";
import { type Claimant, type Decision, type Step, step } from "./model.js";
import { type Signature, signatureOf } from "./publisher.js";

export interface Claim {
  step: Step;
  /** Absent when it gives no class. */
  class?: "gold" | "trusted";
  review?: Review;
  signature?: Signature;
}

export interface ReviewClaim extends Claim {
  approvals: Approvals;
}

type Basis = NonNullable<Decision["basis"]>;

/** Whether its being an own skill says anything for this scope. */
export function isOwnHere({ scope }: Policy, { own }: Claimant): boolean {
  return own === "user" || (own === "project" && scope === "project");
}

export function byOwnership(policy: Policy, skill: Claimant, now: Date): Claim {
  const [{ reviewOwnSkills }, { own }] = [policy, skill];
  if (own === null) return none("own", "it was not written in an own library");
  if (!isOwnHere(policy, skill)) {
    return none("own", "it is this project's own, and a project's files never count for the user");
  }
  const written = `it was written in the ${own}'s own library`;
  if (reviewOwnSkills && !byReview(policy, skill, now).class) {
    const message = "the policy has own skills reviewed too";
    return overruled("own", written, { message, cite: reviewOwnSkills });
  }
  return { class: "gold", step: step("own", "grant", written) };
}

/** By the signature of the bundle that it came in, or by its publisher's among its files. */
export function byKey({ keys }: Policy, { signer, tree }: Claimant, now: Date): Claim {
  const sealed = bySigner(keys, signer);
  const signature = signatureOf(keys, tree, now);
  if (!signature) return sealed;
  const { class: conferred, message, cite } = signature;
  const isSealBetter = sealed.class && (sealed.class === "gold" || conferred !== "gold");
  if (isSealBetter) return { ...sealed, signature };
  const result = conferred ? "grant" : "none";
  return { class: conferred ?? undefined, signature, step: step("key", result, message, cite) };
}

function bySigner(keys: Policy["keys"], signer: string | null): Claim {
  if (signer === null) return none("key", "it is not signed");
  const listed = keys.filter(({ key }) => key === signer);
  const rule = strongestKey(listed);
  if (rule) {
    const message = `it is signed by the ${rule.class} key ${rule.name ? `"${rule.name}"` : signer}`;
    return { class: rule.class, step: step("key", "grant", message, rule.cite) };
  }
  return listed[0]?.overruled
    ? overruled("key", `its key ${signer} is listed`, listed[0].overruled)
    : none("key", `its signature is intact, but from an unknown signer, ${signer}`);
}

export function bySource({ sources }: Policy, { origin, tree }: Claimant): Claim {
  if (origin === null) return none("source", "no known source gave exactly these files");
  const listed = sources.filter((rule) => covers(rule, origin, tree));
  const rule = listed.find(({ overruled }) => !overruled) ?? listed[0];
  if (!rule) return unlisted(sources, origin, tree);
  if (rule.overruled) return overruled("source", `${origin.id} is listed`, rule.overruled);
  // Hosts serve the commits of forks under the parent's name.
  if (origin.kind === "git" && origin.reachable !== true) {
    const commit = origin.resolved?.slice(0, 12) ?? "";
    const message = `${origin.id} is trusted, but commit ${commit} is on none of its branches or tags`;
    return { step: step("source", "none", message, rule.cite) };
  }
  const message = `it comes from the trusted source ${isAbsolute(rule.id) ? rule.id : origin.id}`;
  return { class: "trusted", step: step("source", "grant", message, rule.cite) };
}

export function byReview(policy: Policy, skill: Claimant, now: Date): ReviewClaim {
  const { tree } = skill;
  const isOwn = isOwnHere(policy, skill);
  const approvals = approvalsOf(policy, tree.digest, now, { isOwn });
  const sound = approvals.reviews.filter(({ doubt }) => !doubt);
  // One who looked at the bytes for their own sake speaks for the rest.
  const lead = sound.find(({ review }) => !review.dependencyOf) ?? sound[0];
  if (lead && approvals.needed === 0) {
    const granted = step("review", "grant", describeApproval([lead, ...sound]), lead.cite);
    return { class: "trusted", review: lead.review, approvals, step: granted };
  }
  const { message, cite } = whyUnapproved(policy, tree.digest, approvals);
  const said = [message, describeShortfall(approvals)].filter(Boolean).join("; ");
  return { approvals, step: step("review", "none", said, cite) };
}

function whyUnapproved(
  policy: Policy,
  digest: string,
  { reviews, required }: Approvals,
): Pick<Step, "message" | "cite"> {
  const sound = reviews.filter(({ doubt }) => !doubt);
  const doubted = reviews.filter(({ doubt }) => doubt);
  const telling = doubted.find(({ doubt }) => doubt?.code !== "expired") ?? doubted[0];
  const cite = telling?.doubt?.cite ?? policy.quorums?.[0]?.cite ?? null;
  if (required === null && telling?.doubt?.code === "expired") {
    return { message: `the review of these bytes expired after ${telling.review.expires}`, cite };
  }
  if (required === null && telling?.doubt?.code === "overruled") {
    return { message: `these bytes have a review, but ${telling.doubt.message}`, cite };
  }
  if (reviews.length > 0) {
    const signed = sound.length > 0 ? [`only ${namesOf(sound)} approved these bytes`] : [];
    return { message: [...signed, ...new Set(doubted.map(describeDoubt))].join("; "), cite };
  }
  const [revoked] = bookOf(policy).of(digest).revocations;
  if (!revoked) return { message: "these bytes have no review", cite };
  const { date, reason } = revoked.revocation;
  const message = `the review of these bytes was revoked on ${dayOf(date)}${reason ? `: "${reason}"` : ""}`;
  return { message, cite: revoked.cite };
}

function unlisted(
  sources: Policy["sources"],
  origin: Origin,
  { linked, ...unlinked }: SkillTree,
): Claim {
  const left = linked && sources.find((rule) => covers(rule, origin, unlinked));
  if (!left) return none("source", `${origin.id} is not a trusted source`);
  const message = `it lies in the trusted ${left.id}, but has a link to a file outside it`;
  return { step: step("source", "none", message, left.cite) };
}

function none(check: Basis, message: string): Claim {
  return { step: step(check, "none", message) };
}

function overruled(check: Basis, fact: string, { message, cite }: Objection): Claim {
  return { step: step(check, "none", `${fact}, but ${message}`, cite) };
}
