import type { SkillTree } from "@skillberth/bundle";
import type { Assessment, JudgeOptions, Offer, Options, Permit } from "@skillberth/review";
import {
  consultReviewer,
  type InstallRequest,
  openPipeline,
  type Pipeline,
  planRequests,
  type RequestChanges,
  requestFor,
} from "@skillberth/review";
import { checkPortability, expected, type Hint, hinted } from "@skillberth/schema";
import {
  type Arrival,
  folderKey,
  type Lock,
  type LockEntry,
  libraryOf,
  Placements,
  type Refusal,
  type Side,
  sameEntry,
  storeFolder,
  type Targets,
  withContentOf,
} from "@skillberth/standing";
import { assertPermitted, type Decision, type Review } from "@skillberth/trust";
import type { MergeOptions } from "@skillberth/versions";
import {
  checkoutOf,
  claimCheckout,
  loadConfig,
  recover,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import { HeldTrees } from "./held-trees.js";
import type {
  Change,
  ChangeContent,
  Failure,
  Plan,
  PlannedWrite,
  ReceiptLine,
  Unchanged,
} from "./model.js";
import { type Intent, type Placed, place, type Site } from "./place.js";

export interface PlanOptions extends JudgeOptions {
  /** Replace edited and unmanaged folders. They are kept in a backup. */
  overwrite?: boolean;
  /** The side that wins a conflict: between local edits and new bytes, or between two branches' locks. */
  prefer?: Side;
  /** Chooses for each conflict between local edits and new bytes. */
  settle?: MergeOptions["settle"];
}

/** Bytes that policy permits. `from` says whether reading them left new evidence. */
export interface Permitted extends Permit {
  assessment: Assessment;
  from: "source" | "cache" | "disk";
  /** The evidence that a backup kept with them, which the cache may have lost. */
  arrivals?: Arrival[];
}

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
  /** Skills of followed sources that are not to be offered again. */
  declined: Refusal[];
  /** Signs the new reviews. It is put off until now, since it may ask for a passphrase or a touch. */
  reviews(): Promise<Review[]>;
  trees: HeldTrees;
  requests: RequestChanges;
}

type Extras = Partial<
  Pick<Change, "diff" | "merged" | "requiredBy" | "warnings"> &
    Pick<PlannedWrite, "consumes" | "unparks">
>;

const works = new WeakMap<Plan, Work>();

