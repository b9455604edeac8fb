export { shardFilter } from "./batch/shard.js";
export { createVetter, type Vetter, type VetterOptions } from "./batch/vetter.js";
export { type CapabilityDiff, diffCapabilities } from "./capabilities.js";
export * from "./internal.js";
export type {
  Capability,
  CapabilityKind,
  FileCoverage,
  Finding,
  FindingSeverity,
  Place,
  TeamRule,
  Verdict,
  VetReport,
} from "./report.js";
export { RULES, type Rule, type RuleId } from "./rules.js";
export { maskSecrets } from "./secrets.js";
export { gapsIn } from "./skill/coverage.js";
export { ruleSetId, type VetOptions, vetTree } from "./vet.js";
