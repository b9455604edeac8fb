export { GUARDED_AGENTS } from "./adapters/index.js";
export { type Check, checkSkill } from "./check.js";
export { answerHook, type HookRequest } from "./hook/answer.js";
export type { Verdict } from "./hook/verdict.js";
export * from "./internal.js";
export {
  applyGuardPlan,
  type GuardOptions,
  type GuardPlan,
  type InstallOptions,
  managedSettings,
  planInstall,
  planRemoval,
  releaseSwitches,
} from "./plan.js";
export type { RefusedSkill } from "./refused.js";
export { type GuardStatus, guardStatus, type HookStatus, noticesOn } from "./status.js";
