// For the other Skillberth packages. None of it is promised to stay.

export { openProposal, type Proposed } from "./proposal/proposal.js";
export { sortLibrary } from "./publish/own.js";
export { relevance } from "./registries/matching.js";
export type { SourcePlugin } from "./sources/plugins.js";
export type { RemotePlugin } from "./sources/remote.js";
export type { Withheld } from "./sources/withheld.js";
