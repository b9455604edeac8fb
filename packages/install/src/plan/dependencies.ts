// An agent has one folder for a name, so each skill has one version, which must suit all that
// need it. There is no search over older releases of the needing skills: a conflict is explained.

import type { LoadedSkill } from "@skillberth/bundle";
import { assessOffer, type Offer, type Pipeline, unlessMissing } from "@skillberth/review";
import { advise, blank, expected, hintOf, next, SkillberthError, unsafe } from "@skillberth/schema";
import type { LockEntry } from "@skillberth/standing";
import { originOf, sourceTextOf } from "@skillberth/standing";
import { compareVersions, isRange, satisfiesRange } from "@skillberth/versions";
import { type Central, hasReleases, newestOf, withRef } from "../central.js";
import { admitUnasked, type Wish } from "./admit.js";
import { besideOf } from "./builds.js";
import { Demands, intersect } from "./demands.js";
import { EditCarrier } from "./edits.js";
import type { Change } from "./model.js";
import type { Planner } from "./planner.js";
import { recall } from "./recall.js";
import { renew } from "./renew.js";

/** A header may name a skill, never a source. */
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u;

/** Adds what the planned skills need, then takes back each change that would leave a need unmet. */
export async function planDependencies(
  planner: Planner,
  pipeline: Pipeline,
  { dependencies = true }: { dependencies?: boolean },
): Promise<void> {
  if (!dependencies) return;
  const demands = new Demands(planner.outcome());
  const obstacles = new Map<string, SkillberthError>();
  const tried = new Set<string>();

  const queue = planner.changes();
  for (const change of queue) {
    for (const [name, range] of Object.entries(change.after?.requires ?? {})) {
      const attempt = JSON.stringify([name, demands.on(name), change.after?.agents]);
      if (tried.has(attempt)) continue;
      tried.add(attempt);
      try {
        const added = await provide(planner, pipeline, demands, change, [name, range]);
        if (!added?.after) continue;
        demands.add(added.name, added.after);
        queue.push(added);
      } catch (error) {
        obstacles.set(name, expected(error));
      }
    }
  }
  while (withdrawUnmet(planner, obstacles));
}

async function provide(
  planner: Planner,
  pipeline: Pipeline,
  demands: Demands,
  needing: Change,
  [name, range]: [string, string],
): Promise<Change | undefined> {
  if (!PLAIN_NAME.test(name) || !isRange(range)) {
    const message = `${JSON.stringify(`${name}@${range}`)} is not a skill's name with a semver range.`;
    throw unsafe("dependency-invalid", message, "Ask the author to mend dependencies.skills.");
  }
  const provider = demands.providerOf(name);
  const wish = wishOf(planner, needing, provider);
  const { agents } = wish;
  if (provider && demands.isMet(name, range)) {
    const build = await buildBeside(planner, pipeline, needing, [name, range], provider[1], wish);
    if (!build) return widen(planner, pipeline, provider, needing, agents);
    const assessment = await assessOffer(pipeline.judge, build);
    return planner.changeOf(
      await admitUnasked(planner, pipeline, [withRef(build), assessment], wish),
    );
  }

  const wanted = intersect(demands.on(name).map((demand) => demand.range));
  const fits = ({ name: declared, header }: LoadedSkill): boolean =>
    declared === name && satisfiesRange(header.version, wanted);
  const installed = provider && planner.lock.get(provider[0]);
  const planned = provider && planner.changeOf(provider[0]);
  if (planned?.action === "install" && planned.requiredBy === null)
    throw demands.conflictOver(name);

  if (provider && installed) {
    const item = [provider[0], installed] as const;
    const central = await newerOf(pipeline, item, wanted);
    if (!central || !fits(central.skill)) throw demands.conflictOver(name);
    const requiredBy = planned?.requiredBy === null ? undefined : needing.name;
    const failure = await renew(planner, pipeline, item, central, { agents, requiredBy });
    if (failure) throw failure;
    return planner.changeOf(provider[0]);
  }

  const offer = await find(planner, pipeline, needing, name, wanted);
  const assessment = offer && (await assessOffer(pipeline.judge, offer));
  if (!assessment || !fits(assessment.skill)) {
    throw demands.on(name).length > 1 ? demands.conflictOver(name) : notFound(name, range);
  }
  return planner.changeOf(
    await admitUnasked(planner, pipeline, [withRef(offer), assessment], wish),
  );
}

/** For the agents of the skill that needs it, but for those that have another build of it. */
function wishOf(planner: Planner, needing: Change, provider?: [string, LockEntry]): Wish {
  const { agents, targets, mode, folder = needing.name } = needing.after as LockEntry;
  const builds = provider ? planner.buildsOf(provider[1].folder ?? provider[0]) : [];
  const served = builds.flatMap(([key, entry]) => (key === provider?.[0] ? [] : entry.agents));
  const isBuild = planner.buildsOf(folder).length > 1;
  return {
    agents: agents.filter((agent) => !served.includes(agent)),
    mode,
    requiredBy: needing.name,
    build: isBuild ? { for: agents[0] as string, targets } : undefined,
  };
}

/** One agent's build of a skill needs that agent's build of its dependency, if there is one. */
async function buildBeside(
  planner: Planner,
  pipeline: Pipeline,
  needing: Change,
  [name, range]: [string, string],
  { agents, source }: LockEntry,
  wish: Wish,
): Promise<Offer | null> {
  if (!wish.build || wish.agents.every((agent) => agents.includes(agent))) return null;
  const offer = await find(planner, pipeline, needing, name, range);
  const isOther = offer?.source.location === source.location && offer.source.path !== source.path;
  return isOther ? offer : null;
}

