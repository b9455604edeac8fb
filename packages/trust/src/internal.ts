// For the other Skillberth packages. None of it is promised to stay.

export { classUnlessBanned } from "./decision/classify.js";
export { gainsFromReview } from "./decision/decide.js";
export { approveStep, stepOn } from "./decision/hints.js";
export { isPlugin, pluginIdentity, pluginLabel } from "./decision/plugin.js";
export { reviewFiles } from "./edit/reviews.js";
export { typedFormOf } from "./edit/spelling.js";
export { policyPaths } from "./policy/load.js";
export { type Doubt, strongestKey, waitingTimeFor } from "./policy/model.js";
export { withMatches } from "./reviews/acceptances.js";
export { hasLapsedReview, unfinishedReviews } from "./reviews/approvals.js";
export { type ReviewGrounds, reviewGroundsOf } from "./reviews/grounds.js";
export { openReviewer, type Reviewer } from "./reviews/reviewer.js";
export { describeDoubt, describeShortfall } from "./reviews/wording.js";
