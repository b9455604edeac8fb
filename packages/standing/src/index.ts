export { type Account, type AccountOptions, openAccount } from "./account.js";
export { approvalOf } from "./advice.js";
/** @internal */
export { agentsInUse } from "./agents.js";
export { liesIn, selectBySource, sourceFilter } from "./by-source.js";
export { type Folder, folderAt, placeResolver } from "./folders.js";
/** @internal */
export { type ForeignEntry, matchesHash, readForeignLock } from "./foreign-lock.js";
/** @internal */
export {
  asDigested,
  linkedOutOf,
  modeChanges,
  readFound,
  strangersIn,
  withoutLinkedOut,
} from "./found.js";
export { type InstalledCopy, type InstalledSkill, listInstalled } from "./installed.js";
/** @internal */
export { withEndingsOf } from "./line-endings.js";
/** @internal */
export {
  EMPTY_LOCK,
  type FollowedSet,
  followedBy,
  isDeclined,
  type LockDocument,
  type Refusal,
  setsAmong,
} from "./lock/document.js";
/** @internal */
export {
  agentOfTarget,
  entriesFor,
  type Lock,
  type LockEntry,
  type LockedPlugin,
  type LockedSource,
  ownTarget,
  sameEntry,
  withContentOf,
} from "./lock/entry.js";
export { fromStoredLock, LOCK_FORMAT, lockPath, toStoredLock } from "./lock/format.js";
export { readLock, readLockFile, selectEntries } from "./lock/lock.js";
export type { Side } from "./lock/merge.js";
/** @internal */
export { folderKey, folderNameFor, isFolderName } from "./names.js";
/** @internal */
export { markOf, type Occupant, readOccupant } from "./occupant.js";
export {
  describeSource,
  folderOf,
  folderOrigin,
  lockedSourceOf,
  originOf,
  samePlace,
  sourceTextOf,
  tagOf,
} from "./origins.js";
export { NOT_OWN, notOwn, requireOwned } from "./own-only.js";
export { libraryOf, type Ownership, ownershipIn, ownershipOf } from "./ownership.js";
export { type Placement, Placements, STATES, type State } from "./placements.js";
export type { PluginStanding } from "./plugin.js";
/** @internal */
export {
  emptyTree,
  type Provenance,
  pluginsOf,
  provenanceOf,
  routesOf,
  signerAmong,
} from "./provenance.js";
/** @internal */
export { PLACED_FORMAT, writeReceipt } from "./receipt.js";
export type { Assessed, SkillSource, Standing } from "./standing.js";
export {
  type Arrival,
  arrivalsOf,
  getTree,
  holdTree,
  listArrivals,
  putTree,
  readStored,
  type StoredTree,
  storedTree,
  storeFolder,
  treePath,
  writeStored,
} from "./store.js";
/** @internal */
export { type Grounds, groundsHold } from "./summary/basis.js";
/** @internal */
export { groundsOf } from "./summary/reader.js";
/** @internal */
export { areSettled, type Stamped, stampOf } from "./summary/stamps.js";
export { type AbsentFolder, type Summaries, type Summary, summarise } from "./summary/summarise.js";
export { agentsByEntry, foldersInUse, type Survey, type SurveyedFolder, survey } from "./survey.js";
/** @internal */
export { agentId, agentIds, type Spot, Targets } from "./targets.js";
