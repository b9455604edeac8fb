export { sameContent } from "./content.js";
export type { Deprecation } from "./deprecation.js";
export { diffText, diffTrees, type FileChange, type Hunk } from "./diff.js";
export * from "./internal.js";
export {
  type Conflict,
  type Dispute,
  type MergeOptions,
  type MergeResult,
  mergeText,
  mergeTrees,
  type Settlement,
  type ThreeWay,
} from "./merge.js";
export {
  bumpVersion,
  compareVersions,
  completeVersion,
  isRange,
  isSemver,
  type Release,
  satisfiesRange,
} from "./order.js";
export { type Revision, type Sides, type VersionStatus, versionStatus } from "./status.js";
export { parseTagRange, parseVersionTag, type TagRange, type VersionTag } from "./tags.js";
