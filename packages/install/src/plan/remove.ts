// Remove, disable and pin put no new bytes in place, so they work even when policy cannot be read.

import type { Options } from "@skillberth/review";
import { withPipeline } from "@skillberth/review";
import { advise, next, unsafe, usage } from "@skillberth/schema";
import {
  agentIds,
  agentOfTarget,
  entriesFor,
  followedBy,
  type LockEntry,
  readOccupant,
  type Spot,
  selectBySource,
  selectEntries,
  setsAmong,
} from "@skillberth/standing";
import { Demands } from "./demands.js";
import type { Plan } from "./model.js";
import type { Permitted } from "./permitted.js";
import { Planner, type PlanOptions } from "./planner.js";
import { recall } from "./recall.js";

export interface RemoveOptions extends PlanOptions {
  /** Only for these agents. By default for all. */
  agents?: readonly string[];
  /** Only from this folder, as it was named to install. */
  folder?: string;
  /** Only the skills that came from this source or set. */
  source?: string;
  /** False removes a skill even though another needs it. */
  dependencies?: boolean;
}

export async function planRemove(names: readonly string[], options: RemoveOptions): Promise<Plan> {
  const planner = await Planner.open(options);
  const typed = planner.agentsNamed(options);
  const dropped = typed.length === 0 || typed.includes("*") ? null : agentIds(typed);

  const servesAny = (folder: string): boolean =>
    entriesFor(planner.lock, folder).some(([, it]) =>
      it.agents.some((id) => dropped?.includes(id)),
    );

  // A pull may have taken a skill out of the lock and left its folders.
  const left = names.filter(
    (name) => planner.buildsOf(name).length === 0 && planner.placements.unwanted().has(name),
  );
  for (const name of left) await takeAway(planner, name);
  const locked = names.filter((name) => !left.includes(name));
  const isDone = names.length > 0 && locked.length === 0;

  const entries = isDone ? [] : selectEntries(planner.scope, planner.lock, locked);
  const selected = selectBySource(planner.placements.document, entries, options.source, options);
  for (const [name, before] of selected.entries) {
    const agents = before.agents.filter((id) => dropped !== null && !dropped.includes(id));
    try {
      if (agents.length === 0) await planner.put({ name, action: "remove", before, after: null });
      else if (agents.length < before.agents.length)
        await narrow(planner, options, [name, before], agents);
      else if (names.length > 0 && !names.includes("*") && !servesAny(before.folder ?? name)) {
        const message = `${name} is installed for ${before.agents.join(", ")}, not for ${dropped?.join(", ")}.`;
        throw usage("not-installed", message, "Name one of those, or leave -a out.");
      }
    } catch (error) {
      planner.fail(name, error);
    }
  }
  while (options.dependencies !== false && keepNeeded(planner));
  for (const { name, before, after } of planner.changes()) {
    const followed = before && !after && followedBy(before);
    if (followed) planner.following.decline(followed, before.name ?? name);
  }
  if (names.length === 0 || names.includes("*")) unfollow(planner, selected.sets, dropped);
  return planner.finish();
}

/** A set that still has a skill here is still followed. `dropped` is null for all agents. */
function unfollow(planner: Planner, sets: readonly string[], dropped: string[] | null): void {
  const inUse = setsAmong([], planner.outcome().values());
  const hadSkills = setsAmong([], planner.lock.values());
  for (const set of sets.filter((it) => !inUse.includes(it))) {
    const agents = planner.placements.document.sets.get(set)?.agents ?? [];
    const left = agents.filter((id) => dropped !== null && !dropped.includes(id));
    if (hadSkills.includes(set)) planner.following.unfollow(set);
    else if (left.length > 0) planner.following.follow(set, left);
    else {
      planner.following.unfollow(set);
      planner.warnings.push(`The set ${set} had no skill here, and is no longer followed.`);
    }
  }
}

