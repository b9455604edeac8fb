export { loadSigningKey, type SigningKey } from "./keys.js";
export {
  type ExportOptions,
  needsGathering,
  type PreparedExport,
  prepareExport,
} from "./prepare.js";
export { exportOptionsFor } from "./root.js";
export { bundleFileName, packBundle } from "./targets/bundle.js";
export { type GeneralTool, listTools, readTool, toolVersion } from "./tools.js";
