import { unsafe } from "@skillberth/schema";
import {
  fingerprintOf,
  type Lock,
  readLock,
  readOccupant,
  recordPlaced,
  sameEntry,
} from "@skillberth/standing";
import { saveReviews } from "@skillberth/trust";
import { discard, exclusively, loadConfig, recover } from "@skillberth/workspace";
import { listBackups } from "../backups.js";
import type { Plan } from "../plan/model.js";
import { type Work, workOf } from "../plan/planner.js";
import { type Staged, stage } from "./stage.js";
import { Transaction } from "./transaction.js";

export interface ApplyOptions {
  onProgress?(name: string, total: number): void;
  /** Called once, if another process has to be waited for. */
  onWait?(): void;
}

export interface Applied {
  /** For each of the plan's changes, by name. */
  skills: Map<string, Staged>;
  warnings: string[];
}

/**
 * Makes all of a plan's changes or none. If the lock or a folder has changed since the plan was
 * made, it throws `plan-stale`: plan again.
 */
export async function applyPlan(plan: Plan, options: ApplyOptions = {}): Promise<Applied> {
  const work = workOf(plan);
  const { workspace, scope, steps, shelf } = work;
  if (steps.length === 0) {
    // What looked in the way may have been another process's change, half made.
    await recover(workspace, [scope]);
    checkFresh(work, readLock(scope));
    shelf.save();
    return { skills: new Map(), warnings: [] };
  }
  shelf.save();
  await saveReviews(scope, work.reviews);
  return exclusively(workspace, scope, () => transact(work, options), options.onWait);
}

function transact(work: Work, { onProgress }: ApplyOptions): Applied {
  const { workspace, scope, steps } = work;
  const lock = new Map(readLock(scope));
  checkFresh(work, lock);

  const skills = new Map<string, Staged>();
  const transaction = new Transaction(workspace, scope);
  let leftOver: string[];
  try {
    for (const step of steps) {
      const staged = stage(transaction, work, step);
      if (staged.entry) lock.set(step.name, staged.entry);
      else lock.delete(step.name);
      skills.set(step.name, staged);
      onProgress?.(step.name, steps.length);
    }
    const changed = steps.some(({ name, before }) => !sameEntry(before, lock.get(name) ?? null));
    transaction.commit(changed ? lock : null);
  } finally {
    leftOver = transaction.end();
  }

  recordPlaced(workspace, scope, steps);
  for (const { name, action } of steps) {
    if (!skills.get(name)?.backup || action === "disable") continue;
    const [, ...older] = listBackups(workspace, scope, name);
    const spent = older.filter(({ precious }) => !precious).map(({ folder }) => folder);
    leftOver.push(...spent.filter((folder) => !discard(folder)));
  }
  const warnings = leftOver.map((path) => `${path} is no longer needed, but could not be deleted.`);
  return { skills, warnings };
}

function checkFresh({ workspace, scope, seen, steps }: Work, lock: Lock): void {
  const { limits } = loadConfig(workspace, scope);
  const changed =
    [...seen].find(([name, entry]) => !sameEntry(entry, lock.get(name) ?? null))?.[0] ??
    steps.find(({ spots }) =>
      spots.some(({ path, found }) => fingerprintOf(readOccupant(path, limits)) !== found),
    )?.name;
  if (changed === undefined) return;
  const message = `${changed} was changed by something else after this was planned.`;
  throw unsafe("plan-stale", message, "No skill was touched. Run it again.");
}
