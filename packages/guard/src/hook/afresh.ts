// The slow half of the hook, which is loaded only when what was remembered no longer holds.
export { assessAndRemember } from "./assess.js";
export { search } from "./search.js";
