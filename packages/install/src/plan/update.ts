import { loadedFrom } from "@skillberth/bundle";
import type { Pipeline } from "@skillberth/review";
import { mapAhead, selectOffers } from "@skillberth/review";
import { usage } from "@skillberth/schema";
import type { Spot } from "@skillberth/standing";
import { describeSource, type LockEntry, readOccupant, selectEntries } from "@skillberth/standing";
import { compareVersions } from "@skillberth/versions";
import {
  type Central,
  hasReleases,
  isInRange,
  newestOf,
  rangeFor,
  unlessUnnamed,
  withRef,
  yankOf,
} from "../central.js";
import { Demands } from "./demands.js";
import { planDependencies } from "./dependencies.js";
import type { Plan } from "./model.js";
import { type Planner, type PlanOptions, planWith } from "./planner.js";
import { renew } from "./renew.js";

export interface UpdateOptions extends PlanOptions {
  /** Take one skill from this source from now on, such as a newer ZIP. */
  from?: string;
  /** Leave the range that the skill was installed with. */
  latest?: boolean;
  allowDowngrade?: boolean;
  /** False leaves dependencies alone, and ignores what other skills need. */
  dependencies?: boolean;
}

interface Candidate extends Central {
  /** Says which newer version was passed over for being outside the range. */
  beyond?: string;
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
    const optionsFor = ([, entry]: [string, LockEntry]): UpdateOptions =>
      unlessUnnamed(options, names, entry);
    const read = (item: [string, LockEntry]): Promise<Candidate> =>
      options.from === undefined
        ? newestAllowed(pipeline, item, demands, optionsFor(item))
        : fromOtherSource(pipeline, item, options.from);

    for await (const [item, result] of mapAhead(entries, read)) {
      options.onProgress?.(item[0], entries.length);
      if (result.status === "rejected") planner.fail(item[0], result.reason);
      else await update(planner, pipeline, item, result.value, optionsFor(item));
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
  { sources }: Pipeline,
  [name, entry]: [string, LockEntry],
  demands: Demands,
  options: UpdateOptions,
): Promise<Candidate> {
  const freed = options.latest && hasReleases(entry.source);
  const source = freed ? { ...entry.source, ref: undefined } : entry.source;
  const item = [name, { ...entry, source }] as const;
  const range = rangeFor(...item, demands);
  const newest = await newestOf(sources, options, item, "*");
  const fits = isInRange(newest, range);
  const { offer, skill } = fits ? newest : await newestOf(sources, options, item, range);
  const whose = range === source.ref ? "--latest takes it" : "another skill needs that range";
  const beyond = `${newest.skill.header.version} is outside the range ${range}; ${whose}`;
  return { offer: withRef(offer, source), skill, beyond: fits ? undefined : beyond };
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
  { beyond, ...central }: Candidate,
  { allowDowngrade, from, registry, latest, prefer }: UpdateOptions,
): Promise<void> {
  const { header, tree } = central.skill;
  const mayDrop = allowDowngrade || tree.digest === before.digest;
  const higher = mayDrop ? null : higherHere(planner, [name, before], header.version);
  if (higher) {
    const lower = `${describeSource(central.offer.source)} has ${header.version}`;
    const yanked = await yankOf(pipeline.sources, [name, before], header.version);
    if (yanked) planner.warnings.push(`${name}@${before.version} was yanked: ${yanked}`);
    planner.leave(name, "ahead", `${higher} is here, and ${lower}; --allow-downgrade takes that`);
    return;
  }
  const redirect = from !== undefined || registry !== undefined || latest;
  const failed = await renew(planner, pipeline, [name, before], central, { prefer, redirect });
  if (failed || beyond === undefined) return;
  planner.changeOf(name)?.warnings.push(`${beyond}.`);
  planner.leave(name, "out-of-range", beyond);
}

/** The version here, in the lock or in an edited header, if it is above `incoming`. */
function higherHere(
  { placements, targets, limits, overwrite }: Planner,
  [name, entry]: [string, LockEntry],
  incoming: string | null,
): string | null {
  const editedVersionAt = ({ path }: Spot): string | null => {
    const occupant = readOccupant(path, limits);
    if (occupant.kind !== "folder") return null;
    const { state, placed } = placements.compare(path, occupant.tree);
    if (state !== "edited") return null;
    const { version } = loadedFrom(occupant.tree, name).header;
    return version === placed?.version ? null : version;
  };
  const edited =
    overwrite || incoming === null ? [] : targets.spotsOf(name, entry).map(editedVersionAt);
  return [entry.version, ...edited].find((it) => compareVersions(it, incoming) === 1) ?? null;
}
