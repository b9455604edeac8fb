// For the other Skillberth packages. None of it is promised to stay.

export { keptFolder, scopeKey } from "./checkout/checkout.js";
export { libraryKeyOf, loadLibraryConfig, readStoredConfig } from "./config.js";
export { Git } from "./git.js";
export { muteFor } from "./mutes.js";
export { noteInUse, pruneStore } from "./store/prune.js";
export { holdStored, putStored, storedDigests, storedPath, storeFolder } from "./store/store.js";
export { ThreadPool } from "./thread-pool.js";
export { expandHome } from "./workspace.js";
export { isPresent, namesIn, nearestPresent, removeIfEmpty } from "./writer/disk.js";
export { JOURNAL_FORMAT, type Rescued } from "./writer/journal.js";
export { type Previewable, transactOrPreview } from "./writer/preview.js";
