export { shellWord } from "@skillberth/schema";
export { type BanMatch, findBan } from "./decision/bans.js";
export { classify } from "./decision/classify.js";
export { assertPermitted, decide, refusalOf } from "./decision/decide.js";
export { hasExpired } from "./decision/grants.js";
export type { Decision, Identity, Step, Subject, TrustClass } from "./decision/model.js";
export type { Signature } from "./decision/publisher.js";
export { addBans, type BlacklistChange, removeBans } from "./edit/blacklist.js";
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
export { type Citation, describeCitation, type Policy } from "./policy/model.js";
export type { PolicyOptions } from "./policy/reader.js";
export {
  checkReviewRequest,
  type PlannedReview,
  planReview,
  type ReviewRequest,
  recordReview,
  reviewerOf,
  reviewsOf,
} from "./review.js";
export { checkRewrite, REWRITE_FILES, type RewriteOrigin } from "./rewrite.js";
export { fingerprintOf, type Similarity, similarityTo } from "./similarity/fingerprint.js";
