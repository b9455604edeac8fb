// Restore and enable: each puts back bytes that were installed before, and each asks
// policy again, since it may have changed and the lock may have come from anyone.
import { existsSync } from "node:fs";
import type { SkillTree } from "@skillberth/bundle";
import type { Pipeline } from "@skillberth/review";
import { mapAhead } from "@skillberth/review";
import { unsafe, usage } from "@skillberth/schema";
import {
  getTree,
  type LockEntry,
  lockPath,
  readPlaced,
  receiptsFor,
  selectEntries,
} from "@skillberth/standing";
import { type Conflict, mergeTrees } from "@skillberth/versions";
import { type Backup, listBackups, strayBackups } from "../backups.js";
import { Demands } from "./demands.js";
import type { Plan } from "./model.js";
import { enabled, type Placement } from "./place.js";
import { type Planner, type PlanOptions, planWith } from "./planner.js";
import { nearbyOf, permitRecalled, type Recalled, recall, savedIn } from "./recall.js";
import { disable } from "./remove.js";

export interface RestoreOptions extends PlanOptions {
  /** By default all. */
  skills?: readonly string[];
  /** The exact bytes or a failure: an edited copy is in the way, instead of being left alone. */
  frozen?: boolean;
}

/** Makes the agents' folders what the lock says. The lock itself never changes. */
export function planRestore(options: RestoreOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const { scope, lock } = planner;
    if (!existsSync(lockPath(scope))) {
      const fail = options.frozen ? unsafe : usage;
      const message = `There is no lock to restore from at ${lockPath(scope)}.`;
      throw fail("lock-missing", message, "Name a source: `skillberth install <source>`.");
    }
    const entries = selectEntries(scope, lock, options.skills ?? []);
    for (const [name, entry] of entries) if (entry.disabled) disable(planner, name, entry);
    const active = entries.filter(([, entry]) => !entry.disabled);
    await bringBack(planner, pipeline, active, { action: "restore", frozen: options.frozen });

    const demands = new Demands(lock);
    for (const [name, { requires = {} }] of active) {
      for (const need of Object.entries(requires).filter((it) => !demands.isMet(...it))) {
        planner.warnings.push(`${name} needs ${need.join(" ")}, which the lock does not have.`);
      }
    }
  });
}

export function planEnable(names: readonly string[], options: PlanOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const entries = selectEntries(planner.scope, planner.lock, names);
    for (const [name] of entries) planner.leave(name, "current", "already enabled");
    const disabled = entries.filter(([, entry]) => entry.disabled);
    await bringBack(planner, pipeline, disabled, { action: "enable" });
  });
}

async function bringBack(
  planner: Planner,
  pipeline: Pipeline,
  entries: readonly [string, LockEntry][],
  { action, frozen = false }: { action: "restore" | "enable"; frozen?: boolean },
): Promise<void> {
  const { workspace, scope } = planner;
  const placed = readPlaced(workspace, scope);
  // A folder that was disabled here comes back with its edits, whoever enabled it in the lock.
  const parkedFor = (name: string): Backup | undefined =>
    frozen ? undefined : listBackups(workspace, scope, name).find((it) => it.action === "disable");
  const read = async (item: [string, LockEntry]): Promise<[Recalled, Backup | undefined]> => {
    const parked = parkedFor(item[0]);
    return [await recall(planner, pipeline, item, parked && nearbyOf(parked)), parked];
  };

  for await (const [[name, before], result] of mapAhead(entries, read)) {
    pipeline.options.onProgress?.(name, entries.length);
    if (result.status === "rejected") {
      planner.fail(name, result.reason);
      continue;
    }
    const [recalled, parked] = result.value;
    const { decision, report } = recalled.assessment;
    try {
      const permitted = permitRecalled(planner, pipeline, name, recalled);
      const merged: string[] = [];
      const fits = parked?.entry?.digest === before.digest;
      const warnings =
        parked?.precious && !fits ? [`Its earlier edits are in ${parked.folder}.`] : [];
      if (action === "enable" && !parked) warnings.push(...strayWarnings(planner, name));
      const catchUp = (local: SkillTree, path: string): SkillTree | "keep" => {
        const started = placed.get(name) ?? before.digest;
        const base = started === before.digest ? null : getTree(workspace, started);
        if (!base) return "keep";
        const merge = mergeTrees({ base, local, incoming: recalled.assessment.skill.tree });
        if (merge.conflicts.length > 0) throw editsBehind(name, path, merge.conflicts);
        pipeline.judge.refuseBanned(merge.tree, name);
        merged.push(...merge.kept.filter((file) => !merged.includes(file)));
        return merge.tree.digest === local.digest ? "keep" : merge.tree;
      };
      const placement: Placement = {
        name,
        action,
        before,
        after: enabled(before),
        saved: parked && fits ? savedIn(planner, pipeline, name, parked) : undefined,
        carry: !planner.overwrite,
        // Bytes as some source gave them are an older version, from before the lock was pulled.
        expendable: (digest) => isFromSource(planner, name, before, digest),
        onEdit: frozen ? undefined : catchUp,
      };
      const consumes = parked && fits ? parked.folder : undefined;
      const [edited] = planner.put(placement, permitted, { consumes, warnings, merged }).kept;
      if (edited) planner.warnings.push(`${edited} has local edits, and was left as it is.`);
      planner.leave(name, edited ? "edited" : "current", edited ? "edited here" : "as locked");
    } catch (error) {
      planner.fail(name, error, { decision, report });
    }
  }
}

function strayWarnings({ workspace, scope }: Planner, name: string): string[] {
  return strayBackups(workspace, scope, name)
    .filter(({ action }) => action === "disable")
    .map(
      ({ saved, folder }) =>
        `It was disabled with edits at ${saved[0]}, which is gone. If this project lay there, copy them from ${folder}.`,
    );
}

function editsBehind(name: string, path: string, conflicts: readonly Conflict[]): Error {
  return unsafe(
    "merge-conflict",
    `The lock has moved ${name} to another version, which conflicts with the edits in ${path}: ${conflicts.map((it) => it.path).join(", ")}. It was left as it is.`,
    "--overwrite writes the locked version and keeps your folder in a backup, to copy the edits from.",
  );
}

function isFromSource(
  { workspace }: Planner,
  name: string,
  entry: LockEntry,
  digest: string,
): boolean {
  return receiptsFor(workspace, digest).some((receipt) => receipt.name === (entry.name ?? name));
}
