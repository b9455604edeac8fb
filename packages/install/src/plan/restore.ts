// Restore, enable and rollback: each puts back bytes that were installed before, and each asks
// policy again, since it may have changed and the lock may have come from anyone.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Backup, listBackups } from "../backups.js";
import { unsafe, usage } from "../failures.js";
import { type LockEntry, lockPath, selectEntries } from "../lock.js";
import { readOccupant } from "../occupant.js";
import { mapAhead } from "../pipeline/ahead.js";
import type { Pipeline } from "../pipeline/assess.js";
import { readStored, storeFolder } from "../store.js";
import { Demands } from "./demands.js";
import type { Plan } from "./model.js";
import { enabled, type Placement } from "./place.js";
import { type Permitted, type Planner, type PlanOptions, planWith } from "./planner.js";
import { type Nearby, type Recalled, recall } from "./recall.js";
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

export interface RollbackOptions extends PlanOptions {
  /** The number of a backup. By default the newest. */
  to?: number;
}

/** Restores a backup, edits included. What it replaces becomes the newest backup in turn. */
export function planRollback(typed: string, options: RollbackOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const { name, before, backup } = chooseBackup(planner, typed, options.to);
    const after = backup.entry && { ...backup.entry, pinned: before?.pinned };
    const saved = savedIn(planner, pipeline, name, backup);
    let permitted: Permitted | undefined;
    if (after && !after.disabled) {
      const recalled = await recall(planner, pipeline, [name, after], nearbyOf(backup));
      permitted = { ...recalled, ...pipeline.judge.permit(recalled.assessment) };
    }
    const expendable = (digest: string): boolean => backup.wrote.includes(digest);
    const onEdit = before?.digest === after?.digest ? keep : undefined;
    planner.put(
      { name, action: "rollback", before, after, saved, expendable, onEdit, carry: true },
      permitted,
      { consumes: backup.folder },
    );
    const demands = new Demands(planner.outcome());
    const provided = after?.name ?? name;
    if (demands.on(provided).some(({ range }) => !demands.isMet(provided, range))) {
      planner.warnings.push(demands.conflictOver(provided).message);
    }
    planner.leave(name, "current", "already as that backup has it");
  });
}

async function bringBack(
  planner: Planner,
  pipeline: Pipeline,
  entries: readonly [string, LockEntry][],
  { action, frozen = false }: { action: "restore" | "enable"; frozen?: boolean },
): Promise<void> {
  const { workspace, scope } = planner;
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
      const permitted = { ...recalled, ...pipeline.judge.permit(recalled.assessment) };
      const fits = parked?.entry?.digest === before.digest;
      const warnings =
        parked?.precious && !fits ? [`Its earlier edits are in ${parked.folder}.`] : [];
      const placement: Placement = {
        name,
        action,
        before,
        after: enabled(before),
        saved: parked && fits ? savedIn(planner, pipeline, name, parked) : undefined,
        carry: !planner.overwrite,
        // Bytes as some source gave them are an older version, from before the lock was pulled.
        expendable: (digest) => isFromSource(planner, name, before, digest),
        onEdit: frozen ? undefined : keep,
      };
      const consumes = parked && fits ? parked.folder : undefined;
      const [edited] = planner.put(placement, permitted, { consumes, warnings }).kept;
      if (edited) planner.warnings.push(`${edited} has local edits, and was left as it is.`);
      planner.leave(name, edited ? "edited" : "current", edited ? "edited here" : "as locked");
    } catch (error) {
      planner.fail(name, error, { decision, report });
    }
  }
}

function isFromSource(
  { workspace }: Planner,
  name: string,
  entry: LockEntry,
  digest: string,
): boolean {
  const { receipts = [] } = readStored(storeFolder(workspace), digest) ?? {};
  return receipts.some((receipt) => receipt.name === (entry.name ?? name));
}

function chooseBackup(
  planner: Planner,
  typed: string,
  number: number | undefined,
): { name: string; before: LockEntry | null; backup: Backup } {
  const { workspace, scope, lock } = planner;
  const backupsOf = (name: string): Backup[] => listBackups(workspace, scope, name);
  // A removed skill has backups and no entry.
  const [name = typed] =
    backupsOf(typed).length > 0 ? [] : (selectEntries(scope, lock, [typed])[0] ?? []);
  const before = lock.get(name) ?? null;
  if (before?.disabled) {
    throw unsafe("skill-disabled", `${name} is disabled.`, "Run `skillberth enable` first.");
  }
  const backup = backupsOf(name).find((it) =>
    number === undefined ? it.action !== "disable" : it.number === number,
  );
  if (backup) return { name, before, backup };
  throw unsafe(
    "no-backup",
    `${name} has no ${number === undefined ? "earlier state" : `backup ${number}`} on this machine.`,
    "`skillberth rollback <name> --list` shows its backups. To undo a first install, remove it.",
  );
}

function savedIn(
  { limits }: Planner,
  { judge }: Pipeline,
  name: string,
  backup: Backup,
): Placement["saved"] {
  const saved = nearbyOf(backup).folders.map((path, index) => {
    const occupant = readOccupant(path, limits);
    if (occupant.kind === "folder") judge.refuseBanned(occupant.tree, name);
    return [backup.saved[index] as string, { path, occupant }] as const;
  });
  return new Map(saved.filter(([, { occupant }]) => occupant.kind !== "nothing"));
}

function nearbyOf({ folder, saved }: Backup): Nearby {
  return { store: folder, folders: saved.map((_, index) => join(folder, String(index))) };
}

function keep(): "keep" {
  return "keep";
}
