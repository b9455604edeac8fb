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
