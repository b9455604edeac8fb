// For the other Skillberth packages. None of it is promised to stay.

export { type Certificate, hasIssued, readCertificate } from "./oms/certificates.js";
export {
  type Mismatch,
  type PublisherSignature,
  publisherSignaturesIn,
  verifySignaturesAhead,
} from "./oms/signatures.js";
export { parentOf } from "./paths.js";
export { type FoundPlugin, findPlugins, pluginAtRoot } from "./plugin/find.js";
export { layoutOf, type PluginLayout } from "./plugin/layout.js";
export { type MarketplaceEntry, readMarketplaceEntry } from "./plugin/marketplace.js";
export { MANIFESTS as PLUGIN_MANIFESTS, PLUGIN_ENTRY_FILE, PLUGIN_MARKS } from "./plugin/places.js";
export {
  componentsOf,
  type LoadedPlugin,
  outlinePlugin,
  type PluginOutline,
  readPlugin,
} from "./plugin/read.js";
export { parseJson, type Reading, readAtOnce } from "./plugin/reading.js";
export { type LfsPointer, lfsPointerIn, refuseStandIns, standInsAmong } from "./stand-ins.js";
