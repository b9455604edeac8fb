export type { Host } from "./extend/child.js";
export type { Cleared, Extension, Operation } from "./extend/consent.js";
export { type HandlerCall, openHandler, runOperation } from "./extend/handlers.js";
export { type HookEvent, type HookRun, runHooks } from "./extend/hooks.js";
export { applyReload, planReload, type ReloadOptions, type ReloadPlan } from "./extend/reload.js";
