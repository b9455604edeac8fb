export { type Applied, type ApplyOptions, applyPlan } from "./apply/apply.js";
export { recover } from "./apply/journal.js";
export * from "./audit/index.js";
export { type Backup, listBackups } from "./backups.js";
export { eventsOf } from "./events.js";
export { planImport } from "./import/plan.js";
export { type InstalledCopy, type InstalledSkill, isUnedited, listInstalled } from "./installed.js";
export { type Lock, type LockEntry, type LockedSource, lockPath, readLock } from "./lock.js";
export { describeSource, originOf } from "./origins.js";
export { type Ownership, ownershipIn, ownershipOf } from "./ownership.js";
export { type AssessedSkill, type AssessOptions, assessSource } from "./pipeline/assess.js";
export type { Assessment } from "./pipeline/judge.js";
export type { Options } from "./pipeline/sources.js";
export { type InstallOptions, listSource, type OfferedSkill, planInstall } from "./plan/install.js";
export { assessLocked } from "./plan/locked.js";
export type { Action, Change, Failure, Plan, Unchanged, UpdateDiff } from "./plan/model.js";
export type { PlanOptions } from "./plan/planner.js";
export { planDisable, planPin, planRemove, type RemoveOptions } from "./plan/remove.js";
export {
  planEnable,
  planRestore,
  planRollback,
  type RestoreOptions,
  type RollbackOptions,
} from "./plan/restore.js";
export { planUpdate, type UpdateOptions } from "./plan/update.js";
export { type Provenance, provenanceOf } from "./provenance.js";
export { checkInstalled, type InstalledStatus } from "./status.js";
export { getTree, putTree, readStored, storeFolder } from "./store.js";
export * from "./vetting/index.js";
