// Gets back the very bytes that a lock records, and establishes afresh how far they are trusted.

import { join } from "node:path";
import { type LoadedSkill, loadedFrom, type SkillTree } from "@skillberth/bundle";
import type { Assessment, Evidence, Pipeline, Remedy } from "@skillberth/review";
import { advise, expected, next, unsafe } from "@skillberth/schema";
import {
  describeSource,
  type LockEntry,
  originOf,
  pluginsOf,
  readOccupant,
  routesOf,
  type StoredTree,
  signerAmong,
  storedTree,
  withEndingsOf,
} from "@skillberth/standing";
import type { Backup } from "../backups.js";
import { withExecutables } from "./held-trees.js";
import type { ReceiptLine } from "./model.js";
import type { Permitted } from "./permitted.js";
import type { Saved } from "./place.js";
import type { Planner } from "./planner.js";

export type Recalled = Pick<Permitted, "assessment" | "from" | "arrivals">;

/** A backup's folder, and the skill folders saved in it. */
export interface Nearby {
  store: string;
  folders: readonly string[];
}

/** From this machine if that is enough to be permitted; otherwise from the source. */
export async function recall(
  planner: Planner,
  pipeline: Pipeline,
  [name, entry]: readonly [string, LockEntry],
  nearby?: Nearby,
): Promise<Recalled> {
  const { workspace, scope } = planner;
  const locked = entry.plugins ? pluginsOf(entry, originOf(entry.source, workspace, scope)) : [];
  const assess = ({ plugins = [], ...evidence }: Evidence): Promise<Assessment> =>
    pipeline.judge.assess({ ...evidence, plugins: [...plugins, ...locked] }, [name]);
  const found = findLocally(planner, name, entry, nearby);
  const local = found && {
    assessment: await assess(evidenceFor(planner, pipeline, [name, entry], found)),
    from: found.from,
    arrivals: found.arrivals,
  };
  // Only when the origin is unproven can asking the source change the decision.
  if (local && (local.assessment.decision.allowed || local.assessment.origin)) return local;

  try {
    return { assessment: await assess(await fetchLocked(pipeline, name, entry)), from: "source" };
  } catch (error) {
    if (!local) throw error;
    if (entry.source.kind !== "adopted") {
      planner.warnings.push(`The source of ${name} is unconfirmed: ${expected(error).message}`);
    }
    return local;
  }
}

/** Throws a refusal that points at the recalled bytes, from which a repository may have moved on. */
export function permitRecalled(
  planner: Planner,
  { judge }: Pipeline,
  name: string,
  recalled: Recalled,
): Permitted {
  const { origin, skill } = recalled.assessment;
  const commit = origin?.kind === "git" && `${origin.location}#${origin.resolved}`;
  const { scope } = planner;
  const read = commit
    ? advise`Read it with ${next("vet", { subject: commit, skill: skill.name, scope })}`
    : "Read its files";
  const remedy: Remedy = (approval) =>
    advise`${read}, then repeat this for ${name} alone, with ${next("repeat", approval)}.`;
  const how = commit || origin === null ? { remedy } : {};
  return { ...recalled, ...judge.permit(recalled.assessment, how) };
}

/** The bytes that local edits started from. Null when they can be had nowhere. */
export async function baselineOf(
  planner: Planner,
  pipeline: Pipeline,
  [name, entry]: readonly [string, LockEntry],
  nearby?: Nearby,
): Promise<SkillTree | null> {
  try {
    const found = findLocally(planner, name, entry, nearby);
    if (found) return withExecutables(found.tree, entry.executable);
    return (await fetchLocked(pipeline, name, entry)).skill.tree;
  } catch (error) {
    expected(error);
    return null;
  }
}