/** Takes skills out of every harness's sight. Their folders wait in a backup, edits and all. */
export async function planDisable(names: readonly string[], options: Options): Promise<Plan> {
  const planner = await Planner.open(options);
  const demands = new Demands(planner.lock);
  for (const [name, entry] of selectEntries(planner.scope, planner.lock, names)) {
    await disable(planner, name, entry);
    const needing = demands.on(entry.name ?? name).map(({ by }) => by);
    if (needing.length > 0)
      planner.changeOf(name)?.warnings.push(`${needing.join(", ")} needs it.`);
  }
  return planner.finish();
}

export async function disable(planner: Planner, name: string, before: LockEntry): Promise<void> {
  try {
    const after = { ...before, disabled: true as const };
    await planner.put({ name, action: "disable", before, after, expendable: () => true });
    planner.leave(name, "disabled", "disabled");
  } catch (error) {
    planner.fail(name, error);
  }
}

/** For a skill that a pull took out of the lock. */
export async function takeAway(planner: Planner, name: string): Promise<void> {
  try {
    await planner.put({ name, action: "remove", before: null, after: null });
    if (planner.changeOf(name)) return;
    for (const path of planner.placements.unwanted().get(name) ?? []) {
      planner.warnings.push(
        `The lock no longer has ${name}. ${path} is none of the versions that it had, so it was left.`,
      );
    }
  } catch (error) {
    planner.fail(name, error);
  }
}

/** Holds skills at their present bytes. With a null `pinned` it lets them go again. */
export async function planPin(
  names: readonly string[],
  pinned: { reason?: string } | null,
  options: Options,
): Promise<Plan> {
  const planner = await Planner.open(options);
  for (const [name, before] of selectEntries(planner.scope, planner.lock, names)) {
    const after = {
      ...before,
      pinned: pinned ? { reason: pinned.reason ?? before.pinned?.reason } : undefined,
    };
    planner.record({ name, action: pinned ? "pin" : "unpin", before, after });
    planner.leave(name, "current", pinned ? "already pinned" : "not pinned");
  }
  return planner.finish();
}

async function narrow(
  planner: Planner,
  options: RemoveOptions,
  [name, before]: [string, LockEntry],
  agents: string[],
): Promise<void> {
  const { targets } = planner;
  const after = {
    ...before,
    agents,
    targets: targets.cover(
      agents,
      before.targets.filter((target) => agents.includes(agentOfTarget(target))),
    ),
  };
  // An agent that read a departing agent's folder now needs its own. Even if that is to be a link,
  // the system may refuse it, and a copy then stands in.
  const needsBytes = !targets.spotsOf(name, after).every((spot) => isFilled(planner, spot));
  let permitted: Permitted | undefined;
  if (needsBytes && !before.disabled) {
    permitted = await withPipeline(options, async (pipeline) => {
      const recalled = await recall(planner, pipeline, [name, before]);
      return { ...recalled, ...pipeline.judge.permit(recalled.assessment) };
    });
  }
  const warnings = before.agents
    .filter((id) => !agents.includes(id) && after.targets.some((it) => targets.serves(it, id)))
    .map((id) => `${id} still sees it, in a folder that it shares with another agent.`);
  const onEdit = async (): Promise<"leave"> => "leave";
  await planner.put({ name, action: "remove", before, after, onEdit }, permitted, { warnings });
}

function isFilled({ limits }: Planner, { path, linkTo }: Spot): boolean {
  const occupant = readOccupant(path, limits);
  return linkTo
    ? occupant.kind === "link" && occupant.target === linkTo
    : occupant.kind === "folder";
}

/** Takes back the removal of each skill that a remaining one needs. */
export function keepNeeded(planner: Planner): boolean {
  const demands = new Demands(planner.outcome());
  const needed = planner.changes().flatMap(({ name, before, after }) => {
    const provided = before?.name ?? name;
    const needing = after || demands.providerOf(provided) ? [] : demands.on(provided);
    return needing.length > 0 ? { name, needing: needing.map(({ by }) => by).join(", ") } : [];
  });
  for (const { name, needing } of needed) {
    const hint = advise`Remove those too, or add ${next("repeat", { noDeps: true })}.`;
    planner.withdraw(name);
    planner.fail(name, unsafe("dependency-needed", `${name} is needed by ${needing}.`, hint));
  }
  return needed.length > 0;
}
