import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { loadedFrom } from "@skillberth/bundle";
import type { SkillberthError } from "@skillberth/schema";
import { expected } from "@skillberth/schema";
import { type InstalledSkill, listInstalled } from "@skillberth/standing";
import { type CompareOptions, type Comparer, type Comparison, createComparer } from "./compare.js";
import {
  type AssessOptions,
  assessOffer,
  assessSource,
  type Pipeline,
  withPipeline,
} from "./pipeline/assess.js";
import type { Assessment } from "./pipeline/judge.js";
import type { AssessedPlugin } from "./pipeline/plugins.js";

export interface SkillDiff {
  name: string;
  /** The installed folder, when this is about local edits and not about the source. */
  folder: string | null;
  digest: string | null;
  comparison: Comparison | null;
  error: SkillberthError | null;
  /** Set when this is of a plugin's own files. */
  plugin?: AssessedPlugin;
}

export type DiffOptions = AssessOptions & Pick<CompareOptions, "against">;

/**
 * What changed in each skill of a source since it was approved or installed. The name of an
 * installed skill stands for its local edits and for what its source holds now.
 */
export async function diffSource(text: string, options: DiffOptions): Promise<SkillDiff[]> {
  const { workspace, scope, registry } = options;
  const isName = registry === undefined && !existsSync(resolve(workspace.cwd, text));
  const installed = isName && listInstalled(workspace, scope).find(({ name }) => name === text);
  if (installed)
    return withPipeline(options, (pipeline) => diffInstalled(pipeline, installed, options));

  let compare: Comparer | undefined;
  const onOpen: AssessOptions["onOpen"] = (source) => {
    compare = createComparer({ ...options, policy: source.policy });
    options.onOpen?.(source);
  };
  const diffs: SkillDiff[] = [];
  for await (const skill of assessSource(text, { ...options, onOpen })) {
    const diff = skill.error ? failed(skill.name, skill.error) : await diffOf(skill, compare);
    diffs.push({ ...diff, ...(skill.plugin && { plugin: skill.plugin }) });
  }
  return diffs;
}

async function diffInstalled(
  { sources, judge }: Pipeline,
  skill: InstalledSkill,
  options: DiffOptions,
): Promise<SkillDiff[]> {
  const { name, entry } = skill;
  const { policy } = judge;
  const diffs: SkillDiff[] = [];
  try {
    options.onOpen?.({ policy, total: 1, warnings: policy.warnings, skipped: [] });
    const compare = createComparer({ ...options, policy, against: options.against ?? "installed" });
    const copies = skill.inspect();
    for (const { path, state, tree, placement } of copies) {
      if (state !== "edited" || !tree || diffs.some(({ digest }) => digest === tree.digest))
        continue;
      const edited = { ...loadedFrom(tree, name), name: entry.name ?? name };
      const assessment = await judge.assess({ skill: edited, origin: null, own: null });
      const againstPlaced: Comparer = (one) => compare({ ...one, placed: placement.placed });
      diffs.push({ ...(await diffOf(assessment, againstPlaced)), folder: path });
    }
    if (entry.source.kind === "adopted") return diffs;
    const latest = await assessOffer(judge, await sources.reopen(name, entry, "latest"));
    const placed = copies.find(({ tree }) => tree)?.placement.placed;
    const compareLatest = createComparer({ ...options, policy });
    return [...diffs, await diffOf(latest, (one) => compareLatest({ ...one, placed }))];
  } catch (error) {
    return [...diffs, failed(name, expected(error))];
  }
}

async function diffOf({ subject, decision }: Assessment, compare?: Comparer): Promise<SkillDiff> {
  const comparison = (await compare?.({ ...subject, trust: decision.class })) ?? null;
  return { name: subject.name, folder: null, digest: subject.tree.digest, comparison, error: null };
}

function failed(name: string, error: SkillberthError): SkillDiff {
  return { name, folder: null, digest: null, comparison: null, error };
}
