export { type AuditOptions, auditLibrary, type LibraryAudit, type Verdict } from "./audit.js";
export { type Committed, type Confirmation, commitDraft } from "./drafts/commit.js";
export { type DraftRequest, type DraftResult, draftSkill } from "./drafts/draft.js";
export type { Gate } from "./drafts/gates.js";
export {
  type Draft,
  editDraft,
  listDrafts,
  requireDraft,
  summarizeDraft,
} from "./drafts/parking.js";
export { type Review, reviewDraft, summarizeReview } from "./drafts/review.js";
export { type ReviseRequest, reviseSkill } from "./drafts/revise.js";
export { planEvals, runEvals } from "./evals/index.js";
export { lackOfPass } from "./evals/pass.js";
export type { EvalPlan, EvalRequest } from "./evals/plan.js";
export type { CaseReport, EvalReport, Measures, Spread, Tally } from "./evals/report.js";
export type { EvalOptions } from "./evals/run.js";
export type { Host } from "./extend/child.js";
export type { Cleared, Extension, Operation } from "./extend/consent.js";
export { type HandlerCall, openHandler, runOperation } from "./extend/handlers.js";
export { type HookEvent, type HookRun, runHooks } from "./extend/hooks.js";
export { applyReload, planReload, type ReloadOptions, type ReloadPlan } from "./extend/reload.js";
export { type RunRequest, readHistory, recordRun } from "./history.js";
export type { Ledger, LedgerEntry } from "./ledger.js";
export { checkForged, checkForgedAt } from "./profile/check.js";
export { type ReleaseOptions, type ReleaseReport, releaseSkills } from "./release.js";
export { recordingRenames, renameSkill } from "./rename.js";
export {
  type Retirement,
  type RetireRequest,
  recordRestoration,
  restoreSkill,
  retireSkill,
} from "./retire.js";
export type { CheckRun } from "./testing/run.js";
export {
  NO_SANDBOX,
  type TestOptions,
  type TestResult,
  testSkill,
  testTree,
} from "./testing/test.js";
