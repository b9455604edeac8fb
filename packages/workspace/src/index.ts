export { type Checkout, checkoutOf } from "./checkout/checkout.js";
export type { Budgets } from "./config.js";
export { type Config, type LibraryConfig, loadConfig } from "./config.js";
export { readDocument, readIfPresent, writeAtomically, writeDocument } from "./files.js";
export * from "./internal.js";
export { ARCHIVE_FOLDER, placeOf, TEMPLATES_FOLDER, TYPE_FOLDERS } from "./layout.js";
export type { Mute } from "./mutes.js";
export type { Origin, SourceKind } from "./origin.js";
export { authorOf, personAt } from "./person.js";
export { answerJobs, asBuffer, SecondThread, type ThreadReport } from "./second-thread.js";
export { parseSource } from "./source.js";
export type { ParsedSource } from "./spellings/parsed.js";
export { withoutSecrets } from "./spellings/web.js";
export {
  contains,
  type Environment,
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
export { type MutexOptions, withMutex } from "./writer/mutex.js";
export {
  claimCheckout,
  recover,
  type TransactOptions,
  transact,
  transactAt,
  transactSync,
} from "./writer/transact.js";
export type { Transaction } from "./writer/transaction.js";
