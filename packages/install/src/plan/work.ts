import type { RequestChanges } from "@skillberth/review";
import type { LockEntry, Side } from "@skillberth/standing";
import type { Review } from "@skillberth/trust";
import type { Scope, Workspace } from "@skillberth/workspace";
import type { FollowingChanges } from "../follow/changes.js";
import type { HeldTrees } from "./held-trees.js";
import type { Plan, PlannedWrite, ReceiptLine } from "./model.js";

/** What `applyPlan` needs, kept where no caller can make or change it. */
export interface Work {
  workspace: Workspace;
  scope: Scope;
  dryRun: boolean;
  steps: PlannedWrite[];
  /** The lock's entries as the plan saw them, for each skill that it considered. */
  seen: Map<string, LockEntry | null>;
  /** What the receipt says afterwards, also of folders that need no change. */
  receipt: Map<string, ReceiptLine>;
  prefer: Side | undefined;
  settlesLock: boolean;
  following: FollowingChanges;
  /** Signs the new reviews. It is put off until now, since it may ask for a passphrase or a touch. */
  reviews(): Promise<Review[]>;
  trees: HeldTrees;
  requests: RequestChanges;
}

const works = new WeakMap<Plan, Work>();

export function workOf(plan: Plan): Work {
  const work = works.get(plan);
  if (!work || work.dryRun) throw new TypeError("This is not a plan that can be applied");
  return work;
}

/** Makes a plan one that can be applied. */
export function withWork(plan: Plan, work: Work): Plan {
  works.set(plan, work);
  return plan;
}
