import { loadedFrom, type SkillTree } from "@skillberth/bundle";
import { compareVersions, diffTrees, mergeTrees } from "@skillberth/versions";
import { diffCapabilities } from "@skillberth/vet";
import { type Central, hasReleases, isWithin, newestOf, rangeFor } from "../central.js";
import { unsafe, usage } from "../failures.js";
import { type LockEntry, selectEntries } from "../lock.js";
import { readOccupant } from "../occupant.js";
import { describeSource } from "../origins.js";
import { mapAhead } from "../pipeline/ahead.js";
import type { Pipeline } from "../pipeline/assess.js";
import type { Assessment } from "../pipeline/judge.js";
import { selectOffers } from "../pipeline/select.js";
import { entryFor } from "./admit.js";
import { Demands } from "./demands.js";
import { planDependencies } from "./dependencies.js";
import type { Failure, Plan, UpdateDiff } from "./model.js";
import { type Planner, type PlanOptions, planWith } from "./planner.js";
import { baselineOf } from "./recall.js";

export interface UpdateOptions extends PlanOptions {
  /** Take one skill from this source from now on, such as a newer ZIP. */
  from?: string;
  /** Leave the range that the skill was installed with. */
  latest?: boolean;
  allowDowngrade?: boolean;
  /** The side that wins where both changed the same lines. The rest of both is still merged. */
  prefer?: "local" | "incoming";
  /** False leaves dependencies alone, and ignores what other skills need. */
  dependencies?: boolean;
}

/** With no names, every skill in the lock. */
export function planUpdate(names: readonly string[], options: UpdateOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const selected = selectEntries(planner.scope, planner.lock, names);
    if (options.from !== undefined && selected.length !== 1) {
      throw usage("usage", "--from gives one skill a new source.", "Name that one skill.");
    }
    const entries = selected.filter((item) => !isHeld(planner, item, options));
    const demands = new Demands(options.dependencies === false ? new Map() : planner.lock);
    const read = (item: [string, LockEntry]): Promise<Central> =>
      options.from === undefined
        ? newestAllowed(planner, pipeline, item, demands, options)
        : fromOtherSource(pipeline, item, options.from);

    for await (const [item, result] of mapAhead(entries, read)) {
      options.onProgress?.(item[0], entries.length);
      if (result.status === "rejected") planner.fail(item[0], result.reason);
      else await update(planner, pipeline, item, result.value, options);
    }
    await planDependencies(planner, pipeline, options);
  });
}

function isHeld(
  planner: Planner,
  [name, { pinned, disabled, source }]: [string, LockEntry],
  { from, registry }: UpdateOptions,
): boolean {
  const isAdrift = source.kind === "adopted" && (from ?? registry) === undefined;
  if (pinned) planner.leave(name, "pinned", `pinned${pinned.reason ? `: ${pinned.reason}` : ""}`);
  else if (disabled) planner.leave(name, "disabled", "disabled; enable it to update it");
  else if (isAdrift) planner.leave(name, "no-source", "it has no source; name one with --from");
  return pinned !== undefined || disabled === true || isAdrift;
}

async function newestAllowed(
  planner: Planner,
  { sources }: Pipeline,
  [name, entry]: [string, LockEntry],
  demands: Demands,
  options: UpdateOptions,
): Promise<Central> {
  const freed = options.latest && hasReleases(entry.source);
  const source = freed ? { ...entry.source, ref: undefined } : entry.source;
  const item = [name, { ...entry, source }] as const;
  const range = rangeFor(...item, demands);
  let central = await newestOf(sources, options, item, "*");
  if (!isWithin(central, range)) {
    const beyond = `${name} ${central.skill.header.version} is outside its range ${range}.`;
    planner.warnings.push(`${beyond} --latest takes it, unless another skill needs that range.`);
    central = await newestOf(sources, options, item, range);
  }
  // What other skills need narrows this update, but is not what the user asked for.
  const { offer } = central;
  if (offer.source.kind !== source.kind || !hasReleases(source)) return central;
  return { ...central, offer: { ...offer, source: { ...offer.source, ref: source.ref } } };
}

