// For the other Skillberth packages. None of it is promised to stay.

export { checkOwnVersions, describeInstalled } from "./central/check.js";
export { isRenamable, pathOf } from "./skill.js";
