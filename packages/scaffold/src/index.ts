export {
  type CreatableType,
  type CreatePlan,
  type CreateRequest,
  createSkill,
  planSkill,
} from "./create.js";
export type { InputValue } from "./inputs.js";
export * from "./internal.js";
export { checkName } from "./names.js";
export { applyPlan, createFiles, type FilePlan } from "./plan.js";
export { markdownText } from "./render.js";
export { type CiRequest, planCi, planRepository, type RepositoryRequest } from "./repository.js";
