// Adds one freshly read skill to a plan: the step that install, dependencies and import share.

import { surprisesOf } from "@skillberth/discover";
import {
  type Assessment,
  type Offer,
  type Permit,
  type Pipeline,
  refuseTooYoung,
} from "@skillberth/review";
import { advise, blank, expected, hintOf, nameProblem, next, unsafe } from "@skillberth/schema";
import type { LockEntry } from "@skillberth/standing";
import { describeSource, folderNameFor, folderOf, originOf, samePlace } from "@skillberth/standing";
import { compareVersions } from "@skillberth/versions";
import { contains } from "@skillberth/workspace";
import { describeMove } from "../central.js";
import type { Assignment } from "./builds.js";
import { EditCarrier } from "./edits.js";
import { executablesOf } from "./held-trees.js";
import { enabled } from "./place.js";
import type { Planner } from "./planner.js";
import { unaskedError } from "./unasked.js";

/** Says of an entry what it is followed as part of. */
export type Following = Pick<LockEntry, "allOf" | "set" | "via">;

export interface Wish {
  agents: readonly string[];
  /** By default as before, else `copy`. */
  mode?: LockEntry["mode"];
  /** The folder's name, in place of the skill's own. */
  alias?: string;
  build?: Assignment["build"];
  requiredBy?: string;
  following?: Following;
  warnings?: readonly string[];
}

/** Returns its key in the lock. Throws a refusal, or what is in the way. */
export async function admit(
  planner: Planner,
  pipeline: Pipeline,
  [offer, assessment]: readonly [Offer, Assessment],
  wish: Wish,
): Promise<string> {
  const { skill, origin } = assessment;
  const folder = planner.spell(wish.alias ?? folderNameFor(skill.name));
  const name = keyFor(planner, folder, offer, wish);
  checkComplete(skill);
  const before = planner.lock.get(name) ?? null;
  const sameBytes = before?.digest === skill.tree.digest;
  if (!sameBytes) refuseTooYoung(offer, pipeline.judge.policy);
  let permit: Permit;
  try {
    permit = pipeline.judge.permit(assessment, { dependencyOf: wish.requiredBy });
  } catch (error) {
    // Nobody asks for bytes that their digest does not name, or that they have just turned down.
    const isWanted = !["digest-mismatch", "review-declined"].includes(expected(error).code);
    if (isWanted && assessment.decision.approvable) planner.requests.leave(offer, assessment);
    throw error;
  }
  const sameSource =
    before !== null && samePlace(originOf(before.source, planner.workspace, planner.scope), origin);
  if (before) checkReplaceable(planner, [name, before], offer, { sameBytes, sameSource });

  const after: LockEntry = {
    ...entryFor(name, offer, assessment),
    plugins: await pipeline.judge.plugins.recordsOf(offer),
    folder: name === folder ? undefined : folder,
    ...planner.targets.serving(
      wish.agents,
      before ?? { agents: [], targets: wish.build?.targets ?? [] },
    ),
    mode: wish.mode ?? before?.mode ?? "copy",
    pinned: before?.pinned,
    ...(sameSource && { allOf: before.allOf, set: before.set, via: before.via }),
    ...wish.following,
  };
  // A commit that changed only other skills is no reason to touch this entry.
  const isSame = sameBytes && sameSource && before.source.ref === after.source.ref;
  if (isSame && !pipeline.judge.plugins.areBanned(before, origin)) {
    after.source = before.source;
    after.plugins = before.plugins;
  }
  checkApart(planner, name, after, offer);
  checkBesideBuilds(planner, name, after);

  const warnings = [...(wish.warnings ?? []), ...nameWarnings(folder, skill.name, wish)];
  const move = sameSource ? moveBetween(before, offer) : null;
  if (move) warnings.push(describeMove(move));
  const readers = planner.targets.readersOf(after);
  warnings.push(...surprisesOf(skill.tree, folder, readers, planner.lock, skill));
  if (before && compareVersions(after.version, before.version) === -1) {
    warnings.push(`This is a downgrade from ${before.version}.`);
  }
  // Edits do not stand in the way of adding an agent, which leaves them where they are.
  const addsAgents = sameBytes && after.agents.length > before.agents.length;
  const edits = new EditCarrier(planner, pipeline, { name, incoming: skill.tree, warnings });
  const onEdit = addsAgents ? edits.onEdit : undefined;
  const { kept } = await planner.put(
    { name, action: "install", before, after, onEdit, carry: sameSource },
    { assessment, ...permit, from: "source" },
    { warnings, merged: edits.merged, requiredBy: wish.requiredBy },
  );
  warnings.push(...kept.map((path) => `${path} has local edits, and was left as it is.`));
  planner.requests.answer(name, after.digest);
  planner.leave(name, "current", "already installed");
  return name;
}

/** `admit`, for a skill that the user did not name. */
export const admitUnasked: typeof admit = (planner, pipeline, [offer, assessment], wish) =>
  admit(planner, pipeline, [offer, assessment], wish).catch((error: unknown) => {
    throw unaskedError(error, offer, planner.scope);
  });

