// For the other Skillberth packages. None of it is promised to stay.

export { describeMove } from "./central.js";
export { assessAddition, planAddition } from "./follow/addition.js";
export { changedPaths } from "./follow/changed-paths.js";
export { assessBackup } from "./plan/rollback.js";
export { warningsOf } from "./warnings.js";
export { wayBack } from "./ways-back.js";
