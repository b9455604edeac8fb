// For the other Skillberth packages. None of it is promised to stay.

export { approvalOf } from "./advice.js";
export { agentsInUse } from "./agents.js";
export { liesIn, selectBySource, sourceFilter } from "./by-source.js";
export { placeResolver } from "./folders.js";
export { type ForeignEntry, matchesHash, readForeignLock } from "./foreign-lock.js";
export {
  asDigested,
  linkedOutOf,
  modeChanges,
  readFound,
  strangersIn,
  withoutLinkedOut,
} from "./found.js";
export { presenceOf } from "./installed.js";
export { withEndingsOf } from "./line-endings.js";
export {
  EMPTY_LOCK,
  type FollowedSet,
  followedBy,
  isDeclined,
  type LockDocument,
  type Refusal,
  setsAmong,
} from "./lock/document.js";
export { agentOfTarget, entriesFor, sameEntry, withContentOf } from "./lock/entry.js";
export { fromStoredLock, LOCK_FORMAT, toStoredLock } from "./lock/format.js";
export { selectEntries } from "./lock/lock.js";
export { folderKey, folderNameFor, isFolderName } from "./names.js";
export { markOf, type Occupant, readOccupant } from "./occupant.js";
export {
  folderOf,
  folderOrigin,
  lockedSourceOf,
  originOf,
  samePlace,
  sourceTextOf,
  tagOf,
} from "./origins.js";
export { NOT_OWN, notOwn, requireOwned } from "./own-only.js";
export { libraryOf } from "./ownership.js";
export { type Placement, Placements } from "./placements.js";
export { emptyTree, pluginsOf, routesOf, signerAmong } from "./provenance.js";
export { PLACED_FORMAT, writeReceipt } from "./receipt.js";
export {
  holdTree,
  listArrivals,
  readStored,
  type StoredTree,
  storedTree,
  storeFolder,
  writeStored,
} from "./store.js";
export { type Grounds, groundsHold } from "./summary/basis.js";
export { groundsOf } from "./summary/reader.js";
export { areSettled, type Stamped, stampOf } from "./summary/stamps.js";
export { agentsByEntry, foldersInUse } from "./survey.js";
export { agentIds, type Spot, Targets } from "./targets.js";
