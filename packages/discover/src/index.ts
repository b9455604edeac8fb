export { type SkillAtPath, type SkillsAtPath, skillsAtPath } from "./at-path.js";
export { detectHarnesses, findHarness, foldersReadBy, installFolderOf } from "./harness/folders.js";
export { HARNESSES, type Harness } from "./harness/table.js";
export { findOwnSkill, listOwnSkills, type OwnSkill, requireOwnSkill } from "./own.js";
