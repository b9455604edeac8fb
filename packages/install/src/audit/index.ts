export { type Approval, type ApproveOptions, approveSource } from "./approve.js";
export { type Audit, type AuditedSkill, type AuditOptions, audit } from "./audit.js";
export type { AuditIssue } from "./checks.js";
export { type Baseline, type Comparer, type Comparison, createComparer } from "./compare.js";
export { diffSource, type SkillDiff } from "./diff.js";
export { bansFor, templateTexts } from "./fingerprints.js";
export { listQuarantine, type Quarantined } from "./quarantine.js";
export { restoreQuarantined } from "./restore.js";
export { type Rewrite, type RewriteOptions, rewriteSource } from "./rewrite.js";
