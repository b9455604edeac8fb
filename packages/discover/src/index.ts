export { type Proposal, proposeLibrary } from "./adopt/propose.js";
/** @internal */
export { claudeSettings } from "./agents/claude-settings.js";
export { type SkillAtPath, type SkillsAtPath, skillsAtPath } from "./at-path.js";
export {
  type DiscoveredSkill,
  type DiscoverOptions,
  type Discovery,
  discoverSkills,
  type Folders,
  folderNameOf,
  listPlaces,
  sizeOf,
} from "./discover.js";
export { readRegularFile } from "./entry.js";
export { type Facts, type Need, readFacts } from "./facts.js";
export {
  detectHarnesses,
  findHarness,
  foldersReadBy,
  installFolderOf,
  ownFolderOf,
} from "./harness/folders.js";
export type { Harness } from "./harness/harness.js";
export { expandFolder } from "./harness/paths.js";
export { HARNESSES } from "./harness/table.js";
/** @internal */
export { isFolderAgent } from "./harness/unlisted.js";
export {
  carrierOf,
  findOwnSkill,
  listArchived,
  listOwnPaths,
  listOwnSkills,
  nameByPlace,
  nameToTake,
  type OwnSkill,
  requireOwnSkill,
} from "./own.js";
export { isAgentHome, type OwnFolder, OwnFolders } from "./own-folders.js";
export type { InstalledPlugin } from "./plugins.js";
/** @internal */
export { installedPlugins } from "./plugins.js";
export type { Root } from "./roots.js";
/** @internal */
export { parseJsonc, readSettings, type Settings, section, texts } from "./settings.js";
/** @internal */
export { foldersBelow } from "./subfolders.js";
/** @internal */
export { closestPairs, overlapping, type Topic } from "./topics.js";
export type { Overflow } from "./view/budget.js";
export { type CalledSkill, foldersSearched, skillsCalled } from "./view/called.js";
export { disputedKeys } from "./view/disputes.js";
export { rootsReadBy } from "./view/folders.js";
export { missedBy } from "./view/missed.js";
export { surprisesOf } from "./view/surprises.js";
export {
  estimateTokens,
  type HarnessView,
  isLoadable,
  type Sighting,
  viewOf,
} from "./view/view.js";
export type { Place, Skipped } from "./walk.js";
