export { shellWord } from "@skillberth/schema";
export { type BanMatch, findBan } from "./decision/bans.js";
export { classify, classUnlessBanned } from "./decision/classify.js";
export { assertPermitted, decide, refusalOf } from "./decision/decide.js";
export { approveStep } from "./decision/hints.js";
export type { Decision, Identity, Step, Subject, TrustClass } from "./decision/model.js";
/** @internal */
export { isPlugin, pluginIdentity, pluginLabel } from "./decision/plugin.js";
export type { Signature } from "./decision/publisher.js";
export { addBans, type BlacklistChange, removeBans } from "./edit/blacklist.js";
export { warningsOnRevoking } from "./edit/effects.js";
export {
  type ExportedReviews,
  exportReviews,
  reviewFiles,
  revokeReviews,
  saveReviews,
} from "./edit/reviews.js";
export { addTrust, removeTrust, type TrustChange } from "./edit/sources.js";
export type { BlacklistEntry, Review, Revocation } from "./policy/formats.js";
export { loadPolicy, policyPaths } from "./policy/load.js";
/** @internal */
export {
  type Citation,
  type Doubt,
  describeCitation,
  type Policy,
  strongestKey,
  waitingTimeFor,
} from "./policy/model.js";
export type { PolicyOptions } from "./policy/reader.js";
export {
  type Acceptance,
  acceptancesOf,
  type WeighedFinding,
  type WeighedReport,
  weighReport,
  withMatches,
} from "./reviews/acceptances.js";
export {
  type Approvals,
  approvalsOf,
  type CountedReview,
  hasExpired,
  hasLapsedReview,
  reviewsOf,
  unfinishedReviews,
} from "./reviews/approvals.js";
export { type ReviewGrounds, reviewGroundsOf } from "./reviews/grounds.js";
export { type PlannedReview, planReview, recordReview } from "./reviews/plan.js";
export { checkReviewRequest, type ReviewRequest } from "./reviews/request.js";
export { openReviewer, type Reviewer, reviewerOf } from "./reviews/reviewer.js";
export { describeDoubt, describeShortfall } from "./reviews/wording.js";
export { checkRewrite, REWRITE_FILES, type RewriteOrigin } from "./rewrite.js";
export { fingerprintOf, type Similarity, similarityTo } from "./similarity/fingerprint.js";
