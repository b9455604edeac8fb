export { type Checkout, checkoutOf, keptFolder, scopeKey } from "./checkout/checkout.js";
export type { Budgets } from "./config.js";
export {
  type Config,
  configPath,
  type LibraryConfig,
  libraryKeyOf,
  loadConfig,
  loadLibraryConfig,
  readStoredConfig,
} from "./config.js";
export { readDocument, readIfPresent, writeAtomically, writeDocument } from "./files.js";
/** @internal */
export { Git } from "./git.js";
export { ARCHIVE_FOLDER, placeOf, TEMPLATES_FOLDER, TYPE_FOLDERS } from "./layout.js";
export { type Mute, muteFor } from "./mutes.js";
export type { Origin, SourceKind } from "./origin.js";
export { authorOf, personAt } from "./person.js";
export { answerJobs, asBuffer, SecondThread, type ThreadReport } from "./second-thread.js";
export { parseSource } from "./source.js";
export type { ParsedSource } from "./spellings/parsed.js";
export { withoutSecrets } from "./spellings/web.js";
/** @internal */
export { noteInUse, pruneStore } from "./store/prune.js";
/** @internal */
export { holdStored, putStored, storedDigests, storedPath, storeFolder } from "./store/store.js";
/** @internal */
export {
  contains,
  type Environment,
  expandHome,
  openWorkspace,
  portableRelative,
  projectAt,
  realPath,
  type Scope,
  STATE_FOLDER,
  type Surroundings,
  scopeFor,
  scopesOf,
  type Workspace,
} from "./workspace.js";
/** @internal */
export { discard, isPresent, namesIn, nearestPresent, removeIfEmpty } from "./writer/disk.js";
/** @internal */
export { JOURNAL_FORMAT, type Rescued } from "./writer/journal.js";
export { type MutexOptions, withMutex } from "./writer/mutex.js";
/** @internal */
export { type Previewable, transactOrPreview } from "./writer/preview.js";
export {
  claimCheckout,
  recover,
  type TransactOptions,
  transact,
  transactAt,
  transactSync,
} from "./writer/transact.js";
export type { Transaction } from "./writer/transaction.js";
