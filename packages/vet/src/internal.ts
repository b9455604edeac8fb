// For the other Skillberth packages. None of it is promised to stay.

export { VettingThreads } from "./batch/threads.js";
export { foldedInto, gistOf } from "./gist.js";
