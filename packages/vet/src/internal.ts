// For the other Skillberth packages. None of it is promised to stay.

export { VettingThread } from "./batch/thread.js";
export { foldedInto, gistOf } from "./gist.js";
