export { shellWord } from "@skillberth/schema";
export { type BanMatch, findBan } from "./decision/bans.js";
export { classify } from "./decision/classify.js";
export { assertPermitted, decide, refusalOf } from "./decision/decide.js";
export type { Decision, Identity, Step, Subject, TrustClass } from "./decision/model.js";
export type { Signature } from "./decision/publisher.js";
export { addBans, type BlacklistChange, removeBans } from "./edit/blacklist.js";
export { warningsOnRevoking } from "./edit/effects.js";
export { type ExportedReviews, exportReviews, revokeReviews, saveReviews } from "./edit/reviews.js";
export { addTrust, removeTrust, type TrustChange } from "./edit/sources.js";
export * from "./internal.js";
export type { BlacklistEntry, Review, Revocation } from "./policy/formats.js";
export { loadPolicy } from "./policy/load.js";
export { type Citation, describeCitation, type Policy } from "./policy/model.js";
export type { PolicyOptions } from "./policy/reader.js";
export {
  type Acceptance,
  type WeighedFinding,
  type WeighedReport,
  weighReport,
} from "./reviews/acceptances.js";
export {
  type Approvals,
  approvalsOf,
  type CountedReview,
  hasExpired,
  reviewsOf,
} from "./reviews/approvals.js";
export { type PlannedReview, planReview, recordReview } from "./reviews/plan.js";
export { checkReviewRequest, type ReviewRequest } from "./reviews/request.js";
export { reviewerOf } from "./reviews/reviewer.js";
export { checkRewrite, REWRITE_FILES, type RewriteOrigin } from "./rewrite.js";
export { fingerprintOf, type Similarity, similarityTo } from "./similarity/fingerprint.js";
