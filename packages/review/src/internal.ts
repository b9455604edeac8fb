// For the other Skillberth packages. None of it is promised to stay.

export type { RemotePlugin, Withheld } from "@skillberth/registry";
export { approveSkill } from "./approve.js";
export { newFindings } from "./compare.js";
export { compileDossier, type Dossier, type Examined, findingsUnder } from "./dossier.js";
export { maskedDiff } from "./masked-diff.js";
export { mapAhead } from "./pipeline/ahead.js";
export { assessOffer, type Pipeline, withPipeline } from "./pipeline/assess.js";
export type { Evidence, Permit, Remedy } from "./pipeline/judge.js";
export { withNamed } from "./pipeline/named.js";
export {
  areBuilds,
  buildsFor,
  byFolder,
  type Copy,
  collisionOf,
  differ,
  lookLikeBuilds,
  meantAmong,
  pathsOf,
  readCopies,
  SHARED,
  topOf,
} from "./pipeline/namesakes.js";
export { withFetch } from "./pipeline/policy-fetch.js";
export { type Published, publishedAmong } from "./pipeline/published.js";
export { labelOf, listNames, noSkills, selectOffers } from "./pipeline/select.js";
export {
  isMissingSkill,
  type Offer,
  type OpenedSource,
  Sources,
  unlessMissing,
} from "./pipeline/sources.js";
export { describeWait, refuseTooYoung, waitingNotes } from "./pipeline/waiting.js";
export { moveToQuarantine } from "./quarantine/quarantine.js";
export { consultReviewer } from "./queue/consult.js";
export { examinePlace } from "./queue/folders.js";
export {
  type FiledRequest,
  fileRequests,
  type InstallRequest,
  planRequests,
  type RequestChanges,
  requestFor,
} from "./queue/requests.js";
