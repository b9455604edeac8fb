import { fileRequests } from "@skillberth/review";
import { messageOf, systemCode, unsafe } from "@skillberth/schema";
import {
  LOCK_FORMAT,
  lockPath,
  markOf,
  Placements,
  readOccupant,
  sameEntry,
  toStoredLock,
  writeReceipt,
} from "@skillberth/standing";
import { type Review, reviewFiles, saveReviews } from "@skillberth/trust";
import {
  loadConfig,
  noteInUse,
  pruneStore,
  recover,
  type Transaction,
  transact,
} from "@skillberth/workspace";
import type { Plan } from "../plan/model.js";
import { type Work, workOf } from "../plan/work.js";
import { type Staged, stage } from "./stage.js";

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
  const applied = await change(work, options);
  try {
    await fileRequests(work, work.requests);
  } catch (error) {
    if (!systemCode(error)) throw error;
    applied.warnings.push(`The requests for a review could not be written: ${messageOf(error)}.`);
  }
  return applied;
}

async function change(work: Work, options: ApplyOptions): Promise<Applied> {
  const { workspace, scope, steps, trees } = work;
  const reviews = await work.reviews();
  if (steps.length === 0 && !work.settlesLock && work.following.isEmpty) {
    await saveReviews(scope, reviews, { workspace });
    return confirm(work, options);
  }
  trees.save();

  const warnings: string[] = [];
  const skills = await transact(
    workspace,
    scope,
    (transaction) => stageAll(transaction, work, options, reviews),
    {
      onWait: options.onWait,
      onLeftOver: (path) => warnings.push(`${path} is no longer needed, but could not be deleted.`),
    },
  );
  pruneStore(workspace);
  return { skills, warnings };
}

/** With nothing to change, the receipt may still have to learn that the folders are in step. */
async function confirm(work: Work, { onWait }: ApplyOptions): Promise<Applied> {
  const { workspace, scope, receipt, trees } = work;
  // What looked in the way may have been another process's change, half made.
  await recover(workspace, [scope]);
  const placements = freshPlacements(work);
  trees.save();

  const warnings: string[] = [];
  try {
    if ([...receipt].some(([path, placed]) => !placements.records(path, placed))) {
      await transact(workspace, scope, (transaction) => stageAll(transaction, work, {}), {
        onWait,
      });
    }
  } catch (error) {
    // As in a checkout that is mounted read-only.
    if (!systemCode(error)) throw error;
    warnings.push(`What is installed here could not be noted: ${messageOf(error)}.`);
  }
  return { skills: new Map(), warnings };
}

function stageAll(
  transaction: Transaction,
  work: Work,
  { onProgress }: ApplyOptions,
  reviews: readonly Review[] = [],
): Applied["skills"] {
  const { scope, steps } = work;
  const placements = freshPlacements(work);
  const lock = new Map(placements.lock);
  const parked = new Map(placements.parked);

  const skills = new Map<string, Staged>();
  for (const step of steps) {
    const staged = stage(transaction, work, step);
    if (staged.entry) lock.set(step.name, staged.entry);
    else lock.delete(step.name);
    if (step.unparks) parked.delete(step.name);
    if (staged.parkedAt) parked.set(step.name, staged.parkedAt);
    skills.set(step.name, staged);
    onProgress?.(step.name, steps.length);
  }
  writeReceipt(transaction, work, { folders: placements.receiptWith(work.receipt), parked });
  const coming = steps.flatMap(({ after }) => after?.digest ?? []);
  noteInUse(transaction, work.workspace, scope, coming);
  const changed = steps.some(({ name, before }) => !sameEntry(before, lock.get(name) ?? null));
  if (changed || placements.conflicted || !work.following.isEmpty) {
    const document = work.following.appliedTo({ ...placements.document, lock });
    transaction.writeDocument(LOCK_FORMAT, lockPath(scope), toStoredLock(document));
  }
  for (const { path, text } of reviewFiles(scope, reviews)) transaction.writeFile(path, text);
  return skills;
}

/** The scope as it is now. Throws if the plan no longer fits it. */
function freshPlacements({ workspace, scope, seen, steps, prefer }: Work): Placements {
  const placements = new Placements(workspace, scope, { prefer });
  const { lock } = placements;
  const { limits } = loadConfig(workspace, scope);
  const changed =
    [...seen].find(([name, entry]) => !sameEntry(entry, lock.get(name) ?? null))?.[0] ??
    steps.find(({ spots }) =>
      spots.some(({ path, found }) => markOf(readOccupant(path, limits)) !== found),
    )?.name;
  if (changed === undefined) return placements;
  const message = `${changed} was changed by something else after this was planned.`;
  throw unsafe("plan-stale", message, "No skill was touched. Run it again.");
}
