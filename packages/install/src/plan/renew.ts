// Moves one installed skill to other bytes, with its local edits: for update, and for dependencies.

import type { SkillTree } from "@skillberth/bundle";
import { surprisesOf } from "@skillberth/discover";
import {
  type Assessment,
  createComparer,
  maskedDiff,
  newFindings,
  type Pipeline,
  type Remedy,
  refuseTooYoung,
} from "@skillberth/review";
import { advise, expected, next, type SkillberthError } from "@skillberth/schema";
import { describeSource, type LockEntry, originOf, samePlace } from "@skillberth/standing";
import type { MergeOptions } from "@skillberth/versions";
import { diffCapabilities } from "@skillberth/vet";
import type { Origin } from "@skillberth/workspace";
import { type Central, describeMove } from "../central.js";
import { checkComplete, entryFor, type Following } from "./admit.js";
import { EditCarrier } from "./edits.js";
import type { UpdateDiff } from "./model.js";
import type { Planner } from "./planner.js";
import { baselineOf } from "./recall.js";

export interface Renewal extends MergeOptions {
  /** Record the offer's source even if its bytes are the installed ones. */
  redirect?: boolean;
  /** Agents to serve besides the present ones. */
  agents?: readonly string[];
  requiredBy?: string;
  following?: Following;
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
  const assessment = await judge.assess(await judge.evidenceOf(offer, skill), [name]);
  const moved = skill.tree.digest !== before.digest;
  // The diff is of what happens to the folders here, which a pull may have left behind the lock.
  const placed = moved ? planner.placements.lastPlaced(name, before) : before;
  const base = moved ? await baselineOf(planner, pipeline, [name, placed]) : skill.tree;
  const diff = moved && base ? await diffAgainst(pipeline, base, assessment) : null;

  const warnings = base ? [] : ["No diff can be shown: the installed version is not to be had."];
  if (skill.name !== (before.name ?? name)) warnings.push(`It now calls itself ${skill.name}.`);
  const placeOf = (source: LockEntry["source"]): Origin | null =>
    originOf(source, planner.workspace, planner.scope);
  const isElsewhere = !samePlace(placeOf(before.source), placeOf(offer.source));
  if (isElsewhere) warnings.push(`Its source becomes ${describeSource(offer.source)}.`);
  if (offer.movedTag) warnings.push(describeMove(offer.movedTag));
  const incoming = skill.tree;
  const edits = new EditCarrier(
    planner,
    pipeline,
    { name, incoming, warnings },
    { prefer, isUpdate: moved },
  );

  // A commit that changed only other skills is no reason to touch this entry.
  const wasBanned = judge.plugins.areBanned(before, offer.origin);
  const isNews = moved || redirect || isElsewhere || offer.movedTag || wasBanned;
  const from = isNews ? offer : { ...before, selfContained: before.selfContained === true };
  const after = {
    ...before,
    ...entryFor(name, from, assessment),
    plugins: isNews ? await judge.plugins.recordsOf(offer) : before.plugins,
    ...planner.targets.serving(wish.agents ?? [], before),
    ...wish.following,
  };
  const surprisesIn = (tree: SkillTree | null): string[] =>
    tree && moved ? surprisesOf(tree, name, planner.targets.readersOf(after), planner.lock) : [];
  const known = surprisesIn(base);
  warnings.push(...surprisesIn(skill.tree).filter((surprise) => !known.includes(surprise)));
  const remedy: Remedy = (approval) => {
    const update = redirect
      ? advise`repeat this update with ${next("repeat", approval)}`
      : advise`use ${next("update", { subject: name, scope: planner.scope, ...approval })}`;
    const what = diff?.forReview === null ? "all of it" : "what changed";
    return advise`Read ${what}, then ${update}. Until then the installed version stays.`;
  };
  try {
    if (moved) checkComplete(skill);
    if (moved) refuseTooYoung(offer, judge.policy);
    const how = requiredBy ? { dependencyOf: requiredBy } : { remedy: diff ? remedy : undefined };
    const { kept } = await planner.put(
      { name, action: "update", before, after, onEdit: edits.onEdit, carry: true },
      { assessment, ...judge.permit(assessment, how), from: "source" },
      { diff, merged: edits.merged, warnings, requiredBy },
    );
    if (kept.length > 0) planner.leave(name, "edited", "current, with local edits");
    else planner.leave(name, "current", "current");
    return null;
  } catch (error) {
    const { decision, report } = assessment;
    planner.fail(name, error, {
      decision,
      report,
      diff,
      before,
      after,
      conflicts: edits.conflicts,
    });
    return expected(error);
  }
}

async function diffAgainst(
  { judge, options }: Pipeline,
  base: SkillTree,
  { skill, subject, report, decision }: Assessment,
): Promise<UpdateDiff> {
  const { capabilities, findings } = await judge.vet(base);
  const diff = {
    files: maskedDiff(base, skill.tree),
    capabilities: diffCapabilities(capabilities, report.capabilities),
    findings: newFindings(findings, report.findings),
  };
  if (!decision.approvable) return diff;
  const compare = createComparer({
    ...options,
    policy: judge.policy,
    against: "approved",
    fetch: async (_, digest) => (digest === base.digest ? base : null),
  });
  const forReview = await compare(subject);
  return forReview?.baseline.digest === base.digest ? diff : { ...diff, forReview };
}
