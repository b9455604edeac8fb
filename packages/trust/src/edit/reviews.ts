import { join } from "node:path";
import {
  advise,
  compareText,
  formatDocument,
  next,
  parseDocument,
  usage,
} from "@skillberth/schema";
import { readIfPresent, type Scope, type Workspace } from "@skillberth/workspace";
import { foldName } from "../decision/bans.js";
import {
  REVIEW_RECORD,
  REVIEWS,
  type Review,
  type Revocation,
  type StoredReviews,
} from "../policy/formats.js";
import { compareDates, lastWholeDayOf } from "../stored/dates.js";
import { RECORDS_FOLDER } from "../stored/folder.js";
import { parseReviewList } from "../stored/list.js";
import { fileFor, idOf, isBySamePerson } from "../stored/records.js";
import { ReviewSet } from "../stored/reviews.js";
import { type EditOptions, editPolicy, type FileToWrite, policyFile } from "./document.js";

export interface ReviewEditOptions extends EditOptions {
  /** Gives the clock, and makes the change safe against a crash and other writers. */
  workspace?: Workspace;
}

export interface ExportedReviews {
  file: string;
  reviews: Review[];
  /** False when the file said this already. */
  changed: boolean;
}

/** Adds reviews to the scope, each in place of its reviewer's earlier ones and of the revocations. */
export async function saveReviews(
  scope: Scope,
  added: readonly Review[],
  options: ReviewEditOptions = {},
): Promise<void> {
  if (added.length === 0) return;
  await editPolicy(scope, options, () => ({ files: reviewFiles(scope, added), result: null }));
}

/** The files that `saveReviews` would write, for a transaction that writes others too. @internal */
export function reviewFiles(scope: Scope, added: readonly Review[]): FileToWrite[] {
  if (added.length === 0) return [];
  const set = ReviewSet.inFolder(scope.stateDir);
  const latest = new Map(added.map((one) => [`${one.digest} ${one.key ?? one.reviewer}`, one]));

  return [...latest.values()].flatMap((review) => {
    if (review.key && !review.signature) throw new TypeError(`${review.name} is yet to be signed`);
    if (review.signature) return recordFile(scope, "review", review);
    const current = set.reviewsOf(review.digest).map(({ record }) => record);
    if (current.some((one) => idOf(one) === idOf(review))) return [];
    const earlier = [
      ...current.filter((one) => isBySamePerson(review, one)),
      ...set.revocationsOf(review.digest).map(({ record }) => record),
    ].map(idOf);
    const supersedes = [...new Set([...earlier, ...(review.supersedes ?? [])])].sort();
    return recordFile(scope, "review", supersedes.length > 0 ? { ...review, supersedes } : review);
  });
}

/** Withdraws the reviews of a digest, whole or shortened, or all those of a name, and returns them. */
export function revokeReviews(
  scope: Scope,
  nameOrDigest: string,
  options: ReviewEditOptions & Pick<Revocation, "reviewer" | "reason"> = {},
): Promise<Review[]> {
  const { workspace, reviewer, reason } = options;
  const date = (workspace?.now() ?? new Date()).toISOString();
  const wanted = foldName(nameOrDigest);
  const hex = /^(?:sha256:)?([0-9a-f]{12,64})$/.exec(wanted)?.[1];
  const isWanted = ({ name, digest }: Review): boolean =>
    foldName(name) === wanted || (hex !== undefined && digest.startsWith(`sha256:${hex}`));

  return editPolicy(scope, options, () => {
    const current = currentIn(ReviewSet.inFolder(scope.stateDir));
    const names = new Map(current.filter(isWanted).map(({ digest, name }) => [digest, name]));
    if (names.size === 0) {
      throw usage(
        "review-not-found",
        `The ${scope.kind} has no review of ${nameOrDigest}.`,
        advise`Use ${next("trust-list")} to see each review and its layer. The user's are withdrawn with ${next("repeat", { scope: "user" })}.`,
      );
    }
    const revoked = current.filter(({ digest }) => names.has(digest));
    const revocations = [...names].map(([digest, name]) => {
      const supersedes = revoked.filter((review) => review.digest === digest).map(idOf);
      return { name, digest, reviewer, reason, date, supersedes };
    });
    const records = revocations.map((revocation) => recordFile(scope, "revocation", revocation));
    return { files: [...records, ...listAfter(scope, revocations)], result: revoked };
  });
}

