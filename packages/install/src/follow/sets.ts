// Brings a scope to the sets that it follows. A set decides which skills there are and what each
// asks for; the lock keeps their bytes, and policy decides on each as on any other.
import { posix } from "node:path";
import {
  byFolder,
  labelOf,
  type Offer,
  type Options,
  type Pipeline,
  publishedAmong,
  selectOffers,
  waitingNotes,
  withNamed,
} from "@skillberth/review";
import { expected, unsafe } from "@skillberth/schema";
import {
  entriesFor,
  folderNameFor,
  isDeclined,
  type LockDocument,
  type LockEntry,
  liesIn,
  originOf,
  samePlace,
  setsAmong,
} from "@skillberth/standing";
import { hasReleases } from "../central.js";
import type { Following } from "../plan/admit.js";
import { admitAll } from "../plan/admit-all.js";
import { besideOf } from "../plan/builds.js";
import { planDependencies } from "../plan/dependencies.js";
import type { Planner, PlanOptions } from "../plan/planner.js";
import { keepNeeded } from "../plan/remove.js";
import { renew } from "../plan/renew.js";
import { readSet, type SetPart, type SkillSet } from "./set-file.js";

/** How a lock differs from a set, as far as that shows without asking any source. */
export interface SetDifference {
  set: SkillSet;
  /** The parts of the set that the lock does not fulfil, each with only the skills that it lacks. */
  unmet: SetPart[];
  /** The skills that came with the set, and that it no longer has. */
  dropped: string[];
}

type Item = [string, LockEntry];

/** A damaged skill does not keep the rest of a set out. */
const ALONE = { isAsked: false } as const;

/** A set that cannot be read is a warning, and changes nothing. */
export async function readFollowedSets(
  locations: readonly string[],
  options: Options,
  warnings: string[],
): Promise<SkillSet[]> {
  const sets: SkillSet[] = [];
  for (const location of locations) {
    try {
      sets.push({ ...(await readSet(location, options.scope.root, options)), location });
    } catch (error) {
      warnings.push(`The lock was not held against its set: ${expected(error).message}`);
    }
  }
  return sets;
}

export function differenceFrom(
  set: SkillSet,
  document: LockDocument,
  options: Options,
): SetDifference {
  const { lock } = document;
  const members = [...lock].filter(([, entry]) => entry.set === set.location);
  const isSettled = (name: string): boolean =>
    isDeclined(document, [set.location, name]) ||
    [...lock].some((item) => item[1].set !== undefined && isCalled(item, name));
  const unmet = set.parts.flatMap((part): SetPart[] => {
    const fitting = [...lock].filter(([, it]) => it.set !== undefined && fits(it, part, options));
    if (!part.skills) return fitting.some(([, { allOf }]) => allOf !== undefined) ? [] : [part];
    const isMet = (item: Item): boolean =>
      item[1].set !== set.location || item[1].allOf === undefined;
    const skills = part.skills.filter(
      (name) =>
        !isDeclined(document, [set.location, name]) &&
        !fitting.some((item) => isCalled(item, name) && isMet(item) && !item[1].via) &&
        !members.some(([, { via }]) => isVia(via, part, name) && via?.skills.every(isSettled)),
    );
    return skills.length > 0 ? [{ ...part, skills }] : [];
  });
  const isKept = (item: Item): boolean =>
    set.parts.some((part) =>
      part.skills
        ? part.skills.some((name) => isCalled(item, name) || isVia(item[1].via, part, name))
        : liesIn(part.source, item[1].source, options.workspace, options.scope),
    );
  return { set, unmet, dropped: members.filter((item) => !isKept(item)).map(([name]) => name) };
}

export interface SetOptions extends PlanOptions {
  sets?: readonly string[];
  agents?: readonly string[];
  folder?: string;
  dependencies?: boolean;
}

/** The sets that are named, and those at the `locations`: by default all that the lock follows. */
export async function planSets(
  planner: Planner,
  pipeline: Pipeline,
  options: SetOptions,
  locations = setsAmong(planner.placements.document.sets.keys(), planner.lock.values()),
): Promise<void> {
  const named = await Promise.all(
    [...new Set(options.sets)].map((given) => readSet(given, options.workspace.cwd, options)),
  );
  const others = locations.filter((set) => !named.some(({ location }) => location === set));
  const followed = await readFollowedSets(others, options, planner.warnings);
  if (named.length + followed.length === 0) return;

  const { prefer } = options;
  for (const set of named) {
    await planSet(planner, pipeline, set, { prefer, agents: planner.agentsNamed(options) });
  }
  for (const set of followed) await planSet(planner, pipeline, set, { prefer });
  await planDependencies(planner, pipeline, options);
  while (options.dependencies !== false && keepNeeded(planner));
}