/** A dependency that is there already must also be there for the agents that now need it. */
async function widen(
  planner: Planner,
  pipeline: Pipeline,
  [name, entry]: [string, LockEntry],
  needing: Change,
  agents: readonly string[],
): Promise<Change | undefined> {
  if (entry.disabled) needing.warnings.push(`It needs ${name}, which is disabled.`);
  const after = {
    ...entry,
    ...planner.targets.serving(agents, entry),
  };
  if (entry.disabled || after.agents.length === entry.agents.length) return undefined;
  if (planner.changeOf(name)) {
    needing.warnings.push(`It needs ${name}, which only ${entry.agents.join(", ")} can see.`);
    return undefined;
  }

  const recalled = await recall(planner, pipeline, [name, entry]);
  const permit = pipeline.judge.permit(recalled.assessment, { dependencyOf: needing.name });
  const warnings: string[] = [];
  const incoming = recalled.assessment.skill.tree;
  const { onEdit, merged } = new EditCarrier(planner, pipeline, { name, incoming, warnings });
  await planner.put(
    { name, action: "install", before: entry, after, onEdit },
    { ...recalled, ...permit },
    { warnings, merged, requiredBy: needing.name },
  );
  return planner.changeOf(name);
}

/** Beside the skill that needs it, then in the own library, then in the configured registry. */
async function find(
  { workspace, scope }: Planner,
  { sources }: Pipeline,
  { after }: Change,
  name: string,
  range: string,
): Promise<Offer | null> {
  const { source, selfContained } = after as LockEntry;
  const origin = source.kind === "own" ? null : originOf(source, workspace, scope);
  const beside = async (): Promise<Offer | null> => {
    if (!origin) return null;
    if (origin.kind === "registry") return sources.release(name, range, origin.location);
    const { offers } = await sources.open(sourceTextOf(origin), selfContained);
    const fitting = offers.filter((it) => it.name === name && satisfiesRange(it.version, range));
    return besideOf(fitting, origin.path);
  };

  return (
    (await unlessMissing(beside())) ??
    sources.own(name, range) ??
    unlessMissing(sources.release(name, range))
  );
}

/** An installed skill may only move up, at its own source and within the range it was asked for in. */
async function newerOf(
  { sources, options }: Pipeline,
  [name, entry]: readonly [string, LockEntry],
  wanted: string,
): Promise<Central | null> {
  const { source, pinned, disabled, version } = entry;
  if (pinned || disabled || source.kind === "adopted") return null;
  const range = hasReleases(source) ? intersect([source.ref ?? "*", wanted]) : wanted;
  const here = { ...options, registry: undefined };
  const central = await unlessMissing(newestOf(sources, here, [name, entry], range));
  if (!central || compareVersions(central.skill.header.version, version) === -1) return null;
  return { ...central, offer: withRef(central.offer, source) };
}

function withdrawUnmet(planner: Planner, obstacles: Map<string, SkillberthError>): boolean {
  const demands = new Demands(planner.outcome());
  const before = planner.changes();
  // What a withdrawn skill brought along goes first, so that it is not blamed for a conflict.
  const isOrphan = ({ requiredBy, name, after }: Change): boolean =>
    requiredBy !== null &&
    !demands.on(after?.name ?? name).some(({ by }) => planner.changeOf(by) !== undefined);
  const orphans = before.filter(isOrphan);
  for (const { name } of orphans) planner.withdraw(name);
  if (orphans.length > 0) return true;

  for (const change of before) {
    const error = unmetNeed(change, demands, obstacles) ?? brokenPromise(planner, change, demands);
    if (!error) continue;
    planner.withdraw(change.name);
    planner.fail(change.name, error);
    obstacles.set(change.after?.name ?? change.name, error);
  }
  return planner.changes().length < before.length;
}

function unmetNeed(
  { name, after }: Change,
  demands: Demands,
  obstacles: ReadonlyMap<string, SkillberthError>,
): SkillberthError | null {
  const unmet = Object.entries(after?.requires ?? {}).find((need) => !demands.isMet(...need));
  if (!unmet) return null;
  const [needed, range] = unmet;
  const obstacle = obstacles.get(needed) ?? demands.conflictOver(needed);
  const { kind, code, message } = obstacle;
  const opening = code === "dependency-conflict" ? "" : `${name} needs ${needed} ${range}. `;
  return new SkillberthError({ kind, code, message: opening + message, hint: hintOf(obstacle) });
}

/** A new version that an installed skill, which this plan leaves alone, cannot work with. */
function brokenPromise(
  planner: Planner,
  { name, before, after }: Change,
  demands: Demands,
): SkillberthError | null {
  const provided = after?.name ?? name;
  if (before?.version === after?.version || demands.providerOf(provided)?.[0] !== name) return null;
  const broken = demands
    .on(provided)
    .some(({ by, range }) => !planner.changeOf(by) && !demands.isMet(provided, range));
  return broken ? demands.conflictOver(provided) : null;
}

function notFound(name: string, range: string): SkillberthError {
  return unsafe(
    "dependency-missing",
    `No ${name} ${range} is in its source, the own library or the registry.`,
    advise`Install ${name} first, or name its registry with ${next("repeat", { registry: blank("registry") })}. ${next("repeat", { noDeps: true })} installs without it.`,
  );
}