export function workOf(plan: Plan): Work {
  const work = works.get(plan);
  if (!work || work.dryRun) throw new TypeError("This is not a plan that can be applied");
  return work;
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
  readonly declined: Refusal[] = [];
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
  readonly #requests = new Map<string, InstallRequest>();
  readonly #answered = new Set<string>();

  static async open(
    options: Options & Pick<PlanOptions, "overwrite" | "prefer">,
  ): Promise<Planner> {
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
    { name, action, before, after }: Pick<Intent, "name" | "action" | "before" | "after">,
    permitted?: Permitted,
    { consumes = null, ...extras }: Extras = {},
    { spots: placed, receipt }: Omit<Placed, "kept"> = { spots: [], receipt: new Map() },
  ): void {
    this.#receipt.set(name, structuredClone(receipt));
    const load = permitted ? this.#hold(permitted) : null;
    const review = permitted?.review ?? null;
    if (placed.length === 0 && sameEntry(before, after) && !review && !extras.unparks) return;

    const spots = placed.map(({ filling, ...spot }) => {
      if (filling !== "baseline") return { ...spot, filling };
      if (!load || !after) throw new TypeError(`No trust decision was made on ${name}`);
      return { ...spot, filling: { kind: "tree" as const, digest: after.digest, load } };
    });
    const pathsWhere = (test: (spot: PlannedWrite["spots"][number]) => unknown): string[] =>
      spots.filter(test).map(({ path }) => path);
    const filledFrom = filledFromAmong(spots);
    const former =
      before && filledFrom ? withContentOf(before, filledFrom) : (before ?? filledFrom);
    const change: Change = {
      name,
      action,
      before,
      after,
      placed: filledFrom,
      paths: after ? this.targets.pathsOf(name, after) : [],
      written: pathsWhere(({ filling }) => filling),
      removed: pathsWhere(({ filling }) => !filling),
      displaced: pathsWhere(({ precious }) => precious),
      content: permitted ? contentOf(permitted) : null,
      merged: extras.merged ?? [],
      diff: extras.diff ?? null,
      requiredBy: extras.requiredBy ?? null,
      warnings: extras.warnings ?? [],
    };
    // A caller that edits the plan it was shown must not change what is applied.
    const entries = structuredClone({ before, after, former });
    const unparks = extras.unparks ?? (!before || !after);
    const step = { name, action, ...entries, spots, load, consumes, unparks };
    this.#planned.set(name, { change, step, review });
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

  /** Leaves a request for a review of bytes that were refused. */
  request(offer: Offer, { subject: { name, version, tree } }: Assessment): void {
    const request = requestFor(this, { name, version, digest: tree.digest }, offer);
    this.#requests.set(tree.digest, request);
    // Without a source to name, only the cache can show them to a reviewer.
    if (!request.source) this.#trees.hold(tree, []);
  }

  /** Ends any request for bytes that were let in, even if they are in place already. */
  answer(digest: string): void {
    this.#answered.add(digest);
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
      if (decision) this.#requests.delete(decision.digest);
    }
    this.#failures = this.#failures.filter((it) => it.name !== name);
    this.leave(name, "not-chosen", "not chosen");
  }

  /** Takes a planned change back. */
  withdraw(name: string): void {
    this.#planned.delete(name);
    this.#receipt.delete(name);
  }

  finish(judge?: Pipeline["judge"]): Plan {
    const { workspace, scope, warnings } = this;
    const planned = [...this.#planned.values()];
    const admitting = planned.flatMap(({ review }) => review ?? []);
    const admitted = new Set(admitting.map(({ digest }) => digest));
    const cosigned = [...(judge?.cosigned.values() ?? [])].filter(
      ({ review }) => !admitted.has(review.digest),
    );
    const installed = new Set([
      ...this.#answered,
      ...planned.flatMap(({ step: { action, after } }) =>
        after && action !== "restore" ? after.digest : [],
      ),
    ]);
    const requests = planRequests(scope, [...this.#requests.values()], installed);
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
    const reviews = [...admitting, ...cosigned.map(({ review }) => ({ ...review }))];
    const considered = [...plan.changes, ...plan.unchanged, ...plan.failures];
    works.set(plan, {
      workspace,
      scope,
      dryRun: this.#dryRun,
      steps: planned.map(({ step }) => step),
      seen: new Map(considered.map(({ name }) => [name, this.lock.get(name) ?? null])),
      receipt: new Map([...this.#receipt.values()].flatMap((lines) => [...lines])),
      prefer: this.#prefer,
      declined: this.declined,
      settlesLock: this.placements.conflicted,
      reviews: async () => judge?.sign(reviews) ?? [],
      trees: this.#trees,
      requests,
    });
    return plan;
  }

  #note(name: string, entry: LockEntry | null): void {
    this.#folders.set(folderKey(name), name);
    if (!entry?.folder) return;
    this.#builds.set(entry.folder, (this.#builds.get(entry.folder) ?? new Set<string>()).add(name));
  }

  #hold({ assessment, decision, from, arrivals: kept = [] }: Permitted): () => SkillTree {
    const { skill, origin, own, subject } = assessment;
    const library = libraryOf(this.workspace, own);
    const arrivals: Arrival[] =
      from === "source" && origin
        ? [
            {
              name: skill.name,
              version: subject.version,
              origin,
              signer: skill.signer,
              own: library,
              linked: skill.tree.linked,
            },
          ]
        : kept;
    const load = this.#trees.hold(skill.tree, from === "cache" ? null : arrivals);
    assertPermitted(decision, skill.tree, this.scope);
    return checked(load, decision, this.scope);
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
  const pipeline = await openPipeline(options);
  try {
    for (;;) {
      planner.warnings.push(...pipeline.judge.policy.warnings);
      await fill(planner, pipeline);
      if (!(await consultReviewer(pipeline))) return planner.finish(pipeline.judge);
      planner = await Planner.open(options);
    }
  } finally {
    await pipeline.close();
  }
}

/** Where the folders disagree, the one with edits matters most. */
function filledFromAmong(spots: PlannedWrite["spots"]): LockEntry | null {
  const filled = spots.filter(({ placed }) => placed);
  return (filled.find(({ precious }) => precious) ?? filled[0])?.placed ?? null;
}

function checked(load: () => SkillTree, decision: Decision, scope: Scope): () => SkillTree {
  return () => {
    const tree = load();
    assertPermitted(decision, tree, scope);
    return tree;
  };
}

function contentOf({
  assessment: { skill, report },
  decision,
  review,
  from,
}: Permitted): ChangeContent {
  return {
    decision,
    approves: review !== null,
    // An excerpt is a view of its whole file's text, which a copy lets go of.
    report: structuredClone(report),
    files: skill.tree.files.map(({ path, bytes }) => ({ path, size: bytes.length })),
    omitted: skill.tree.omitted,
    diagnostics: from === "cache" ? [] : diagnosticsOf(skill),
  };
}

/** An export has looked at the paths already. */
function diagnosticsOf({
  diagnostics,
  tree,
}: Assessment["skill"]): Assessment["skill"]["diagnostics"] {
  const others = diagnostics.filter(({ code }) => code !== "path-not-portable");
  return [...others, ...checkPortability(tree.files)];
}
