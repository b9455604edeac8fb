export {
  type AdoptedSkill,
  type Adoption,
  type AdoptRequest,
  adoptRepository,
} from "./author/adopt.js";
export { chooseExports, type ExportChoice } from "./author/export.js";
export {
  type MigratedSkill,
  type MigrateRequest,
  type Migration,
  migrateSkills,
} from "./author/migrate.js";
export type { Naming } from "./author/named.js";
export {
  type ValidatedSkill,
  type ValidateReport,
  type ValidateRequest,
  validateSkills,
} from "./author/validate.js";
export type { Catalogue, Filter, Stats } from "./catalogue/catalogue.js";
export type { Glimpse } from "./catalogue/glimpse.js";
export type { Graph, GraphNode, HierarchyNode } from "./catalogue/hierarchy.js";
export type { Match, SearchOptions } from "./catalogue/search.js";
export {
  checkToolVersion,
  checkVersion,
  type VersionCheck,
  type VersionRequest,
} from "./central/check.js";
export type { Description } from "./describe.js";
export type { Checkup, Explanation } from "./explain.js";
export * from "./internal.js";
export { type Library, type LibraryOptions, openLibrary } from "./library.js";
export type { Inspection, Standing } from "./serve/gate.js";
export type { LoadOptions, ServedSkill } from "./serve/load.js";
export { type Menu, type MenuOptions, menuLine } from "./serve/menu.js";
export { createSkillTool, type SkillTool } from "./serve/tool.js";
export type { Distribution, Skill } from "./skill.js";
export type { DayOfUse } from "./usage/counts.js";
export type { UsageImport } from "./usage/import.js";
export type { AnnotateResult } from "./write/annotate.js";
export type { Changes } from "./write/annotations.js";
export type { Move } from "./write/archive.js";
export type { RenameOptions, Renaming } from "./write/rename.js";
export type { SaveRequest, SaveResult } from "./write/save.js";
export type { DeletedSkill, SyncOptions, SyncResult } from "./write/sync.js";
