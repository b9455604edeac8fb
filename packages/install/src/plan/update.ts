import { loadedFrom } from "@skillberth/bundle";
import type { Pipeline } from "@skillberth/review";
import { describeWait, mapAhead, selectOffers } from "@skillberth/review";
import { advise, blank, expected, next, usage, wordHint } from "@skillberth/schema";
import type { Spot } from "@skillberth/standing";
import {
  describeSource,
  type LockEntry,
  readOccupant,
  selectBySource,
  selectEntries,
  setsAmong,
} from "@skillberth/standing";
import { compareVersions, describeDeprecation } from "@skillberth/versions";
import {
  type Central,
  describeMove,
  hasReleases,
  isDeleted,
  marksOf,
  newestOf,
  prospectOf,
  rangeFor,
  unlessUnnamed,
  withRef,
} from "../central.js";
import { planAdditions } from "../follow/additions.js";
import { planSets } from "../follow/sets.js";
import { besideOf } from "./builds.js";
import { narrowingBy, type UpdateChooser } from "./choose-updates.js";
import { Demands } from "./demands.js";
import { planDependencies } from "./dependencies.js";
import type { Plan } from "./model.js";
import { type Planner, type PlanOptions, planWith } from "./planner.js";
import { keepNeeded } from "./remove.js";
import { renew } from "./renew.js";

export interface UpdateOptions extends PlanOptions {
  /** Take one skill from this source from now on, such as a newer ZIP. */
  from?: string;
  /** Only the skills that came from this source or set. */
  source?: string;
  /** Remove the skills that their source has deleted. */
  prune?: boolean;
  /** False takes no skill that is new at a followed source. */
  additions?: boolean;
  /** New skills that are never to be offered again. */
  decline?: readonly string[];
  /** Leave the tag or range that the skill was installed with. */
  latest?: boolean;
  allowDowngrade?: boolean;
  /** False leaves dependencies alone, and ignores what other skills need. */
  dependencies?: boolean;
  /** Picks by name among several changes. Those left out are offered again the next time. */
  choose?: UpdateChooser;
}

interface Candidate extends Central {
  /** Says which newer version was passed over for being outside the range. */
  beyond?: string;
}

const NO_SOURCE = advise`it has no source; name one with ${next("repeat", { from: blank("source") })}`;
const LATEST = advise`${next("repeat", { latest: true })} takes it`;
const DOWNGRADE = advise`${next("repeat", { allowDowngrade: true })} takes that`;

/** With no names, every skill in the lock. */
export function planUpdate(names: readonly string[], options: UpdateOptions): Promise<Plan> {
  const narrow = options.choose && narrowingBy(options.choose);
  return planWith(options, async (planner, pipeline) => {
    const named = selectEntries(planner.scope, planner.lock, names);
    const { document } = planner.placements;
    const { entries: selected, sets } = selectBySource(document, named, options.source, options);
    if (options.from !== undefined && selected.length !== 1) {
      throw usage("usage", "--from gives one skill a new source.", "Name that one skill.");
    }
    const isUnnamed = names.length === 0 || names.includes("*");
    const isWhole = isUnnamed && !isRedirected(options) && options.additions !== false;
    if (options.decline && !isWhole) {
      throw usage("usage", "--decline is about the new skills of whole sources.", "Name no skill.");
    }
    const members = selected.map(([, entry]) => entry);
    await planSets(planner, pipeline, options, isWhole ? setsAmong(sets, members) : []);
    const entries = selected
      .filter(([name]) => !planner.changeOf(name) && !planner.hasFailed(name))
      .filter((item) => !isHeld(planner, item, options));
    const demands = new Demands(options.dependencies === false ? new Map() : planner.lock);
    const optionsFor = ([, entry]: [string, LockEntry]): UpdateOptions =>
      unlessUnnamed(options, names, entry);
    const read = (item: [string, LockEntry]): Promise<Candidate> =>
      candidateFor(pipeline, item, demands, optionsFor(item));

    for await (const [item, result] of mapAhead(entries, read)) {
      options.onProgress?.(item[0], entries.length);
      if (result.status === "fulfilled") {
        await update(planner, pipeline, item, result.value, optionsFor(item));
      } else if (isDeleted(expected(result.reason)) && !isRedirected(optionsFor(item))) {
        await leaveOrPrune(planner, item, options);
      } else planner.fail(item[0], result.reason);
    }
    while (options.dependencies !== false && keepNeeded(planner));
    if (isWhole) {
      const followed = selected.map(([name]) => name);
      await planAdditions(planner, pipeline, followed, options);
    }
    await narrow?.(planner, pipeline);
    for (const item of selected) await warnOfMarks(planner, pipeline, item);
    await planDependencies(planner, pipeline, options);
  });
}

/** The bytes that an update with these options would take. */
export function candidateFor(
  pipeline: Pipeline,
  item: [string, LockEntry],
  demands: Demands,
  options: UpdateOptions,
): Promise<Candidate> {
  return options.from === undefined
    ? newestAllowed(pipeline, item, demands, options)
    : fromOtherSource(pipeline, item, options.from);
}

