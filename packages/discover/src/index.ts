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
export {
  detectHarnesses,
  expandFolder,
  findHarness,
  foldersReadBy,
  installFolderOf,
} from "./harness/folders.js";
export { HARNESSES, type Harness } from "./harness/table.js";
export {
  findOwnSkill,
  listOwnPaths,
  listOwnSkills,
  type OwnSkill,
  requireOwnSkill,
} from "./own.js";
export type { Root } from "./roots.js";
export { type HarnessView, isLoadable, rootsReadBy, type Sighting, viewOf } from "./view/view.js";
export type { Place, Skipped } from "./walk.js";