/** Writes the scope's own reviews as one reviews.json, for those who import them by URL. */
export function exportReviews(
  workspace: Workspace,
  scope: Scope,
  { file = policyFile(scope, REVIEWS), dryRun }: EditOptions & { file?: string } = {},
): Promise<ExportedReviews> {
  return editPolicy(scope, { workspace, dryRun }, () => {
    const set = ReviewSet.inFolder(scope.stateDir);
    const reviews = currentIn(set).map(asListed).sort(inListOrder);
    const text = formatDocument(listOf(reviews, revocationsToList(set)));
    const before = readIfPresent(file);
    // Only a list of reviews is replaced.
    if (before?.length) parseReviewList(before, file, []);
    const changed = before?.toString().replaceAll("\r\n", "\n") !== text;
    return { files: changed ? [{ path: file, text }] : [], result: { file, reviews, changed } };
  });
}

function currentIn(set: ReviewSet): Review[] {
  const filed = set.digests().flatMap((digest) => set.reviewsOf(digest));
  return filed.filter(({ isMisfiled }) => !isMisfiled).map(({ record }) => record);
}

/** A signed review counts wherever a copy of it lies, so leaving it out of the list is too little. */
function revocationsToList(set: ReviewSet): Revocation[] {
  const signed = set.digests().filter((digest) => set.wasSigned(digest));
  return signed.flatMap((digest) => set.revocationsOf(digest).map(({ record }) => record));
}

function listOf(reviews: Review[], revocations: readonly Revocation[]): StoredReviews {
  const distinct = [...new Map(revocations.map((one) => [idOf(one), one])).values()];
  const sorted = distinct.sort(inListOrder);
  return { formatVersion: 1, reviews, revocations: sorted.length > 0 ? sorted : undefined };
}

function recordFile(
  { stateDir }: Scope,
  kind: "review" | "revocation",
  record: Review | Revocation,
): FileToWrite {
  const { name, text } = fileFor(kind, record);
  const path = join(stateDir, RECORDS_FOLDER, name);
  parseDocument(REVIEW_RECORD, text, `The new ${path}`);
  return { path, text };
}

/** Those who import reviews.json by URL see only that file, so the review has to leave it. */
function listAfter(scope: Scope, revocations: readonly Revocation[]): FileToWrite[] {
  const path = policyFile(scope, REVIEWS);
  const content = readIfPresent(path);
  if (!content) return [];
  const list = parseReviewList(content, path, []);
  const revoked = new Set(revocations.map(({ digest }) => digest));
  const reviews = list.reviews.filter(({ digest }) => !revoked.has(digest));
  if (reviews.length === list.reviews.length) return [];
  const signed = new Set(
    list.reviews.flatMap(({ digest, signature }) => (signature ? digest : [])),
  );
  const listed = [
    ...(list.revocations ?? []),
    ...revocations.filter((it) => signed.has(it.digest)),
  ];
  return [{ path, text: formatDocument({ ...list, ...listOf(reviews, listed) }) }];
}

/** A signed review as it is. Any other as release 0.1 reads it, with a last day and only blocking findings. */
function asListed(review: Review): Review {
  if (review.signature) return review;
  const { supersedes: _, dependencyOf: __, ...known } = review;
  const { expires } = known;
  const accepted = known.accepted?.filter(({ severity }) => severity === undefined);
  return {
    ...known,
    ...(expires && { expires: lastWholeDayOf(expires) }),
    ...(accepted && { accepted }),
  };
}

function inListOrder(left: Revocation, right: Revocation): number {
  return (
    compareText(left.name, right.name) ||
    compareDates(left.date, right.date) ||
    compareText(left.digest, right.digest)
  );
}
