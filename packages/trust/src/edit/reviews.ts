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
import { REVIEW_RECORD, REVIEWS, type Review, type Revocation } from "../policy/formats.js";
import { compareDates, lastWholeDayOf } from "../stored/dates.js";
import { RECORDS_FOLDER } from "../stored/folder.js";
import { byDigest, fileFor, idOf } from "../stored/records.js";
import { parseReviewList, readReviews } from "../stored/reviews.js";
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

/** Adds reviews to the scope, each in place of the earlier ones and the revocations of its digest. */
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
  const { reviews, revocations } = readReviews(scope.stateDir);
  const earlierOf = byDigest([...reviews, ...revocations], ({ record }) => record);
  const current = new Set(reviews.map(({ record }) => idOf(record)));
  const latest = new Map(added.map((review) => [review.digest, review]));

  return [...latest.values()].flatMap((review) => {
    if (current.has(idOf(review))) return [];
    const earlier = (earlierOf.get(review.digest) ?? []).map(({ record }) => idOf(record));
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
    const current = currentReviewsOf(scope);
    const names = new Map(current.filter(isWanted).map(({ digest, name }) => [digest, name]));
    if (names.size === 0) {
      throw usage(
        "review-not-found",
        `The ${scope.kind} has no review of ${nameOrDigest}.`,
        advise`Use ${next("trust-list")} to see each review and its layer. The user's are withdrawn with ${next("repeat", { scope: "user" })}.`,
      );
    }
    const revoked = current.filter(({ digest }) => names.has(digest));
    const records = [...names].map(([digest, name]) => {
      const supersedes = revoked.filter((review) => review.digest === digest).map(idOf);
      return recordFile(scope, "revocation", { name, digest, reviewer, reason, date, supersedes });
    });
    return { files: [...records, ...listWithout(scope, names)], result: revoked };
  });
}

/** Writes the scope's own reviews as one reviews.json, for those who import them by URL. */
export function exportReviews(
  workspace: Workspace,
  scope: Scope,
  { file = policyFile(scope, REVIEWS), dryRun }: EditOptions & { file?: string } = {},
): Promise<ExportedReviews> {
  return editPolicy(scope, { workspace, dryRun }, () => {
    const reviews = currentReviewsOf(scope).map(asListed).sort(inListOrder);
    const text = formatDocument({ formatVersion: 1, reviews });
    const before = readIfPresent(file);
    // Only a list of reviews is replaced.
    if (before?.length) parseReviewList(before, file, []);
    const changed = before?.toString().replaceAll("\r\n", "\n") !== text;
    return { files: changed ? [{ path: file, text }] : [], result: { file, reviews, changed } };
  });
}

function currentReviewsOf({ stateDir }: Scope): Review[] {
  return readReviews(stateDir).reviews.map(({ record }) => record);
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

/** Those who import reviews.json by URL see no revocation, so the review has to leave it. */
function listWithout(scope: Scope, digests: ReadonlyMap<string, unknown>): FileToWrite[] {
  const path = policyFile(scope, REVIEWS);
  const content = readIfPresent(path);
  if (!content) return [];
  const list = parseReviewList(content, path, []);
  const reviews = list.reviews.filter(({ digest }) => !digests.has(digest));
  const isSame = reviews.length === list.reviews.length;
  return isSame ? [] : [{ path, text: formatDocument({ ...list, reviews }) }];
}

/** As release 0.1 reads it, which knows only a last day. */
function asListed({ supersedes: _, ...review }: Review): Review {
  const { expires } = review;
  return { ...review, ...(expires && { expires: lastWholeDayOf(expires) }) };
}

function inListOrder(left: Review, right: Review): number {
  return (
    compareText(left.name, right.name) ||
    compareDates(left.date, right.date) ||
    compareText(left.digest, right.digest)
  );
}
