// For the other Skillberth packages. None of it is promised to stay.

export { isSetTarget } from "./export-set.js";
export { isSigningKeySet } from "./keys.js";
export { missingDependencies } from "./prepare.js";
export { requireTool } from "./tools.js";