function findLocally(
  { workspace, targets, limits }: Planner,
  name: string,
  entry: LockEntry,
  nearby?: Nearby,
): (StoredTree & Pick<Recalled, "from">) | null {
  const cached = storedTree(workspace, entry.digest);
  if (cached?.arrivals.length) return { ...cached, from: "cache" };
  const backedUp = nearby && storedTree(workspace, entry.digest, nearby.store);
  if (backedUp) return { ...backedUp, from: "disk" };
  if (cached) return { ...cached, from: "cache" };

  const spots = targets.spotsOf(name, entry).map(({ path }) => path);
  for (const path of [...spots, ...(nearby?.folders ?? [])]) {
    const occupant = readOccupant(path, limits);
    const tree = occupant.kind === "folder" && withEndingsOf(occupant.tree, entry.digest);
    if (tree) return { tree: { ...tree, omitted: [] }, arrivals: [], from: "disk" };
  }
  return null;
}

/** The lock's word counts only where an arrival on this machine agrees with it. */
function evidenceFor(
  { workspace, scope }: Planner,
  { judge, sources }: Pipeline,
  [name, entry]: readonly [string, LockEntry],
  { arrivals, ...stored }: StoredTree,
): Evidence {
  const tree = withExecutables(stored.tree, entry.executable);
  const claimed = originOf(entry.source, workspace, scope);
  const [route] = claimed ? routesOf(workspace, arrivals, claimed, sources.ownershipOf) : [];
  if (!route) {
    const skill = { ...loadedFrom(tree, entry.name ?? name), signer: signerAmong(arrivals) };
    return judge.unproven(skill, claimed);
  }
  const { origin, version, own, linked } = route;
  const asArrived = linked ? { ...tree, linked } : tree;
  return { skill: lazilyLoaded(asArrived, route.name, route.signer), origin, version, own };
}

/** An arrival has all that a decision needs of the header, and parsing it is much of a restore. */
function lazilyLoaded(tree: SkillTree, name: string, signer: string | null): LoadedSkill {
  let read: LoadedSkill | undefined;
  const parsed = (): LoadedSkill => {
    read ??= loadedFrom(tree, name);
    return read;
  };
  return {
    name,
    tree,
    signer,
    manifest: null,
    seal: null,
    get header() {
      return parsed().header;
    },
    get diagnostics() {
      return parsed().diagnostics;
    },
  };
}

async function fetchLocked(
  { sources, judge, options }: Pipeline,
  name: string,
  entry: LockEntry,
): Promise<Evidence> {
  const offer = await sources.reopen(name, entry, "pinned");
  const skill = await offer.load();
  if (skill.tree.digest === entry.digest) {
    const tree = withExecutables(skill.tree, entry.executable);
    return judge.evidenceOf(offer, { ...skill, tree });
  }
  throw unsafe(
    "digest-mismatch",
    `${name} has changed at ${describeSource(entry.source)}: its digest is ${skill.tree.digest}, and the lock has ${entry.digest}.`,
    advise`If the change is expected, ${next("update", { subject: name, scope: options.scope })} shows it and records it.`,
  );
}

/** A backup's folders, by the path that each goes back to. */
export function savedIn(
  { limits, placements }: Planner,
  { judge }: Pipeline,
  name: string,
  backup: Backup,
): Map<string, Saved> {
  const placedAt = (spot: string, index: number): ReceiptLine => {
    if (backup.placed) return backup.placed[index];
    if (backup.action !== "disable" || !backup.precious) return backup.entry ?? undefined;
    // The first release noted only the lock's entry, which a pull may have moved ahead of the folder.
    return placements.traces.earlierEntryAt(spot);
  };
  const saved = nearbyOf(backup).folders.map((path, index) => {
    const [spot, occupant] = [backup.saved[index] as string, readOccupant(path, limits)];
    if (occupant.kind === "folder") judge.refuseBanned(occupant.tree, name);
    return [spot, { path, occupant, placed: placedAt(spot, index) }] as const;
  });
  return new Map(saved.filter(([, { occupant }]) => occupant.kind !== "nothing"));
}

export function nearbyOf({ folder, saved }: Backup): Nearby {
  return { store: folder, folders: saved.map((_, index) => join(folder, String(index))) };
}
