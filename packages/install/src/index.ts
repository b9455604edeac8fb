// What comes from other packages was released under this one's name, and so stays available here.

export {
  type Approval,
  type ApproveOptions,
  type AssessedSkill,
  type Assessment,
  type AssessOptions,
  type Audit,
  type AuditedSkill,
  type AuditIssue,
  type AuditOptions,
  approveSource,
  assessSource,
  audit,
  type Baseline,
  bansFor,
  type Comparer,
  type Comparison,
  createComparer,
  diffSource,
  listQuarantine,
  type Options,
  type Quarantined,
  type Rewrite,
  type RewriteOptions,
  restoreQuarantined,
  rewriteSource,
  type SkillDiff,
  templateTexts,
} from "@skillberth/review";
export {
  type Arrival as Receipt,
  arrivalsOf as receiptsFor,
  describeSource,
  getTree,
  type InstalledCopy,
  type InstalledSkill,
  type Lock,
  type LockEntry,
  type LockedSource,
  listInstalled,
  lockPath,
  type Ownership,
  ownershipIn,
  ownershipOf,
  type Provenance,
  provenanceOf,
  putTree,
  readLock,
} from "@skillberth/standing";
export { createVetter, shardFilter, type Vetter, type VetterOptions } from "@skillberth/vet";
export { recover } from "@skillberth/workspace";
export { type Applied, type ApplyOptions, applyPlan } from "./apply/apply.js";
export { type Backup, listBackups } from "./backups.js";
export { eventsOf } from "./events.js";
export { type Findings, type FindOptions, type FoundSkill, findInCatalogues } from "./find.js";
export { planImport } from "./import/plan.js";
export * from "./internal.js";
export type { OfferedSkill, SourceListing } from "./plan/choose.js";
export type { OfferedUpdate } from "./plan/choose-updates.js";
export { type InstallOptions, listSource, type OfferedAgent, planInstall } from "./plan/install.js";
export type { LeftBehind, LeftPart } from "./plan/left-behind.js";
export { assessLocked } from "./plan/locked.js";
export type { Action, Change, Failure, Plan, Unchanged, UpdateDiff } from "./plan/model.js";
export type { PlanOptions } from "./plan/planner.js";
export { planDisable, planPin, planRemove, type RemoveOptions } from "./plan/remove.js";
export { planEnable, planRestore, type RestoreOptions } from "./plan/restore.js";
export { planRollback, type RollbackOptions } from "./plan/rollback.js";
export { planUpdate, type UpdateOptions } from "./plan/update.js";
export {
  type AddedSkill,
  type ChangedSet,
  checkInstalled,
  checkSources,
  type InstalledStatus,
  type SourcesStatus,
} from "./status.js";
export { findUpdates } from "./updates.js";
