export { recover } from "./apply/journal.js";
export * from "./audit/index.js";
export { type InstalledCopy, type InstalledSkill, listInstalled } from "./installed.js";
export { type Lock, type LockEntry, type LockedSource, lockPath, readLock } from "./lock.js";
export { type Ownership, ownershipIn, ownershipOf } from "./ownership.js";
export { getTree, putTree } from "./store.js";
export * from "./vetting/index.js";
