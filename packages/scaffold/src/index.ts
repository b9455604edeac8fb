export {
  type CreatableType,
  type CreatePlan,
  type CreateRequest,
  createSkill,
  planSkill,
} from "./create.js";
export { originOfProgram } from "./distribution.js";
export type { InputValue } from "./inputs.js";
export { checkName } from "./names.js";
export { applyPlan, createFiles, type FilePlan, stageFiles } from "./plan.js";
export { markdownText } from "./render.js";
export { type CiRequest, planCi, planRepository, type RepositoryRequest } from "./repository.js";