/** A new skill serves the agents that the set's other skills do. All of them gain `agents`. */
async function planSet(
  planner: Planner,
  pipeline: Pipeline,
  set: SkillSet,
  { agents = [], prefer }: Pick<PlanOptions, "prefer"> & { agents?: readonly string[] },
): Promise<void> {
  const { document } = planner.placements;
  const { unmet, dropped } = differenceFrom(set, document, pipeline.options);
  const members = [...planner.lock.values()].filter((entry) => entry.set === set.location);
  const recorded = document.sets.get(set.location)?.agents;
  const served = members.length > 0 ? members.flatMap((entry) => entry.agents) : (recorded ?? []);
  const gained = agents.length > 0 ? planner.targets.chooseAgents(agents, []) : [];
  const wish = {
    agents: planner.targets.chooseAgents([...served, ...gained], pipeline.sources.config.agents),
    mode: members[0]?.mode,
  };
  if (recorded?.join() !== wish.agents.toSorted().join()) {
    planner.following.follow(set.location, wish.agents);
  }
  const offered = new Set<string>();
  let isComplete = true;

  for (const part of members.some((entry) => lacksAny(entry, gained)) ? set.parts : unmet) {
    try {
      for (const { offers, following } of await offersOf(planner, pipeline, set, part)) {
        const fresh: Offer[] = [];
        for (const namesakes of byFolder(offers)) {
          const folder = planner.spell(folderNameFor((namesakes[0] as Offer).name));
          const installed = entriesStandingFor(planner, folder, namesakes);
          if (offered.has(folder) || planner.changeOf(folder)) {
            planner.fail(folder, wantedTwice(folder, set));
            continue;
          }
          offered.add(folder);
          if (installed.length === 0) fresh.push(...namesakes);
          for (const item of installed) {
            const offer = (await besideOf(namesakes, item[1].source.path)) as Offer;
            offered.add(item[0]);
            const agents = agentsToAdd(planner, item, gained, namesakes.length > 1);
            await adjust(planner, pipeline, item, { set, part, offer, following, prefer, agents });
          }
        }
        await admitAll(planner, pipeline, fresh, { ...wish, following }, ALONE);
      }
    } catch (error) {
      isComplete = false;
      planner.fail(labelOf(part.text), error);
    }
  }

  // A skill may only have moved, to the source that could not be read.
  for (const name of isComplete ? dropped.filter((it) => !offered.has(it)) : []) {
    const before = planner.lock.get(name) ?? null;
    const warnings = [`It is no longer in the set ${set.name}.`];
    await planner
      .put({ name, action: "remove", before, after: null }, undefined, { warnings })
      .catch((error: unknown) => planner.fail(name, error));
  }
}

/** Those in its folder, unless the skill itself was installed only under another name. */
function entriesStandingFor(
  { lock, workspace, scope }: Planner,
  folder: string,
  namesakes: readonly Offer[],
): Item[] {
  const isOffered = ([, { source }]: Item): boolean =>
    namesakes.some(({ origin }) => samePlace(originOf(source, workspace, scope), origin));
  const inFolder = entriesFor(lock, folder);
  if (inFolder.some(isOffered)) return inFolder;
  const renamed = [...lock].filter(
    (item) => item[1].name === namesakes[0]?.name && isOffered(item),
  );
  return renamed.length > 0 ? renamed : inFolder;
}

/** The skills that a part names itself, then those of each plugin that it names. */
async function offersOf(
  { placements, warnings }: Planner,
  { sources }: Pipeline,
  set: SkillSet,
  part: SetPart,
): Promise<{ offers: Offer[]; following: Following }[]> {
  const whole = { ...(await sources.open(part.text)), preselected: [] };
  const opened = await withNamed(whole, part.skills ?? []);
  // What another part of the set names is that part's to say.
  const named = part.skills ? [] : set.parts.flatMap(({ skills }) => skills ?? []);
  const selected = selectOffers(part.text, opened, part.skills ?? []);
  const { published } = await publishedAmong(selected);
  // What its authors do not publish can be had only by name.
  const isMeant = (offer: Offer): boolean =>
    published.includes(offer) ||
    (part.skills !== null && !published.some(({ name }) => name === offer.name));
  const chosen = selected
    .filter(isMeant)
    .filter(
      ({ name }) => !named.includes(name) && !isDeclined(placements.document, [set.location, name]),
    );
  warnings.push(...opened.warnings, ...waitingNotes(chosen.filter(({ tooYoung }) => !tooYoung)));
  await opened.prefetch(chosen);

  // Typed by hand an exact version is a starting point. In a set it is meant.
  const held = (offer: Offer): Offer =>
    hasReleases(offer.source)
      ? { ...offer, source: { ...offer.source, ref: part.source.ref } }
      : offer;
  const allOf = part.skills ? undefined : (opened.within ?? "");
  const following = { set: set.location, allOf, via: undefined };
  const indirect = [...(opened.named ?? [])].map(([name, reached]) => {
    const skills = [...new Set(reached.map((offer) => offer.name))];
    const via = { source: part.written, name, skills };
    return {
      offers: reached.filter((it) => chosen.includes(it)),
      following: { ...following, via },
    };
  });
  const direct = chosen.filter((it) => !indirect.some(({ offers }) => offers.includes(it)));
  return [{ offers: direct.map(held), following }, ...indirect];
}