/** The part of a lock's entry that the bytes and their source decide. */
export function entryFor(
  folder: string,
  { source, selfContained }: Pick<Offer, "source" | "selfContained">,
  { skill: { name, header, tree } }: Assessment,
): Omit<LockEntry, "agents" | "targets" | "mode"> {
  return {
    name: name === folder ? undefined : name,
    source,
    selfContained: selfContained || undefined,
    version: header.version,
    digest: tree.digest,
    executable: executablesOf(tree),
    requires: header.dependencies.skills,
  };
}

/** Such a skill can be read and vetted, and restored where it is locked, but it is not taken anew. */
export function checkComplete({ name, diagnostics }: Assessment["skill"]): void {
  const absent = diagnostics.find(({ code }) => code === "git-submodule");
  if (!absent) return;
  throw unsafe("file-stand-in", `${name} would be incomplete: ${absent.message}`, hintOf(absent));
}

/** The folder's name, but for the further builds of one skill, which are `<name>@<agent>`. */
function keyFor(planner: Planner, folder: string, { origin }: Offer, { build }: Wish): string {
  const present = planner.buildsOf(folder).map(([key, { source }]) => ({
    key,
    from: originOf(source, planner.workspace, planner.scope),
  }));
  const same = present.find(({ from }) => samePlace(from, origin));
  if (same) return same.key;
  const first = present.find(({ key }) => key === folder);
  return build && first?.from?.id === origin.id ? `${folder}@${build.for}` : folder;
}

function checkBesideBuilds(planner: Planner, name: string, entry: LockEntry): void {
  const { targets, scope } = planner;
  const pathsOf = (key: string, it: LockEntry): string[] => targets.pathsOf(key, enabled(it));
  for (const [key, other] of planner.buildsOf(entry.folder ?? name)) {
    const path = pathsOf(key, other).find((it) => pathsOf(name, entry).includes(it));
    if (key === name || path === undefined) continue;
    throw unsafe(
      "name-collision",
      `${path} holds another build, from ${describeSource(other.source)}.`,
      advise`Use ${next("remove", { subject: entry.folder ?? name, scope })}, and then install it for all of its agents at once.`,
    );
  }
}

function moveBetween({ source }: LockEntry, { origin }: Offer): Offer["movedTag"] {
  const [from, to, name] = [source.resolved, origin.resolved, origin.tag];
  const isSameTag = name !== undefined && name === (source.tag ?? source.ref);
  return isSameTag && from && to && from !== to ? { name, from, to } : undefined;
}

function checkReplaceable(
  { overwrite, scope }: Planner,
  [name, before]: readonly [string, LockEntry],
  offer: Offer,
  { sameBytes, sameSource }: { sameBytes: boolean; sameSource: boolean },
): void {
  const it = { subject: name, scope };
  if (before.disabled) {
    const hint = advise`Bring it back with ${next("enable", it)}, or forget it with ${next("remove", it)}.`;
    throw unsafe("skill-disabled", `${name} is installed, and disabled.`, hint);
  }
  if (sameBytes) return;
  if (!sameSource && !overwrite) {
    throw unsafe(
      "name-collision",
      `${name} is already installed from ${describeSource(before.source)}, and the one from ${describeSource(offer.source)} differs.`,
      advise`Keep both with ${next("repeat", { as: blank("name") })}. If it is a new version, ${next("update", { ...it, from: blank("source") })} shows the change and keeps your edits. ${next("repeat", { overwrite: true })} replaces it, with a backup.`,
    );
  }
  if (before.pinned) {
    const reason = before.pinned.reason ? `: ${before.pinned.reason}` : "";
    throw unsafe(
      "skill-pinned",
      `${name} is pinned${reason}.`,
      advise`Use ${next("unpin", it)} first.`,
    );
  }
}

/** Installing a folder onto itself would make the next update or remove destroy the source. */
function checkApart(planner: Planner, name: string, entry: LockEntry, { origin }: Offer): void {
  const spots = origin.kind === "folder" ? planner.targets.spotsOf(name, entry) : [];
  const spot = spots.find(({ path }) => contains(path, folderOf(origin)));
  if (!spot) return;
  throw unsafe(
    "source-is-target",
    `${spot.path} is the source itself, so that agent reads it already.`,
    advise`Choose other agents with ${next("repeat", { agent: blank("agent") })}.`,
  );
}

function nameWarnings(folder: string, declared: string, { alias }: Wish): string[] {
  if (alias !== undefined && alias !== declared) {
    return [`Its header still says ${declared}, the name by which some agents list it.`];
  }
  const quoted = JSON.stringify(declared);
  if (folder !== declared) return [`Its name ${quoted} is no portable folder, so it is ${folder}.`];
  const problem = nameProblem(declared);
  return problem ? [`Its name ${quoted} ${problem}; some agents skip such a skill.`] : [];
}
