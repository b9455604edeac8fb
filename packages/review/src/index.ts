/** @internal */
export type { RemotePlugin, Withheld } from "@skillberth/registry";
export { type Approval, type ApproveOptions, approveSkill, approveSource } from "./approve.js";
export { type Audit, type AuditedSkill, type AuditOptions, audit } from "./audit/audit.js";
export type { AuditIssue } from "./audit/checks.js";
export type { AuditedPlugin } from "./audit/plugins.js";
export { type BanRequest, bansFor, blockSkills, templateTexts, unblockSkills } from "./block.js";
export {
  type Baseline,
  type Comparer,
  type Comparison,
  createComparer,
  newFindings,
} from "./compare.js";
export { diffSource, type SkillDiff } from "./diff.js";
export { compileDossier, type Dossier, type Examined, findingsUnder } from "./dossier.js";
export { maskedDiff } from "./masked-diff.js";
export { mapAhead } from "./pipeline/ahead.js";
export {
  type AssessedSkill,
  type AssessOptions,
  assessOffer,
  assessSource,
  openPipeline,
  type Pipeline,
} from "./pipeline/assess.js";
export type { Assessment, Evidence, JudgeOptions, Permit, Remedy } from "./pipeline/judge.js";
/** @internal */
export { withNamed } from "./pipeline/named.js";
/** @internal */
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
export type { AssessedPlugin } from "./pipeline/plugins.js";
export { withFetch } from "./pipeline/policy-fetch.js";
/** @internal */
export { type Published, publishedAmong } from "./pipeline/published.js";
export { labelOf, listNames, noSkills, selectOffers } from "./pipeline/select.js";
export {
  isMissingSkill,
  type Offer,
  type OpenedSource,
  type Options,
  Sources,
  unlessMissing,
} from "./pipeline/sources.js";
export { describeWait, refuseTooYoung, waitingNotes } from "./pipeline/waiting.js";
/** @internal */
export { listQuarantine, moveToQuarantine, type Quarantined } from "./quarantine/quarantine.js";
export { restoreQuarantined } from "./quarantine/restore.js";
/** @internal */
export { consultReviewer } from "./queue/consult.js";
export { examinePlace } from "./queue/folders.js";
export { groupWaiting } from "./queue/groups.js";
export type { Answer, Decided, Refused, Unread, Waiting, Why } from "./queue/model.js";
export type { UpdateFinder } from "./queue/offers.js";
export { openQueue, type Queue, type QueueOptions } from "./queue/queue.js";
/** @internal */
export {
  type FiledRequest,
  fileRequests,
  type InstallRequest,
  planRequests,
  type RequestChanges,
  requestFor,
} from "./queue/requests.js";
export { type Rewrite, type RewriteOptions, rewriteSource } from "./rewrite.js";