function isRedirected({ from, registry }: UpdateOptions): boolean {
  return from !== undefined || registry !== undefined;
}

/** For a release that stays. One that arrives brings its own notices. */
async function warnOfMarks(
  planner: Planner,
  { sources }: Pipeline,
  [name, entry]: [string, LockEntry],
): Promise<void> {
  if (planner.changeOf(name) || planner.hasFailed(name)) return;
  const { yanked, deprecated } = await marksOf(sources, entry);
  const label = `${name}@${entry.version}`;
  if (yanked) planner.warnings.push(`${label} was yanked: ${yanked}`);
  if (deprecated) planner.warnings.push(`${label} is ${describeDeprecation(deprecated)}`);
}

function isHeld(
  planner: Planner,
  [name, { pinned, disabled, source }]: [string, LockEntry],
  { from, registry }: UpdateOptions,
): boolean {
  const isAdrift = source.kind === "adopted" && (from ?? registry) === undefined;
  if (pinned) planner.leave(name, "pinned", `pinned${pinned.reason ? `: ${pinned.reason}` : ""}`);
  else if (disabled) planner.leave(name, "disabled", "disabled; enable it to update it");
  else if (isAdrift) planner.leave(name, "no-source", wordHint(NO_SOURCE));
  return pinned !== undefined || disabled === true || isAdrift;
}

async function newestAllowed(
  { sources }: Pipeline,
  [name, entry]: [string, LockEntry],
  demands: Demands,
  options: UpdateOptions,
): Promise<Candidate> {
  // A set's ranges are the set's to change.
  const isFree = options.latest === true && entry.set === undefined;
  const source =
    isFree && hasReleases(entry.source) ? { ...entry.source, ref: undefined } : entry.source;
  const item = [name, { ...entry, source }] as const;
  if (isFree && source.kind === "git") return newestOf(sources, options, item, "*", "newest");

  const range = rangeFor(...item, demands);
  const { newest, allowed } = await prospectOf(sources, options, item, range);
  const { offer, skill } = allowed ? await allowed() : (newest as Central);
  const isOther = allowed && newest && newest.skill.tree.digest !== skill.tree.digest;
  const beyond = isOther ? describeBeyond(newest, item[1], range) : undefined;
  return { offer: withRef(offer, source), skill, beyond };
}

function describeBeyond(
  { offer, skill }: Central,
  { source, set }: LockEntry,
  range: string,
): string {
  const wayOut = set === undefined ? wordHint(LATEST) : `the set ${set} holds it there`;
  if (offer.origin.tag) return `${offer.origin.tag} is outside #${source.ref}; ${wayOut}`;
  const whose = range === source.ref ? wayOut : "another skill needs that range";
  return `${skill.header.version} is outside the range ${range}; ${whose}`;
}

/** A skill that its source has dropped stays, and is the user's to remove or to pin. */
async function leaveOrPrune(
  planner: Planner,
  [name, before]: [string, LockEntry],
  { prune }: UpdateOptions,
): Promise<void> {
  const it = { subject: name, scope: planner.scope };
  const message = `deleted upstream, at ${before.source.location}`;
  if (!prune) {
    const hint = advise`Drop it with ${next("remove", it)}, or keep it as it is with ${next("pin", it)}.`;
    planner.leave(name, "deleted", message, hint);
    return;
  }
  try {
    const warnings = [`It was ${message}.`];
    await planner.put({ name, action: "remove", before, after: null }, undefined, { warnings });
  } catch (error) {
    planner.fail(name, error);
  }
}

async function fromOtherSource(
  { sources }: Pipeline,
  [name, entry]: [string, LockEntry],
  text: string,
): Promise<Central> {
  const source = await sources.open(text);
  const namesakes = selectOffers(text, source, [entry.name ?? name]);
  const offer = (await besideOf(namesakes, entry.source.path)) as Central["offer"];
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
  const { tooYoung, passedOver } = central.offer;
  if (tooYoung && from === undefined && tree.digest !== before.digest) {
    const move = central.offer.movedTag && describeMove(central.offer.movedTag);
    if (move) planner.warnings.push(`${name}: ${move}`);
    planner.leave(name, "waiting", describeWait(tooYoung));
    return;
  }
  const mayDrop = allowDowngrade || tree.digest === before.digest;
  const higher = mayDrop ? null : higherHere(planner, [name, before], header.version);
  if (higher) {
    const lower = `${describeSource(central.offer.source)} has ${header.version}`;
    planner.leave(name, "ahead", `${higher} is here, and ${lower}; ${wordHint(DOWNGRADE)}`);
    return;
  }
  // With nothing else new, a later commit of the same ref is no reason to touch the entry.
  const leavesRef = latest && central.offer.source.ref !== before.source.ref;
  const redirect = from !== undefined || registry !== undefined || leavesRef;
  const failed = await renew(planner, pipeline, [name, before], central, { prefer, redirect });
  const withheld = beyond ?? (passedOver && describeWait(passedOver));
  if (failed || withheld === undefined) return;
  planner.changeOf(name)?.warnings.push(`${withheld}.`);
  planner.leave(name, beyond ? "out-of-range" : "waiting", withheld);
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
