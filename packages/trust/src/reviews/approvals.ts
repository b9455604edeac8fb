// Counts the reviews of some bytes against what the policy asks for.
import { peopleAmong } from "../policy/approvers.js";
import type { Review } from "../policy/formats.js";
import type { Citation, Doubt, Objection, Policy, WeighedReview } from "../policy/model.js";
import { compareDates, hasPassed } from "../stored/dates.js";
import { bookOf, digestsIn, isNamed } from "./book.js";
import { banOn } from "./signature.js";

export interface CountedReview {
  review: Review;
  /** The policy's name for the key that signed it; else the name that the review gives. */
  by: string;
  cite: Citation;
  /** Why it does not count. Null when it does. */
  doubt: (Objection & { code: Doubt }) | null;
}

export interface Approvals {
  /** How many different approvers must sign. Null where the policy names none: any review will do. */
  required: number | null;
  /** How many more it takes. At 0 the bytes are approved. */
  needed: number;
  /** The approvers whose signature would help. */
  awaiting: string[];
  /** Every review of the bytes that was neither revoked nor replaced. */
  reviews: CountedReview[];
}

/** An own skill can be approved under `rewrite-only` too, since it is the rewrite. */
export function approvalsOf(
  policy: Policy,
  digest: string,
  now: Date,
  { isOwn = false } = {},
): Approvals {
  const { reviews } = bookOf(policy).of(digest);
  return count(
    policy,
    reviews.map((rule) => counted(policy, rule, now, isOwn ? null : rule.cannotAdmit)),
  );
}

/** The reviews of a name whose bytes were approved, newest first, expired ones included. */
export function reviewsOf(policy: Policy, name: string): Review[] {
  const book = bookOf(policy);
  const approved = book.digests(name).flatMap((digest) => {
    const sound = book.of(digest).reviews.filter(({ overruled }) => !overruled);
    const timeless = sound.map((rule) => counted(policy, rule, null));
    return count(policy, timeless).needed === 0 ? sound.map(({ review }) => review) : [];
  });
  return approved
    .filter((review) => isNamed(review, name))
    .sort((left, right) => compareDates(right.date, left.date));
}

/**
 * A review that counts, for each set of bytes that the scope itself has reviewed and that will be
 * short of approvals at `then`. Signatures are checked only for those bytes. @internal
 */
export function unfinishedReviews(policy: Policy, now: Date, then: Date): Review[] {
  const book = bookOf(policy);
  const willFallShort = (digest: string): boolean => {
    const hoped = book
      .atBest(digest)
      .reviews.map((it) => counted(policy, it, then, it.cannotAdmit));
    return count(policy, hoped).needed > 0;
  };
  const ownSets = policy.layers
    .filter(({ kind }) => kind === policy.scope)
    .flatMap(({ sets }) => sets.filter(({ imported }) => !imported));
  return digestsIn([{ sets: ownSets }])
    .filter(willFallShort)
    .flatMap((digest) => {
      const sound = approvalsOf(policy, digest, now).reviews.filter(({ doubt }) => !doubt);
      return (sound.find(({ review }) => review.source) ?? sound[0])?.review ?? [];
    });
}

/** One that a setting overrules, such as a project's for `-g`, never counted here. @internal */
export function hasLapsedReview({ reviews }: Approvals): boolean {
  return reviews.some(({ doubt }) => doubt && doubt.code !== "overruled");
}

export function hasExpired({ expires }: Review, now: Date): boolean {
  return expires !== undefined && hasPassed(expires, now);
}

/** What the highest layer that lists a key calls its holder. */
export function approverWith({ approvers = [] }: Policy, key: string | undefined): string | null {
  const listed = approvers.filter(
    ({ fingerprint, overruled }) => fingerprint === key && !overruled,
  );
  return (listed.find(({ cite }) => cite.layer === "organisation") ?? listed[0])?.name ?? null;
}

export function counted(
  policy: Policy,
  { review, cite, overruled }: WeighedReview,
  now: Date | null,
  cannotAdmit: Objection | null = null,
): CountedReview {
  const message = `it expired after ${review.expires}`;
  const expiry =
    now && hasExpired(review, now) ? { code: "expired" as const, message, cite } : null;
  const objection = overruled ?? expiry ?? cannotAdmit;
  const approver = objection?.code === "altered" ? null : approverWith(policy, review.key);
  const doubt = objection && { code: "overruled" as const, ...objection };
  return { review, by: approver ?? review.reviewer, cite, doubt };
}

export function count({ quorums = [], bans }: Policy, reviews: CountedReview[]): Approvals {
  const sound = reviews.filter(({ doubt }) => !doubt);
  if (quorums.length === 0) {
    return { required: null, needed: sound.length > 0 ? 0 : 1, awaiting: [], reviews };
  }
  const keys = new Set(sound.map(({ review }) => review.key));
  const shortfalls = quorums.map(({ approvers, required }) => {
    const people = [...peopleAmong(approvers)];
    const signed = new Set(
      people.flatMap(([one, name]) => (keys.has(one.fingerprint) ? name : [])),
    );
    const others = people.filter(
      ([one, name]) => !signed.has(name) && !banOn(one.fingerprint, bans),
    );
    const needed = Math.max(0, required - signed.size);
    return { needed, awaiting: needed > 0 ? others.map(([, name]) => name) : [] };
  });
  return {
    required: Math.max(...quorums.map(({ required }) => required)),
    needed: Math.max(...shortfalls.map(({ needed }) => needed)),
    awaiting: [...new Set(shortfalls.flatMap(({ awaiting }) => awaiting))],
    reviews,
  };
}
