// Moves one installed skill to other bytes, with its local edits: for update, and for dependencies.
import type { SkillTree } from "@skillberth/bundle";
import type { Assessment, Pipeline } from "@skillberth/review";
import { maskedDiff } from "@skillberth/review";
import type { SkillberthError } from "@skillberth/schema";
import { expected, unsafe } from "@skillberth/schema";
import type { LockEntry } from "@skillberth/standing";
import { describeSource, originOf, samePlace } from "@skillberth/standing";
import { type MergeOptions, mergeTrees } from "@skillberth/versions";
import { diffCapabilities } from "@skillberth/vet";
import type { Origin } from "@skillberth/workspace";
import type { Central } from "../central.js";
import { entryFor } from "./admit.js";
import type { Failure, UpdateDiff } from "./model.js";
import type { Planner } from "./planner.js";
import { baselineOf } from "./recall.js";

export interface Renewal extends MergeOptions {
  /** Record the offer's source even if its bytes are the installed ones. */
  redirect?: boolean;
  /** Agents to serve besides the present ones. */
  agents?: readonly string[];
  requiredBy?: string;
}

/** Plans the change, or lists the skill as failed and returns why. */
export async function renew(
  planner: Planner,
  pipeline: Pipeline,
  [name, before]: readonly [string, LockEntry],
  { offer, skill }: Central,
  { prefer, redirect, requiredBy, ...wish }: Renewal,
): Promise<SkillberthError | null> {
  const { judge } = pipeline;
  const assessment = await judge.assess({ skill, origin: offer.origin, own: offer.own }, [name]);
  const moved = skill.tree.digest !== before.digest;
  const base = moved ? await baselineOf(planner, pipeline, name, before) : skill.tree;
  const diff = moved && base ? await diffAgainst(pipeline, base, assessment) : null;

  const merged: string[] = [];
  const warnings = base ? [] : ["No diff can be shown: the installed version is not to be had."];
  if (skill.name !== (before.name ?? name)) warnings.push(`It now calls itself ${skill.name}.`);
  const placeOf = (source: LockEntry["source"]): Origin | null =>
    originOf(source, planner.workspace, planner.scope);
  const isElsewhere = !samePlace(placeOf(before.source), placeOf(offer.source));
  if (isElsewhere) warnings.push(`Its source becomes ${describeSource(offer.source)}.`);
  let unsettled: Failure["conflicts"];
  const onEdit = (local: SkillTree, path: string): SkillTree | "keep" => {
    if (!moved) return "keep";
    if (!base) throw noBaseline(name, path);
    const { tree, conflicts, kept } = mergeTrees({ base, local, incoming: skill.tree }, { prefer });
    const files = conflicts.map((conflict) => conflict.path).join(", ");
    if (files && !prefer) {
      const draft = new Map(maskedDiff(local, tree).map((change) => [change.path, change]));
      unsettled = conflicts.map((it) => ({ ...it, change: draft.get(it.path) ?? null }));
      throw conflictIn(name, path, files);
    }
    if (files) warnings.push(`The ${prefer} side won the conflicts in ${files}.`);
    merged.push(...kept.filter((file) => !merged.includes(file)));
    judge.refuseBanned(tree, name);
    return tree;
  };

  // A commit that changed only other skills is no reason to touch this entry.
  const isNews = moved || redirect || isElsewhere;
  const from = isNews ? offer : { ...before, selfContained: before.selfContained === true };
  const after = {
    ...before,
    ...entryFor(name, from, assessment),
    ...planner.targets.serving(wish.agents ?? [], before),
  };
  const remedy = (approval: string): string => {
    const update = redirect
      ? `repeat this update with \`${approval}\``
      : `run ${planner.command("update", name, approval)}`;
    return `Read what changed, then ${update}. Until then the installed version stays.`;
  };
  try {
    const how = requiredBy ? { isDependency: true } : { remedy: diff ? remedy : undefined };
    const { kept } = planner.put(
      { name, action: "update", before, after, onEdit, carry: true },
      { assessment, ...judge.permit(assessment, how), from: "source" },
      { diff, merged, warnings, requiredBy },
    );
    if (kept.length > 0) planner.leave(name, "edited", "current, with local edits");
    else planner.leave(name, "current", "current");
    return null;
  } catch (error) {
    const { decision, report } = assessment;
    planner.fail(name, error, { decision, report, diff, conflicts: unsettled });
    return expected(error);
  }
}

async function diffAgainst(
  { judge }: Pipeline,
  base: SkillTree,
  { skill, report }: Assessment,
): Promise<UpdateDiff> {
  const { capabilities } = await judge.vet(base);
  return {
    files: maskedDiff(base, skill.tree),
    capabilities: diffCapabilities(capabilities, report.capabilities),
  };
}

function conflictIn(name: string, path: string, files: string): Error {
  return unsafe(
    "merge-conflict",
    `${name} was changed both in ${path} and at its source, and these conflict: ${files}. It was left as it is.`,
    "--prefer local or --prefer incoming settles the conflicting lines and merges the rest; to combine them, edit those lines first and prefer local. --overwrite takes the new version as it is. Each keeps a backup.",
  );
}

function noBaseline(name: string, path: string): Error {
  return unsafe(
    "baseline-missing",
    `${name} has local edits in ${path}, and the version they started from is neither cached nor at its source, so they cannot be merged.`,
    "--overwrite takes the new version and keeps your folder in a backup, to copy the edits from.",
  );
}
