// What changes a lock and its folders. Each is one plan of the packages, applied.
import {
  applyPlan,
  eventsOf,
  type Plan,
  type PlanOptions,
  planEnable,
  planImport,
  planPin,
  planRemove,
  planRestore,
  planRollback,
  type Unchanged,
} from "@skillberth/install";
import { advise, type Hint, hintOf, next, unsafe } from "@skillberth/schema";
import type { Dispute } from "@skillberth/versions";
import { Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { STEPS } from "../steps.js";
import type { Done, ScopeKind } from "../wire.js";
import { DetailedError } from "../wording.js";
import { scopeIn, writing } from "./acting.js";

type Options = PlanOptions & { dependencies?: false; allowDowngrade: boolean };
type Planner = (name: string, options: Options, input: Input) => Promise<Plan>;

const PLANNERS: Readonly<Record<string, Planner>> = {
  remove: (name, options) => planRemove([name], options),
  restore: (name, options) => planRestore({ ...options, skills: [name] }),
  adopt: (name, options) => planImport([name], options),
  enable: (name, options) => planEnable([name], options),
  unpin: (name, options) => planPin([name], null, options),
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
  unpin: "Unpinned",
};

export function lockRoutes(live: LiveLibrary): Hono {
  const routes = new Hono();
  for (const [operation, plan] of Object.entries(PLANNERS)) {
    const act = (_: LiveLibrary, input: Input): Promise<Done> =>
      carryOut(live, input, (options) => plan(input.text("name"), options, input));
    routes.post(`/lock/${operation}`, writing(live, act));
  }
  return routes;
}

/** Plans with the answers that the dialog has gathered so far, and applies the plan if it is whole. */
export async function carryOut(
  live: LiveLibrary,
  input: Input,
  plan: (options: Options) => Promise<Plan>,
): Promise<Done> {
  const disputes = new Map<string, Dispute>();
  const planned = await plan({
    workspace: live.workspace,
    scope: scopeIn(live, input),
    overwrite: input.flag("overwrite"),
    allowDowngrade: input.flag("allowDowngrade"),
    prefer: input.optionalChoice("prefer", ["local", "incoming"]),
    ...(input.flag("noDeps") && { dependencies: false }),
    settle(dispute) {
      disputes.set(dispute.id, dispute);
      return input.optionalChoice(`settle-${dispute.id}`, ["local", "incoming", "both"]);
    },
  });
  const [failure] = planned.failures;
  if (failure?.error.code === "merge-conflict") {
    const message = `${failure.name} was changed both here and at its source.`;
    const hint = "Choose for each conflict. The rest is merged, and a backup is kept.";
    throw new DetailedError(unsafe("merge-conflict", message, hint), {
      disputes: [...disputes.values()],
    });
  }
  if (failure) throw failure.error;
  if (planned.changes.length === 0)
    for (const left of planned.unchanged) refuseHeldBack(left, planned.scope.kind);
  return applied(live, planned);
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
  if (reason === "ahead") {
    const steps = [{ label: "Downgrade", repeat: { allowDowngrade: "yes" } }];
    const older = problem(
      "has a higher version here than at its source",
      "“Downgrade” takes the source's.",
    );
    throw new DetailedError(older, { steps });
  }
  if (hint) throw problem(`was left as it is: ${message}`, hintOf({ hint, advice }));
}

async function applied(live: LiveLibrary, plan: Plan): Promise<Done> {
  const { changes, unchanged, scope } = plan;
  const outcome = await applyPlan(plan);
  await live.options.onEvents?.(eventsOf(plan));
  const sentences = [
    ...changes.map(({ action, name }) => `${PAST[action] ?? "Changed"} ${name}.`),
    ...unchanged.map(({ name, message }) => `${name} was left as it is: ${message}.`),
  ];
  const undoable = changes.filter(
    ({ action, displaced }) => action === "remove" || displaced.length > 0,
  );
  return {
    message: sentences.join(" "),
    warnings: [plan, ...changes, outcome].flatMap((part) => part.warnings),
    steps: undoable.map(({ name }) => STEPS.rollBack({ name, scope: scope.kind })),
    ...(changes.some(({ action }) => action === "remove") && { href: "/skills" }),
  };
}
