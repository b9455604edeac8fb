// What changes a lock and its folders. Each is one plan of the packages, applied.
import {
  applyPlan,
  eventsOf,
  type Failure,
  type Plan,
  type PlanOptions,
  planAddition,
  planDisable,
  planEnable,
  planImport,
  planPin,
  planRemove,
  planRestore,
  planRollback,
  type Unchanged,
  warningsOf,
} from "@skillberth/install";
import { advise, type Hint, hintOf, next, unsafe } from "@skillberth/schema";
import { readLock } from "@skillberth/standing";
import type { Scope } from "@skillberth/workspace";
import { Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { link, STEPS } from "../steps/questions.js";
import { remarkOn } from "../steps/wording.js";
import { type Done, type Remark, reviewPath, type ScopeKind } from "../wire.js";
import { scopeIn, writing } from "./acting.js";
import { Disputes } from "./disputes.js";

type Options = PlanOptions & { dependencies?: false; allowDowngrade: boolean };
type Planner = (name: string, options: Options, input: Input) => Promise<Plan>;

const PLANNERS: Readonly<Record<string, Planner>> = {
  remove: (name, options) => planRemove([name], options),
  restore: (name, options) => planRestore({ ...options, skills: [name] }),
  adopt: (name, options) => planImport([name], options),
  enable: (name, options) => planEnable([name], options),
  unpin: (name, options) => planPin([name], null, options),
  pin: (name, options, input) =>
    planPin([name], { reason: input.optionalText("reason")?.trim() || undefined }, options),
  disable: (name, options) => planDisable([name], options),
  decline: (name, options, input) =>
    planAddition(name, { ...options, decline: true, latest: input.flag("latest") }),
  rollback: (name, options, input) =>
    planRollback(name, { ...options, to: input.optionalInteger("backup") }),
};

const PAST: Readonly<Record<string, string>> = {
  install: "Installed",
  update: "Updated",
  restore: "Restored",
  rollback: "Rolled back",
  remove: "Removed",
  import: "Adopted",
  enable: "Enabled",
  disable: "Disabled",
  pin: "Pinned",
  unpin: "Unpinned",
};

export function lockRoutes(live: LiveLibrary): Hono {
  const routes = new Hono();
  for (const [operation, plan] of Object.entries(PLANNERS)) {
    const act = (_: LiveLibrary, input: Input): Promise<Done> =>
      carryOut(live, input, (options) => plan(input.text("name"), options, input));
    routes.post(`/lock/${operation}`, writing(live, act));
  }
  return routes.post("/lock/follow", writing(live, follow));
}

/** A batch is decided per skill, so one that fails holds no other back. */
async function follow(live: LiveLibrary, input: Input): Promise<Done> {
  const options = optionsIn(live, input);
  const plan = await planRestore({ ...options, frozen: input.flag("frozen") });
  const { changes, warnings, steps } = await applied(live, plan);
  live.centrals.news.forgetSets(options.scope);
  const failed = plan.failures.map((failure) => remarkOnFailure(failure, options.scope));
  const kept = plan.unchanged.filter(({ reason }) => reason !== "current").map(sentenceOf);
  const settled = failed.length + kept.length === 0 ? "The folders are as the lock says." : "";
  return {
    message: `${changes} ${settled}`.trim() || "Nothing was changed.",
    warnings: [...failed, ...kept, ...warnings],
    steps,
  };
}

function remarkOnFailure({ name, error }: Failure, scope: Scope): Remark {
  // What a set has gained is in no lock yet, and is reviewed at its source.
  if (!readLock(scope).has(name)) return remarkOn(error);
  const review = { kind: "locked", scope: scope.kind, name } as const;
  // A side is chosen only where both can be seen.
  if (error.code === "merge-conflict") {
    return { text: error.message, steps: [link("Review and merge", reviewPath(review))] };
  }
  return remarkOn(error, { review, request: { path: "/lock/restore", body: review } });
}

/** With the answers that the dialog has gathered so far. */
function optionsIn(live: LiveLibrary, input: Input): Options {
  return {
    workspace: live.workspace,
    scope: scopeIn(live, input),
    registry: input.optionalText("registry")?.trim() || undefined,
    overwrite: input.flag("overwrite"),
    allowDowngrade: input.flag("allowDowngrade"),
    prefer: input.optionalChoice("prefer", ["local", "incoming"]),
    ...(input.flag("noDeps") && { dependencies: false }),
  };
}

/** Applies the plan only if it is whole. */
export async function carryOut(
  live: LiveLibrary,
  input: Input,
  plan: (options: Options) => Promise<Plan>,
): Promise<Done> {
  const disputes = new Disputes(live.workspace, input);
  const planned = await plan({ ...optionsIn(live, input), settle: disputes.settle });
  disputes.assertSettled();
  const [failure] = planned.failures;
  if (failure) throw failure.error;
  if (planned.changes.length === 0)
    for (const left of planned.unchanged) refuseHeldBack(left, planned.scope.kind);
  const { changes, ...done } = await applied(live, planned);
  const left = planned.unchanged.map(sentenceOf);
  const isGone = planned.changes.some(({ action }) => action === "remove" || action === "disable");
  return {
    ...done,
    message: [changes, ...left].join(" ").trim(),
    ...(isGone && { href: "/skills" }),
  };
}

/** Nothing would happen, and the user asked for something to. */
function refuseHeldBack(left: Unchanged, scope: ScopeKind): void {
  const { name, reason, message, hint, advice } = left;
  const it = { subject: name, scope };
  const problem = (fact: string, way: Hint) => unsafe(`left-${reason}`, `${name} ${fact}.`, way);
  if (reason === "pinned") throw problem(`is ${message}`, advise`Use ${next("unpin", it)} first.`);
  if (reason === "disabled") throw problem("is disabled", advise`Use ${next("enable", it)} first.`);
  if (reason === "edited") {
    const overwrite = next("repeat", { overwrite: true });
    throw problem(
      "has these bytes, with local edits",
      advise`${overwrite} moves the edits to a backup.`,
    );
  }
  if (["ahead", "no-source", "out-of-range", "waiting", "deleted"].includes(reason))
    throw problem(`was left as it is: ${message}`, hint ? hintOf({ hint, advice }) : "");
}

function sentenceOf({ name, reason, message }: Unchanged): string {
  return reason === "declined" ? `Declined ${name}.` : `${name} was left as it is: ${message}.`;
}

async function applied(
  live: LiveLibrary,
  plan: Plan,
): Promise<Omit<Done, "message"> & { changes: string }> {
  const { changes, scope } = plan;
  const outcome = await applyPlan(plan);
  await live.options.onEvents?.(eventsOf(plan));
  const waysBack = changes.flatMap(({ action, name, displaced }) => {
    if (action === "disable") return STEPS.enable({ name, scope: scope.kind });
    return action === "remove" || displaced.length > 0
      ? STEPS.rollBack({ name, scope: scope.kind })
      : [];
  });
  return {
    changes: changes.map(({ action, name }) => `${PAST[action] ?? "Changed"} ${name}.`).join(" "),
    warnings: warningsOf(plan, outcome),
    // Several would all have one label.
    steps: waysBack.length === 1 ? waysBack : [],
  };
}
