export { fetchBytes, type HttpOptions } from "./http/client.js";
export {
  createResolver,
  type ResolvedSource,
  type Resolver,
  type Revision,
  resolveSource,
} from "./resolve.js";
export type { SourceOptions, SourceSkill } from "./sources/source.js";
