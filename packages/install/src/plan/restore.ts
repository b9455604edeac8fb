// Restore and enable: each puts back bytes that were installed before, and each asks
// policy again, since it may have changed and the lock may have come from anyone.
import { existsSync } from "node:fs";
import { mapAhead, type Pipeline } from "@skillberth/review";
import { advise, next, unsafe, usage } from "@skillberth/schema";
import { type LockEntry, lockPath, selectEntries } from "@skillberth/standing";
import type { Backup } from "../backups.js";
import { planSets } from "../follow/sets.js";
import { Demands } from "./demands.js";
import { EditCarrier } from "./edits.js";
import type { Plan } from "./model.js";
import { parkedCopyOf, stillParked, strayWarnings, unpark } from "./parked.js";
import { enabled } from "./place.js";
import { type Planner, type PlanOptions, planWith } from "./planner.js";
import { nearbyOf, permitRecalled, type Recalled, recall } from "./recall.js";
import { disable, takeAway } from "./remove.js";

export interface RestoreOptions extends PlanOptions {
  /** By default all. */
  skills?: readonly string[];
  /** The exact bytes or a failure: an edited copy is in the way, instead of being left alone. */
  frozen?: boolean;
  /** Sets to follow from now on, by path or URL. Those that the lock follows need not be named. */
  sets?: readonly string[];
  /** For the skills that a set adds. */
  agents?: readonly string[];
  folder?: string;
}

interface Manner extends Pick<RestoreOptions, "frozen" | "prefer"> {
  action: "restore" | "enable";
}

/**
 * Makes the agents' folders what the lock says. The lock changes only if git left it in conflict,
 * or if a set that it follows has changed.
 */
export function planRestore(options: RestoreOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const { scope, lock, placements } = planner;
    const { skills = [], frozen, prefer } = options;
    if (frozen || !options.sets?.length) checkLock(planner, frozen);

    const isAll = skills.length === 0 || skills.includes("*");
    const dropped = [...placements.unwanted().keys()].filter(
      (name) => !lock.has(name) && (isAll || skills.includes(name)),
    );
    const locked = skills.filter((name) => !dropped.includes(name));
    if (isAll && !frozen) await planSets(planner, pipeline, options);
    const selected = isAll || locked.length > 0 ? selectEntries(scope, lock, locked) : [];
    const entries = selected.filter(([name]) => !planner.changeOf(name));

    for (const name of dropped) if (!planner.changeOf(name)) await takeAway(planner, name);
    for (const [name, entry] of entries) if (entry.disabled) await disable(planner, name, entry);
    const active = entries.filter(([, entry]) => !entry.disabled);
    await bringBack(planner, pipeline, active, { action: "restore", frozen, prefer });
    planner.warnings.push(...unmetNeeds(planner, active));
  });
}

export function planEnable(names: readonly string[], options: PlanOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const entries = selectEntries(planner.scope, planner.lock, names);
    for (const [name] of entries) planner.leave(name, "current", "already enabled");
    const disabled = entries.filter(([, entry]) => entry.disabled);
    await bringBack(planner, pipeline, disabled, { action: "enable", prefer: options.prefer });
  });
}

function checkLock({ scope, placements }: Planner, frozen = false): void {
  const path = lockPath(scope);
  if (frozen && placements.conflicted) {
    const hint = advise`Settle it with ${next("install-locked", { scope })}, and commit the lock.`;
    throw unsafe("lock-corrupt", `${path} holds a merge conflict.`, hint);
  }
  // A branch from before the first install has no lock, and wants none of the folders.
  if (existsSync(path) || (!frozen && placements.unwanted().size > 0)) return;
  const message = `There is no lock to restore from at ${path}.`;
  throw (frozen ? unsafe : usage)(
    "lock-missing",
    message,
    advise`Name a source: ${next("install")}.`,
  );
}

async function bringBack(
  planner: Planner,
  pipeline: Pipeline,
  entries: readonly [string, LockEntry][],
  manner: Manner,
): Promise<void> {
  const read = async (item: [string, LockEntry]): Promise<[Recalled, Backup | undefined]> => {
    // A folder that was disabled here comes back with its edits, whoever enabled it in the lock.
    const parked = parkedCopyOf(planner, item[0]);
    return [await recall(planner, pipeline, item, parked && nearbyOf(parked)), parked];
  };

  for await (const [item, result] of mapAhead(entries, read)) {
    pipeline.options.onProgress?.(item[0], entries.length);
    if (result.status === "rejected") planner.fail(item[0], result.reason);
    else await putBack(planner, pipeline, item, result.value, manner);
  }
}

async function putBack(
  planner: Planner,
  pipeline: Pipeline,
  [name, before]: readonly [string, LockEntry],
  [recalled, waiting]: readonly [Recalled, Backup | undefined],
  { action, frozen, prefer }: Manner,
): Promise<void> {
  const { skill, decision, report } = recalled.assessment;
  const after = enabled(before);
  const isSought = action === "enable" || planner.placements.parked.has(name);
  const warnings = isSought && !waiting ? strayWarnings(planner, name) : [];
  const parked = frozen ? undefined : waiting;
  if (frozen && waiting?.precious) planner.warnings.push(stillParked(planner, name, waiting));
  const edits = new EditCarrier(
    planner,
    pipeline,
    { name, incoming: skill.tree, warnings },
    { prefer, store: parked?.folder },
  );
  // For enable it only clears the way for the parked copy.
  const isExact = action === "restore" && planner.overwrite;
  try {
    const permitted = permitRecalled(planner, pipeline, name, recalled);
    const { saved, consumes } = parked
      ? unpark(planner, pipeline, [name, after], parked, { warnings, isExact })
      : {};
    const onEdit = frozen ? undefined : edits.onEdit;
    const { kept } = await planner.put(
      { name, action, before, after, saved, onEdit, exact: frozen, carry: !planner.overwrite },
      permitted,
      {
        consumes,
        unparks: parked !== undefined || (!waiting && planner.placements.parked.has(name)),
        warnings,
        merged: edits.merged,
      },
    );
    planner.warnings.push(...kept.map((path) => `${path} has local edits, and was left as it is.`));
    if (kept.length > 0) planner.leave(name, "edited", "edited here");
    else planner.leave(name, "current", "as locked");
  } catch (error) {
    planner.fail(name, error, { decision, report, conflicts: edits.conflicts });
  }
}

function unmetNeeds({ lock }: Planner, entries: readonly [string, LockEntry][]): string[] {
  const demands = new Demands(lock);
  return entries.flatMap(([name, { requires = {} }]) =>
    Object.entries(requires)
      .filter((need) => !demands.isMet(...need))
      .map((need) => `${name} needs ${need.join(" ")}, which the lock does not have.`),
  );
}
