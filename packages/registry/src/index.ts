export { type Comparison, compareSkill, compareTool } from "./compare.js";
export { fetchBytes, type HttpOptions } from "./http/client.js";
export * from "./internal.js";
export { type Bump, type BumpOptions, bumpSkill, bumpTool } from "./publish/bump.js";
export {
  type BumpReport,
  bumpAll,
  bumpChanged,
  bumpNamed,
  bumpNamedTool,
  type ChangedBumpReport,
  type OwnBumpOptions,
} from "./publish/bump-own.js";
export {
  type DeprecationReport,
  type DeprecationRequest,
  deprecateReleases,
} from "./publish/deprecate.js";
export {
  type Publication,
  type PublishOptions,
  type PublishReport,
  publishSkills,
} from "./publish/publish.js";
export { type Yank, yankRelease } from "./publish/yank.js";
export type { CatalogEntry, Marks, Release } from "./registries/registry.js";
export {
  createResolver,
  type ResolvedSource,
  type Resolver,
  type Revision,
  resolveSource,
} from "./resolve.js";
export { searchRegistry } from "./search.js";
export type { SourceOptions, SourceSkill } from "./sources/source.js";
export type { Wait } from "./waiting.js";
