// Which own skills get a new version. `bump.ts` works out what that does to their files.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { OwnSkill } from "@skillberth/discover";
import { requireTool } from "@skillberth/export";
import { expected, type SkillberthError } from "@skillberth/schema";
import { ownershipIn, requireOwned } from "@skillberth/standing";
import { bumpVersion, isSemver, type Release } from "@skillberth/versions";
import {
  type Scope,
  scopeFor,
  type Transaction,
  transactOrPreview,
  type Workspace,
} from "@skillberth/workspace";
import type { SourceOptions } from "../sources/source.js";
import {
  type Bump,
  type BumpOptions,
  type PlannedBump,
  planBump,
  planFirstVersion,
  planToolBump,
  stageBump,
} from "./bump.js";
import { type SortedLibrary, sortLibrary } from "./own.js";

export interface OwnBumpOptions extends BumpOptions {
  workspace: Workspace;
  /** Default: the project, or the user where there is none. */
  scope?: Scope;
  /** For the changelog; each is one list item. */
  notes?: readonly string[];
}

interface BatchOptions extends Omit<OwnBumpOptions, "release"> {
  /** Without it a semantic version gets a patch, and any other skill its first version. */
  release?: Release | undefined;
}

export interface BumpReport {
  skills: Bump[];
  /** One that fails does not hold back the others. */
  failed: { name: string; error: SkillberthError }[];
  /** The bumped skills that carry a publisher's signature, which no longer fits their files. */
  staleSignatures: string[];
  skipped: SortedLibrary["skipped"];
}

export interface ChangedBumpReport extends BumpReport {
  registry: string;
  /** False if the registry holds no skill's present version, so that it may be the wrong one. */
  known: boolean;
}

/** Bumps the own skill of that name, and refuses one that came from outside. */
export function bumpNamed(name: string, options: OwnBumpOptions): Promise<Bump> {
  const { workspace, scope = scopeFor(workspace) } = options;
  return transactOrPreview(options, scope, (transaction) => {
    const skill = requireOwned(workspace, name, [scope]);
    return stageBump(transaction, planBump(skill, { ...options, now: workspace.now() }));
  });
}

/** Bumps the general tool of that name. */
export function bumpNamedTool(name: string, options: OwnBumpOptions): Promise<Bump> {
  const { workspace, scope = scopeFor(workspace) } = options;
  return transactOrPreview(options, scope, (transaction) =>
    stageBump(transaction, planToolBump(requireTool(scope, name), options)),
  );
}

/** Bumps every own skill. One with no usable version gets its first. */
export function bumpAll(options: BatchOptions): Promise<BumpReport> {
  const { workspace, scope = scopeFor(workspace) } = options;
  return transactOrPreview(options, scope, (transaction) => {
    const { own, skipped } = sortLibrary(workspace, scope);
    return { ...stageEach(transaction, own, options), skipped };
  });
}

/** Bumps each own skill whose version is published with other content. A repeat bumps none. */
export async function bumpChanged(
  options: BatchOptions & SourceOptions,
): Promise<ChangedBumpReport> {
  const { workspace, scope = scopeFor(workspace) } = options;
  const { publishable, skipped } = sortLibrary(workspace, scope);
  let round = await compareWithReleases(publishable, options);
  const { registry, known } = round;
  const skills: Bump[] = [];
  const failed: BumpReport["failed"] = [];
  const staleSignatures: string[] = [];
  while (round.changed.length > 0) {
    const { changed } = round;
    const done = await transactOrPreview(options, scope, (transaction) =>
      stageEach(transaction, changed, options),
    );
    skills.push(...done.skills);
    failed.push(...done.failed);
    staleSignatures.push(...done.staleSignatures);
    if (options.dryRun) break;
    // A service or workflow travels inside the skills that use it, so its bump changes them too.
    round = await compareWithReleases(round.others, options);
  }
  return {
    registry,
    known,
    skills,
    failed: [...failed, ...round.failed],
    staleSignatures,
    skipped,
  };
}

function stageEach(
  transaction: Transaction | null,
  skills: readonly OwnSkill[],
  options: BatchOptions,
): Omit<BumpReport, "skipped"> {
  const now = options.workspace.now();
  const bumps: Bump[] = [];
  const failed: BumpReport["failed"] = [];
  for (const skill of skills) {
    try {
      bumps.push(stageBump(transaction, planInBatch(skill, options, now)));
    } catch (error) {
      failed.push({ name: skill.name, error: expected(error) });
    }
  }
  const signed = skills.filter(({ path }) => existsSync(join(path, "skill.oms.sig")));
  const staleSignatures = bumps.filter(({ file }) => signed.some(({ entry }) => entry === file));
  return { skills: bumps, failed, staleSignatures: staleSignatures.map(({ name }) => name) };
}

function planInBatch(
  skill: OwnSkill,
  { release, notes = [] }: BatchOptions,
  now: Date,
): PlannedBump {
  const { version } = skill.header;
  if (release === undefined && !isSemver(version)) {
    const first = planFirstVersion(skill);
    return notes.length === 0 ? first : planBump(skill, { release: first.bump.to, notes, now });
  }
  const step = release ?? "patch";
  const isNumber = bumpVersion(version, step) !== null;
  return planBump(skill, {
    release: isNumber ? step : (bumpVersion(null, step) as string),
    notes,
    now,
  });
}

interface Round extends Pick<ChangedBumpReport, "registry" | "known" | "failed"> {
  changed: OwnSkill[];
  others: OwnSkill[];
}

/** A skill has changed if publishing it would be refused for a version that exists. */
async function compareWithReleases(skills: OwnSkill[], options: SourceOptions): Promise<Round> {
  const { publishSkills } = await import("./publish.js");
  const report = await publishSkills(skills, {
    ...options,
    ownershipOf: ownershipIn(options.workspace),
    profile: "lenient",
    dryRun: true,
  });
  const known = report.skills.some(({ status }) => status !== "published");
  const round: Round = { registry: report.registry, known, changed: [], others: [], failed: [] };
  for (const [index, skill] of skills.entries()) {
    const error = report.skills[index]?.error;
    const hasChanged = error?.code === "version-exists";
    (hasChanged ? round.changed : round.others).push(skill);
    if (error && !hasChanged) round.failed.push({ name: skill.name, error });
  }
  return round;
}
