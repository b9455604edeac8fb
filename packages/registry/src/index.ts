export { fetchBytes, type HttpOptions } from "./http/client.js";
export type { CatalogEntry, Release } from "./registries/registry.js";
export {
  createResolver,
  type ResolvedSource,
  type Resolver,
  type Revision,
  resolveSource,
} from "./resolve.js";
export { searchRegistry } from "./search.js";
export type { SourceOptions, SourceSkill } from "./sources/source.js";
