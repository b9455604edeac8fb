export { GUARDED_AGENTS } from "./adapters/index.js";
export { type Check, checkSkill } from "./check.js";
export { answerHook, type HookRequest } from "./hook/answer.js";
export type { Verdict } from "./hook/verdict.js";
/** @internal */
export { unguarded } from "./installed.js";
/** @internal */
export { callHash, dropIfOld, type GuardEvent, logFiles, readLog } from "./log.js";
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
/** @internal */
export { isGuarded, usesOf } from "./uses.js";
