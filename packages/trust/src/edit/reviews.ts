import { compareText, SkillberthError } from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";
import { foldName } from "../decision/bans.js";
import { REVIEWS, type Review, type StoredReviews } from "../policy/formats.js";
import { type EditOptions, editDocument, extract } from "./document.js";

/** Adds reviews to the scope's reviews.json, each in place of an earlier one of its digest. */
export async function saveReviews(
  scope: Scope,
  added: readonly Review[],
  options: EditOptions = {},
): Promise<void> {
  if (added.length === 0) return;
  const byDigest = new Map(added.map((review) => [review.digest, review]));
  await editDocument(scope, REVIEWS, noReviews(), options, (document) => {
    document.reviews = [
      ...document.reviews.filter(({ digest }) => !byDigest.has(digest)),
      ...byDigest.values(),
    ].sort(
      (left, right) =>
        compareText(left.name, right.name) ||
        compareText(left.date, right.date) ||
        compareText(left.digest, right.digest),
    );
  });
}

/** Removes the review of a digest, whole or shortened, or all those of a name, and returns them. */
export function revokeReviews(
  scope: Scope,
  nameOrDigest: string,
  options: EditOptions = {},
): Promise<Review[]> {
  const wanted = foldName(nameOrDigest);
  const hex = /^(?:sha256:)?([0-9a-f]{12,64})$/.exec(wanted)?.[1];
  return editDocument(scope, REVIEWS, noReviews(), options, ({ reviews }) => {
    const revoked = extract(
      reviews,
      ({ name, digest }) =>
        foldName(name) === wanted || (hex !== undefined && digest.startsWith(`sha256:${hex}`)),
    );
    if (revoked.length > 0) return revoked;
    throw new SkillberthError({
      kind: "usage",
      code: "review-not-found",
      message: `The ${scope.kind} has no review of ${nameOrDigest}.`,
      hint: "`skillberth trust list` shows each review and its layer; -g acts on the user's.",
    });
  });
}

function noReviews(): StoredReviews {
  return { formatVersion: 1, reviews: [] };
}
