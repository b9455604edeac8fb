import type { JudgeOptions } from "@skillberth/review";
import { consultReviewer, type Pipeline, withPipeline } from "@skillberth/review";
import { expected, type Hint, hinted } from "@skillberth/schema";
import {
  folderKey,
  type Lock,
  type LockEntry,
  Placements,
  type Side,
  sameEntry,
  storeFolder,
  type Targets,
} from "@skillberth/standing";
import type { Review } from "@skillberth/trust";
import type { Dispute, Settlement } from "@skillberth/versions";
import {
  checkoutOf,
  claimCheckout,
  loadConfig,
  recover,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import { FollowingChanges } from "../follow/changes.js";
import { changeFor, type Extras, type Transition } from "./change.js";
import { HeldTrees } from "./held-trees.js";
import type { Change, Failure, Plan, PlannedWrite, Unchanged } from "./model.js";
import { holdPermitted, type Permitted } from "./permitted.js";
import { type Intent, type Placed, place, type Site } from "./place.js";
import { PlannedRequests } from "./requests.js";
import { reviewsOf } from "./reviews.js";
import { withWork } from "./work.js";

export interface PlanOptions extends JudgeOptions {
  /** Replace edited and unmanaged folders. They are kept in a backup. */
  overwrite?: boolean;
  /** The side that wins a conflict: between local edits and new bytes, or between two branches' locks. */
  prefer?: Side;
  /** Chooses for each conflict between new bytes and the local edits in the copy at `folder`. */
  settle?: (dispute: Dispute, folder: string) => Settlement | undefined;
}

/** Collects one plan. Every operation adds to it in the same way. */
export class Planner implements Site {
  readonly workspace: Workspace;
  readonly scope: Scope;
  readonly lock: Lock;
  readonly placements: Placements;
  readonly targets: Targets;
  readonly limits: Site["limits"];
  readonly overwrite: boolean;
  readonly settle: PlanOptions["settle"];
  readonly warnings: string[] = [];
  readonly following = new FollowingChanges();
  readonly requests: PlannedRequests;
  readonly #dryRun: boolean;
  readonly #trees: HeldTrees;
  readonly #folders = new Map<string, string>();
  /** By folder name, the keys of its further builds. */
  readonly #builds = new Map<string, Set<string>>();
  readonly #planned = new Map<
    string,
    { change: Change; step: PlannedWrite; review: Review | null }
  >();
  readonly #receipt = new Map<string, Placed["receipt"]>();
  readonly #prefer: Side | undefined;
  readonly #unchanged = new Map<string, Unchanged>();
  #failures: Failure[] = [];

  static async open(options: PlanOptions): Promise<Planner> {
    const { workspace, scope } = options;
    if (!options.dryRun) {
      await recover(workspace, [scope]);
      // A plan names the backups that it uses up, and those must not be the original's.
      if (checkoutOf(workspace, scope).isCopy) await claimCheckout(workspace, scope);
    }
    return new Planner(options);
  }

  private constructor({
    workspace,
    scope,
    dryRun = false,
    overwrite = false,
    prefer,
    settle,
  }: PlanOptions) {
    this.workspace = workspace;
    this.scope = scope;
    this.overwrite = overwrite;
    this.settle = settle;
    this.placements = new Placements(workspace, scope, { prefer });
    this.lock = this.placements.lock;
    this.targets = this.placements.targets;
    this.warnings.push(...this.placements.warnings);
    this.#prefer = prefer;
    this.limits = loadConfig(workspace, scope).limits;
    this.#dryRun = dryRun;
    this.#trees = new HeldTrees(storeFolder(workspace), dryRun);
    this.requests = new PlannedRequests(this, this.#trees);
    for (const [name, entry] of this.lock) this.#note(name, entry);
  }

  /** The spelling under which the lock or this plan already has a folder of that name. */
  spell(name: string): string {
    return this.#folders.get(folderKey(name)) ?? name;
  }

  /** The entries for one folder name, as the plan so far leaves them. */
  buildsOf(folder: string): [string, LockEntry][] {
    return [folder, ...(this.#builds.get(folder) ?? [])].flatMap((key) => {
      const entry = this.#planned.has(key) ? this.changeOf(key)?.after : this.lock.get(key);
      return entry ? [[key, entry] as [string, LockEntry]] : [];
    });
  }

  agentsNamed({ agents = [], folder }: { agents?: readonly string[]; folder?: string }): string[] {
    return folder === undefined ? [...agents] : [...agents, this.targets.agentAt(folder)];
  }

  changeOf(name: string): Change | undefined {
    return this.#planned.get(name)?.change;
  }

  changes(): Change[] {
    return [...this.#planned.values()].map(({ change }) => change);
  }

  /** The lock as it will be once the plan so far is applied. */
  outcome(): Map<string, LockEntry> {
    const lock = new Map(this.lock);
    for (const { name, after } of this.changes()) {
      if (after) lock.set(name, after);
      else lock.delete(name);
    }
    return lock;
  }

  /** Plans a skill's folders and entry, if either has to change. Throws what is in the way. */
  async put(
    intent: Omit<Intent, "tree">,
    permitted?: Permitted,
    extras: Extras = {},
  ): Promise<Placed> {
    const placed = await place(this, { ...intent, tree: permitted?.assessment.skill.tree });
    this.record(intent, permitted, extras, placed);
    return placed;
  }

  /** Like `put`, for a caller that knows the spots to change, or that there are none. */
  record(
    intent: Transition,
    permitted?: Permitted,
    extras: Extras = {},
    { spots, receipt }: Omit<Placed, "kept"> = { spots: [], receipt: new Map() },
  ): void {
    const { name, before, after } = intent;
    this.#receipt.set(name, structuredClone(receipt));
    const review = permitted?.review ?? null;
    const isSame = spots.length === 0 && sameEntry(before, after) && !review && !extras.unparks;
    // Bytes that change nothing are held only if the cache has yet to learn of them.
    if (isSame && permitted?.from === "cache") return;
    const load = permitted ? holdPermitted(this.#trees, this, permitted) : null;
    if (isSame) return;

    const planned = changeFor(this.targets, intent, { spots, permitted, load }, extras);
    this.#planned.set(name, { ...planned, review });
    this.#note(name, after);
    this.#unchanged.delete(name);
  }

  /** Says why a skill is left alone, unless a change to it was planned after all. */
  leave(name: string, reason: Unchanged["reason"], message: string, hint?: Hint): void {
    if (this.#planned.has(name)) return;
    this.#unchanged.set(name, { name, reason, message, ...(hint && hinted(hint)) });
  }

  fail(name: string, error: unknown, facts: Omit<Failure, "name" | "error"> = {}): void {
    this.#failures.push({ name, error: expected(error), ...facts });
  }

  hasFailed(name: string): boolean {
    return this.#failures.some((failure) => failure.name === name);
  }

  failures(): readonly Failure[] {
    return this.#failures;
  }

  /** Leaves a skill as if it had not been considered. */
  passOver(name: string): void {
    this.withdraw(name);
    for (const { decision } of this.#failures.filter((it) => it.name === name)) {
      if (decision) this.requests.takeBack(decision.digest);
    }
    this.#failures = this.#failures.filter((it) => it.name !== name);
    this.leave(name, "not-chosen", "not chosen");
  }

  /** Takes a planned change back. */
  withdraw(name: string): void {
    this.#planned.delete(name);
    this.#receipt.delete(name);
    this.requests.reopen(name);
  }

  finish(judge?: Pipeline["judge"]): Plan {
    const { workspace, scope, warnings } = this;
    const planned = [...this.#planned.values()];
    const steps = planned.map(({ step }) => step);
    const { cosigned, sign } = reviewsOf(
      planned.flatMap(({ review }) => review ?? []),
      judge,
    );
    const requests = this.requests.changesWith(steps);
    const plan: Plan = {
      scope,
      changes: this.changes(),
      unchanged: [...this.#unchanged.values()],
      failures: this.#failures,
      requests: structuredClone(requests.left),
      settlesLock: this.placements.conflicted,
      ...(cosigned.length > 0 && { cosigned }),
      warnings,
    };
    const considered = [...plan.changes, ...plan.unchanged, ...plan.failures];
    return withWork(plan, {
      workspace,
      scope,
      dryRun: this.#dryRun,
      steps,
      seen: new Map(considered.map(({ name }) => [name, this.lock.get(name) ?? null])),
      receipt: new Map([...this.#receipt.values()].flatMap((lines) => [...lines])),
      prefer: this.#prefer,
      following: this.following,
      settlesLock: this.placements.conflicted,
      reviews: sign,
      trees: this.#trees,
      requests,
    });
  }

  #note(name: string, entry: LockEntry | null): void {
    this.#folders.set(folderKey(name), name);
    if (!entry?.folder) return;
    this.#builds.set(entry.folder, (this.#builds.get(entry.folder) ?? new Set<string>()).add(name));
  }
}

/**
 * Runs a planner that has bytes to judge, and closes what it opened. After a reviewer's answers
 * `fill` runs again, on the sources that are open already.
 */
export async function planWith(
  options: PlanOptions,
  fill: (planner: Planner, pipeline: Pipeline) => Promise<void>,
): Promise<Plan> {
  let planner = await Planner.open(options);
  return withPipeline(options, async (pipeline) => {
    for (;;) {
      planner.warnings.push(...pipeline.judge.policy.warnings);
      await fill(planner, pipeline);
      if (!(await consultReviewer(pipeline))) return planner.finish(pipeline.judge);
      planner = await Planner.open(options);
    }
  });
}
