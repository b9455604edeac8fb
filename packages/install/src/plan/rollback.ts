import { type Assessment, type Pipeline, withPipeline } from "@skillberth/review";
import { advise, next, unsafe, usage } from "@skillberth/schema";
import { type LockEntry, selectEntries } from "@skillberth/standing";
import { type Backup, listBackups, PUT_BACK } from "../backups.js";
import { Demands } from "./demands.js";
import { EditCarrier } from "./edits.js";
import type { Plan } from "./model.js";
import type { Permitted } from "./permitted.js";
import { Planner, type PlanOptions, planWith } from "./planner.js";
import { nearbyOf, permitRecalled, recall, savedIn } from "./recall.js";

export interface RollbackOptions extends PlanOptions {
  /** The number of a backup. By default the newest. */
  to?: number;
}

/** Restores a backup, edits included. What it replaces becomes the newest backup in turn. */
export function planRollback(typed: string, options: RollbackOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const { workspace, scope } = planner;
    const { to } = options;
    // Each build numbers its own backups.
    const builds = to === undefined ? planner.buildsOf(typed).map(([key]) => key) : [];
    const saved = builds.filter((key) => listBackups(workspace, scope, key).length > 0);
    for (const name of saved.length > 0 ? saved : [typed])
      await rollBack(planner, pipeline, name, options);
  });
}

/** Reads, vets and decides on the bytes that a rollback would put in place. */
export async function assessBackup(typed: string, options: RollbackOptions): Promise<Assessment> {
  const planner = await Planner.open(options);
  const { name, backup } = chooseBackup(planner, typed, options.to);
  const { entry } = backup;
  if (!entry) {
    const message = `That backup is of a time before ${name} was installed.`;
    throw usage("backup-not-locked", message, "A rollback to it needs no review.");
  }
  const { assessment } = await withPipeline(options, (pipeline) =>
    recall(planner, pipeline, [name, entry], nearbyOf(backup)),
  );
  return assessment;
}

async function rollBack(
  planner: Planner,
  pipeline: Pipeline,
  typed: string,
  { to, prefer }: RollbackOptions,
): Promise<void> {
  const { name, before, backup } = chooseBackup(planner, typed, to);
  const after = backup.entry && { ...backup.entry, pinned: before?.pinned };
  const saved = savedIn(planner, pipeline, name, backup);
  let permitted: Permitted | undefined;
  if (after && !after.disabled) {
    const recalled = await recall(planner, pipeline, [name, after], nearbyOf(backup));
    permitted = permitRecalled(planner, pipeline, name, recalled);
  }
  const expendable = (digest: string): boolean => backup.wrote.includes(digest);
  const warnings: string[] = [];
  const incoming = permitted?.assessment.skill.tree;
  const edits =
    incoming &&
    new EditCarrier(
      planner,
      pipeline,
      { name, incoming, warnings },
      { prefer, store: backup.folder },
    );
  const onEdit = edits?.onEdit;
  await planner.put(
    { name, action: "rollback", before, after, saved, expendable, onEdit, carry: true },
    permitted,
    { consumes: backup.folder, warnings, merged: edits?.merged },
  );
  const demands = new Demands(planner.outcome());
  const provided = after?.name ?? name;
  if (demands.on(provided).some(({ range }) => !demands.isMet(provided, range))) {
    planner.warnings.push(demands.conflictOver(provided).message);
  }
  planner.leave(name, "current", "already as that backup has it");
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
    const hint = advise`Use ${next("enable", { subject: name, scope })} first.`;
    throw unsafe("skill-disabled", `${name} is disabled.`, hint);
  }
  const backup = backupsOf(name).find((it) =>
    number === undefined ? !["disable", PUT_BACK].includes(it.action) : it.number === number,
  );
  if (backup) return { name, before, backup };
  throw unsafe(
    "no-backup",
    `${name} has no ${number === undefined ? "earlier state" : `backup ${number}`} on this machine.`,
    advise`See its backups with ${next("list-backups", { subject: name, scope })}. To undo a first install, remove it.`,
  );
}
