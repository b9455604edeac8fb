// For the other Skillberth packages. None of it is promised to stay.

export { proposeLibrary } from "./adopt/propose.js";
export { claudeSettings } from "./agents/claude-settings.js";
export { listPlaces } from "./discover.js";
export { ownFolderOf } from "./harness/folders.js";
export { isFolderAgent } from "./harness/unlisted.js";
export { carrierOf, listArchived, nameByPlace, nameToTake } from "./own.js";
export { isAgentHome } from "./own-folders.js";
export { installedPlugins } from "./plugins.js";
export { parseJsonc, readSettings, type Settings, section, texts } from "./settings.js";
export { foldersBelow } from "./subfolders.js";
export { closestPairs, overlapping, type Topic } from "./topics.js";
export { foldersSearched } from "./view/called.js";
export { disputedKeys } from "./view/disputes.js";
export { missedBy } from "./view/missed.js";
export { surprisesOf } from "./view/surprises.js";
export { estimateTokens, isLoadable } from "./view/view.js";
export { mayHideSkills } from "./walk.js";
