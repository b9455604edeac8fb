// The four ways to a class. Each says why it applies or does not.

import { isAbsolute } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import type { Origin } from "@skillberth/workspace";
import type { Review } from "../policy/formats.js";
import type { Objection, Policy } from "../policy/model.js";
import { dayOf, hasPassed } from "../stored/dates.js";
import { byDigest } from "../stored/records.js";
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

type Basis = NonNullable<Decision["basis"]>;
type Reviews = Policy["reviews"];

const indexes = new WeakMap<Reviews, { count: number; groups: Map<string, Reviews> }>();

export function byOwnership({ scope }: Policy, { own }: Claimant): Claim {
  if (own === null) return none("own", "it was not written in an own library");
  if (own === "project" && scope === "user") {
    return none("own", "it is this project's own, and a project's files never permit -g");
  }
  return {
    class: "gold",
    step: step("own", "grant", `it was written in the ${own}'s own library`),
  };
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
  const valid = listed.filter(({ overruled }) => !overruled);
  const rule = valid.find((key) => key.class === "gold") ?? valid[0];
  if (rule) {
    const message = `it is signed by the ${rule.class} key ${rule.name ? `"${rule.name}"` : signer}`;
    return { class: rule.class, step: step("key", "grant", message, rule.cite) };
  }
  return listed[0]?.overruled
    ? overruled("key", `its key ${signer} is listed`, listed[0].overruled)
    : none("key", `its signature is intact, but from an unknown signer, ${signer}`);
}

export function bySource({ sources }: Policy, { origin, tree }: Claimant): Claim {
  if (origin === null) return none("source", "its source is not known");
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

export function byReview({ reviews, revocations }: Policy, { tree }: Claimant, now: Date): Claim {
  const recorded = reviewsOfDigest(reviews, tree.digest);
  const current = recorded.filter(({ review }) => !hasExpired(review, now));
  const rule = current.find((one) => !one.overruled && !one.cannotAdmit);
  if (rule) {
    const { review, cite } = rule;
    const until = review.expires ? `, until ${review.expires}` : "";
    const message = `${review.reviewer} approved these bytes on ${dayOf(review.date)}${until}: "${review.reason}"`;
    return { class: "trusted", review, step: step("review", "grant", message, cite) };
  }
  const objection = current[0]?.overruled ?? current[0]?.cannotAdmit;
  if (objection) return overruled("review", "these bytes have a review", objection);
  const [lapsed] = recorded;
  if (lapsed) {
    const message = `the review of these bytes expired after ${lapsed.review.expires}`;
    return { step: step("review", "none", message, lapsed.cite) };
  }
  const revoked = revocations?.find(({ revocation }) => revocation.digest === tree.digest);
  if (!revoked) return none("review", "these bytes have no review");
  const { date, reason } = revoked.revocation;
  const message = `the review of these bytes was revoked on ${dayOf(date)}${reason ? `: "${reason}"` : ""}`;
  return { step: step("review", "none", message, revoked.cite) };
}

/** A listing decides on every skill under one policy, so its reviews are indexed once. */
function reviewsOfDigest(reviews: Reviews, digest: string): Reviews {
  let index = indexes.get(reviews);
  if (index?.count !== reviews.length) {
    index = { count: reviews.length, groups: byDigest(reviews, ({ review }) => review) };
    indexes.set(reviews, index);
  }
  return index.groups.get(digest) ?? [];
}

export function hasExpired({ expires }: Review, now: Date): boolean {
  return expires !== undefined && hasPassed(expires, now);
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
