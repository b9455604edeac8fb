import { ON_LIBRARY } from "./on-library.js";
import { ON_LOCK } from "./on-lock.js";
import { ON_POLICY } from "./on-policy.js";

export { link } from "./ask.js";

/** The board's buttons, each with what it asks before it acts. */
export const STEPS = { ...ON_LOCK, ...ON_LIBRARY, ...ON_POLICY };
