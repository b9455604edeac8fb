export { type Copy, findCopies, managedCopies, readCopy } from "./copies.js";
export { type ForeignEntry, matchesHash, readForeignLock } from "./foreign-lock.js";
export { type InstalledCopy, type InstalledSkill, isUnedited, listInstalled } from "./installed.js";
export {
  fromStoredLock,
  LOCK_FORMAT,
  type Lock,
  type LockEntry,
  type LockedSource,
  lockPath,
  readLock,
  sameEntry,
  selectEntries,
  toStoredLock,
} from "./lock.js";
export { folderKey, folderNameFor, isFolderName } from "./names.js";
export { fingerprintOf, type Occupant, readOccupant } from "./occupant.js";
export {
  describeSource,
  folderOf,
  folderOrigin,
  lockedSourceOf,
  originOf,
  samePlace,
  sourceTextOf,
} from "./origins.js";
export { NOT_OWN, notOwn, requireOwned } from "./own-only.js";
export { libraryOf, type Ownership, ownershipIn, ownershipOf } from "./ownership.js";
export { PLACED_FORMAT, readPlaced, recordPlaced } from "./placed.js";
export { emptyTree, type Provenance, provenanceOf } from "./provenance.js";
export {
  getTree,
  holdTree,
  listReceipts,
  putTree,
  type Receipt,
  readStored,
  receiptsFor,
  type StoredTree,
  storedTree,
  storeFolder,
  treePath,
  writeStored,
} from "./store.js";
export { agentId, type Spot, Targets } from "./targets.js";
