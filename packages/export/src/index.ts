export { ExportError } from "./codes.js";
export { exportSkills } from "./export-skills.js";
export * from "./internal.js";
export { createSigningKey, defaultKeyFile, loadSigningKey, type SigningKey } from "./keys.js";
export { needsGathering } from "./needs-gathering.js";
export {
  ExportCache,
  type ExportOptions,
  type PreparedExport,
  planExport,
  prepareExport,
} from "./prepare.js";
export type { ExportedFile, ExportRequest, ExportResult } from "./request.js";
export { exportOptionsFor } from "./root.js";
export { bundleFileName, packBundle } from "./targets/bundle.js";
export { type GeneralTool, listTools, readTool, toolVersion } from "./tools.js";
export { type VerifiedBundle, verifyBundle } from "./verify.js";
