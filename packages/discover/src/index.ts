export { type SkillAtPath, type SkillsAtPath, skillsAtPath } from "./at-path.js";
export {
  type DiscoveredSkill,
  type DiscoverOptions,
  type Discovery,
  discoverSkills,
  type Folders,
  folderNameOf,
  sizeOf,
} from "./discover.js";
export { readRegularFile } from "./entry.js";
export { type Facts, type Need, readFacts } from "./facts.js";
export { detectHarnesses, findHarness, foldersReadBy, installFolderOf } from "./harness/folders.js";
export type { Harness } from "./harness/harness.js";
export { expandFolder } from "./harness/paths.js";
export { HARNESSES } from "./harness/table.js";
export * from "./internal.js";
export {
  findOwnSkill,
  listOwnPaths,
  listOwnSkills,
  type OwnSkill,
  requireOwnSkill,
} from "./own.js";
export { type OwnFolder, OwnFolders } from "./own-folders.js";
export type { InstalledPlugin } from "./plugins.js";
export type { Root } from "./roots.js";
export type { Overflow } from "./view/budget.js";
export { type CalledSkill, skillsCalled } from "./view/called.js";
export { rootsReadBy } from "./view/folders.js";
export { type HarnessView, type Sighting, viewOf } from "./view/view.js";
export type { Place, Skipped } from "./walk.js";