async function fromOtherSource(
  { sources }: Pipeline,
  [name, entry]: [string, LockEntry],
  text: string,
): Promise<Central> {
  const source = await sources.open(text);
  const [offer] = selectOffers(text, source, [entry.name ?? name]) as [Central["offer"]];
  const gathers = entry.selfContained && offer.source.kind === "folder";
  const chosen = gathers
    ? await sources.reopen(name, { source: offer.source, selfContained: true }, "latest")
    : offer;
  return { offer: chosen, skill: await chosen.load() };
}

async function update(
  planner: Planner,
  pipeline: Pipeline,
  [name, before]: [string, LockEntry],
  { offer, skill }: Central,
  options: UpdateOptions,
): Promise<void> {
  const higher = options.allowDowngrade
    ? null
    : higherHere(planner, [name, before], skill.header.version);
  if (higher && skill.tree.digest !== before.digest) {
    const lower = `${describeSource(offer.source)} has ${skill.header.version}`;
    planner.leave(name, "ahead", `${higher} is here, and ${lower}; --allow-downgrade takes that`);
    return;
  }

  const { judge } = pipeline;
  const assessment = await judge.assess({ skill, origin: offer.origin, own: offer.own }, [name]);
  const facts: Omit<Failure, "name" | "error"> = {
    decision: assessment.decision,
    report: assessment.report,
  };
  const moved = skill.tree.digest !== before.digest;
  const base = moved ? await baselineOf(planner, pipeline, name, before) : skill.tree;
  facts.diff = moved && base ? await diffAgainst(pipeline, base, assessment) : null;

  const merged: string[] = [];
  const warnings = base ? [] : ["No diff can be shown: the installed version is not to be had."];
  if (skill.name !== (before.name ?? name)) warnings.push(`It now calls itself ${skill.name}.`);
  const onEdit = (local: SkillTree, path: string): SkillTree | "keep" => {
    if (!moved) return "keep";
    if (!base) throw noBaseline(name, path);
    const { tree, conflicts, kept } = mergeTrees({ base, local, incoming: skill.tree }, options);
    merged.push(...kept.filter((file) => !merged.includes(file)));
    const files = conflicts.map((conflict) => conflict.path).join(", ");
    if (conflicts.length > 0 && !options.prefer) {
      const draft = diffTrees(local, tree);
      facts.conflicts = conflicts.map((it) => ({
        ...it,
        change: draft.find(({ path }) => path === it.path) ?? null,
      }));
      throw conflictIn(name, path, files);
    }
    if (files) warnings.push(`The ${options.prefer} side won the conflicts in ${files}.`);
    return tree;
  };

  try {
    const after = { ...before, ...entryFor(name, offer, assessment) };
    const isRedirected =
      options.from !== undefined || options.registry !== undefined || options.latest;
    // A commit that changed only other skills is no reason to touch this entry.
    if (!moved && !isRedirected)
      Object.assign(after, { source: before.source, selfContained: before.selfContained });
    const { kept } = planner.put(
      { name, action: "update", before, after, onEdit, carry: true },
      { assessment, ...judge.permit(assessment), from: "source" },
      { diff: facts.diff, merged, warnings },
    );
    if (kept.length > 0) planner.leave(name, "edited", "current, with local edits");
    else planner.leave(name, "current", "current");
  } catch (error) {
    planner.fail(name, error, facts);
  }
}

/** The version here, in the lock or in an edited header, if it is above `incoming`. */
function higherHere(
  { targets, limits, overwrite }: Planner,
  [name, entry]: [string, LockEntry],
  incoming: string | null,
): string | null {
  const edited = (overwrite || incoming === null ? [] : targets.spotsOf(name, entry)).map(
    ({ path }) => {
      const occupant = readOccupant(path, limits);
      const differs = occupant.kind === "folder" && occupant.tree.digest !== entry.digest;
      return differs ? loadedFrom(occupant.tree, name).header.version : null;
    },
  );
  return [entry.version, ...edited].find((it) => compareVersions(it, incoming) === 1) ?? null;
}

async function diffAgainst(
  { judge }: Pipeline,
  base: SkillTree,
  { skill, report }: Assessment,
): Promise<UpdateDiff> {
  const { capabilities } = await judge.vet(base);
  return {
    files: diffTrees(base, skill.tree),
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