interface Adjustment extends Pick<PlanOptions, "prefer"> {
  set: SkillSet;
  part: SetPart;
  offer: Offer;
  following: Following;
  /** To serve besides its present ones. */
  agents: readonly string[];
}

function lacksAny({ agents }: LockEntry, wanted: readonly string[]): boolean {
  return wanted.some((agent) => !agents.includes(agent));
}

/** A set does not touch a skill that is held, nor choose anew among a skill's builds. */
function agentsToAdd(
  planner: Planner,
  [name, entry]: Item,
  gained: readonly string[],
  hasBuilds: boolean,
): readonly string[] {
  const builds = entriesFor(planner.lock, entry.folder ?? name);
  if (!hasBuilds && builds.length === 1 && !entry.pinned && !entry.disabled) return gained;
  const left = gained.filter((agent) => builds.every(([, it]) => lacksAny(it, [agent])));
  if (left.length > 0) {
    planner.warnings.push(`${name} was not added for ${left.join(", ")}. Install it by name.`);
  }
  return [];
}

/** Makes an installed skill the set's. If it asks for the right thing already, its bytes stay. */
async function adjust(
  planner: Planner,
  pipeline: Pipeline,
  [name, entry]: Item,
  { set, part, offer, following, prefer, agents }: Adjustment,
): Promise<void> {
  const { workspace, scope } = planner;
  const { via } = following;
  const isRight = via ? isVia(entry.via, part, via.name) : fits(entry, part, planner);
  const isOthers = entry.set !== undefined && entry.set !== set.location;
  const isSameSkill = samePlace(originOf(entry.source, workspace, scope), offer.origin);
  if (isOthers) {
    if (!isRight) planner.fail(name, wantedTwice(name, set, entry.set));
  } else if (entry.set === undefined && !isSameSkill) {
    // Says that its name is taken, and how to go on.
    const wish = { agents: [...entry.agents, ...agents], following };
    await admitAll(planner, pipeline, [offer], wish, ALONE);
  } else if (entry.disabled || entry.pinned) {
    const held = entry.pinned ? "pinned" : "disabled";
    if (!isRight)
      planner.warnings.push(`${name} differs from the set ${set.name}, and is ${held}.`);
  } else {
    const taken = isRight ? await pipeline.sources.reopen(name, entry, "pinned") : offer;
    const central = { offer: taken, skill: await taken.load() };
    await renew(planner, pipeline, [name, entry], central, {
      prefer,
      following,
      agents,
      redirect: !isRight,
    });
  }
}

function fits(
  { source }: LockEntry,
  { source: asked }: SetPart,
  { workspace, scope }: Pick<Options, "workspace" | "scope">,
): boolean {
  if (asked.kind === "registry") {
    return source.kind === "own" || (source.kind === "registry" && source.ref === asked.ref);
  }
  // In a browser's address, the end of a ref with slashes reads as a folder.
  const [, ...rest] = asked.refMayContinue ? (source.ref ?? "").split("/") : [];
  const subpath = asked.subpath.split("/").slice(rest.length).join("/");
  const ref = asked.ref && [asked.ref, ...asked.subpath.split("/").slice(0, rest.length)].join("/");
  return source.ref === ref && liesIn({ ...asked, subpath }, source, workspace, scope);
}

function isVia(via: LockEntry["via"], { written }: SetPart, name: string): boolean {
  return via?.source === written && via.name === name;
}

function isCalled([key, { folder = key, name = folder, source }]: Item, wanted: string): boolean {
  return [name, source.path, posix.basename(source.path)].includes(wanted);
}

function wantedTwice(name: string, set: SkillSet, other = set.location): Error {
  const whose =
    other === set.location
      ? `${other} names ${name} twice`
      : `${other} has another ${name} than ${set.location}`;
  return unsafe("set-conflict", `The set ${whose}.`, "Make them agree, or take it out of one.");
}
