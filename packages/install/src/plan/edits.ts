// Carries local edits over to other bytes: for update, restore, enable and rollback alike. An edit
// is what differs from the bytes that were placed, whatever the lock has come to want since.
import type { SkillTree } from "@skillberth/bundle";
import type { Pipeline } from "@skillberth/review";
import { maskedDiff } from "@skillberth/review";
import { advise, next, type SkillberthError, unsafe } from "@skillberth/schema";
import { type LockEntry, modeChanges } from "@skillberth/standing";
import { type Conflict, diffTrees, type MergeOptions, mergeTrees } from "@skillberth/versions";
import { executablesOf, withExecutables } from "./held-trees.js";
import type { Failure } from "./model.js";
import type { Edited, OnEdit } from "./place.js";
import type { Planner } from "./planner.js";
import { baselineOf } from "./recall.js";

export interface CarryOptions extends MergeOptions {
  /** Whether the command changes the lock's bytes. If not, edits that cannot be told are left. */
  isUpdate?: boolean;
  /** A backup's folder, which holds the bytes that its edits started from. */
  store?: string;
}

/** For one skill. Its lists fill as `onEdit` is called. */
export class EditCarrier {
  /** Files whose local changes are carried over. */
  readonly merged: string[] = [];
  conflicts: Failure["conflicts"];

  constructor(
    private readonly planner: Planner,
    private readonly pipeline: Pipeline,
    private readonly skill: { name: string; incoming: SkillTree; warnings: string[] },
    private readonly options: CarryOptions = {},
  ) {}

  readonly onEdit: OnEdit = async (edited) => {
    const { name, incoming } = this.skill;
    const isCurrent = edited.placed?.digest === incoming.digest;
    const base = isCurrent ? incoming : await this.#baseOf(edited);
    if (!base) {
      const isOutdated = this.options.isUpdate || edited.placed !== null;
      if (isOutdated) throw noBaseline(name, edited);
      this.planner.warnings.push(noBaseline(name, edited).message);
      return "leave";
    }
    // A lost bit is damage, as by an archiver, and nobody's edit.
    const { lost } = modeChanges(edited.tree, { executable: executablesOf(base) });
    const local = withExecutables(edited.tree, [...executablesOf(edited.tree), ...lost]);
    return base.digest === incoming.digest ? local : this.#merge(edited.path, base, local);
  };

  #merge(path: string, base: SkillTree, local: SkillTree): SkillTree {
    const { name, incoming, warnings } = this.skill;
    const { prefer } = this.options;
    let isOpen = false;
    const settle: MergeOptions["settle"] = (dispute) => {
      const side = this.planner.settle?.(dispute, path) ?? prefer;
      isOpen ||= side === undefined;
      return side;
    };
    const { tree, conflicts, kept } = mergeTrees({ base, local, incoming }, { settle });
    if (isOpen) {
      const draft = new Map(maskedDiff(local, tree).map((change) => [change.path, change]));
      this.conflicts = conflicts.map((it) => ({ ...it, change: draft.get(it.path) ?? null }));
      throw conflictIn(name, path, conflicts);
    }
    if (conflicts.length > 0 && prefer) {
      warnings.push(`The ${prefer} side won the conflicts in ${filesOf(conflicts)}.`);
    }
    this.merged.push(...kept.filter((file) => !this.merged.includes(file)));
    this.pipeline.judge.refuseBanned(tree, name);
    return tree;
  }

  async #baseOf({ path, tree, placed }: Edited): Promise<SkillTree | null> {
    if (placed) return this.#bytesOf(placed);

    // With no receipt, the edits started from whichever version they are nearest to.
    const { likely, possible } = this.planner.placements.suspectsAt(path);
    const versions: { entry: LockEntry; base: SkillTree; distance: number }[] = [];
    for (const entry of [...likely, ...possible]) {
      const base = await this.#bytesOf(entry);
      if (base) versions.push({ entry, base, distance: distanceBetween(base, tree) });
      else if (likely.includes(entry)) return null;
    }
    const [nearest, runnerUp] = versions.sort((left, right) => left.distance - right.distance);
    if (!nearest || nearest.distance === runnerUp?.distance) return null;
    if (nearest.base.digest !== this.skill.incoming.digest) {
      const { version, digest } = nearest.entry;
      this.skill.warnings.push(
        `Nothing records which version the edits in ${path} started from. They are nearest to ${version ?? digest.slice(0, 19)}, and were merged from that.`,
      );
    }
    return nearest.base;
  }

  #bytesOf(entry: LockEntry): Promise<SkillTree | null> {
    const { store } = this.options;
    const nearby = store === undefined ? undefined : { store, folders: [] };
    return baselineOf(this.planner, this.pipeline, [this.skill.name, entry], nearby);
  }
}

/** Changed lines, and one more for each changed file. */
function distanceBetween(base: SkillTree, local: SkillTree): number {
  const changes = diffTrees(base, local).filter(({ change }) => !/mode|encoding/.test(change));
  const lines = changes.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  return changes.length + lines.filter((line) => /^[-+]/.test(line)).length;
}

function filesOf(conflicts: readonly Conflict[]): string {
  return conflicts.map(({ path }) => path).join(", ");
}

const OVERWRITE = next("repeat", { overwrite: true });

function conflictIn(name: string, path: string, conflicts: readonly Conflict[]): SkillberthError {
  const local = next("repeat", { prefer: "local" });
  const incoming = next("repeat", { prefer: "incoming" });
  return unsafe(
    "merge-conflict",
    `${name} was changed both in ${path} and at its source, and these conflict: ${filesOf(conflicts)}. It was left as it is.`,
    advise`${local} or ${incoming} settles the conflicting lines and merges the rest; to combine them, edit those lines first and prefer local. ${OVERWRITE} takes the new version as it is. Each keeps a backup.`,
  );
}

function noBaseline(name: string, { path, placed }: Edited): SkillberthError {
  const cause = placed
    ? "the version they started from is neither cached nor at its source"
    : "neither the cache nor the lock's history shows which version they started from";
  return unsafe(
    "baseline-missing",
    `${name} has local edits in ${path}, and ${cause}, so they cannot be merged.`,
    advise`${OVERWRITE} takes the new version and keeps your folder in a backup, to copy the edits from.`,
  );
}
