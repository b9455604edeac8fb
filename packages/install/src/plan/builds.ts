// Which agent gets which build, where a source has several skills of one name.
import { findHarness } from "@skillberth/discover";
import {
  areBuilds,
  buildsFor,
  type Copy,
  collisionOf,
  differ,
  type Offer,
  pathsOf,
  readCopies,
  SHARED,
  topOf,
} from "@skillberth/review";
import { advise, blank, next, unsafe } from "@skillberth/schema";
import type { LockEntry, Targets } from "@skillberth/standing";

/** Bytes, and the agents that get them. */
export interface Assignment {
  offer: Offer;
  agents: readonly string[];
  /** For one build among several: whom it is named for, and the folders that it must lie in. */
  build?: { for: string; targets: string[] };
}

export interface Assigned {
  assignments: Assignment[];
  /** The agents for which there is no build. */
  unserved: string[];
}

const ONE_OR_BOTH = advise`Choose one with ${next("repeat", { skill: blank("path") })}. To have a second too, use ${next("repeat", { as: blank("name") })}.`;

/** Throws `name-collision` when the namesakes are different skills. */
export async function assign(
  namesakes: readonly Offer[],
  agents: readonly string[],
  targets: Targets,
): Promise<Assigned> {
  const copies = namesakes.length > 1 ? await readCopies(namesakes) : [];
  if (!differ(copies)) {
    const offer = (copies[0]?.offer ?? namesakes[0]) as Offer;
    return { assignments: [{ offer, agents }], unserved: [] };
  }
  if (!areBuilds(copies)) throw collisionOf(namesakes, ONE_OR_BOTH);

  const assigned = new Map<Copy, Required<Assignment>>();
  const unserved: string[] = [];
  for (const agent of agents) {
    const own = hasOwnBuild(agent, copies, targets) && buildFor(agent, copies);
    const copy = own || buildFor(SHARED, copies) || fallbackFor(agent, copies);
    if (!copy) {
      unserved.push(agent);
      continue;
    }
    const first = { offer: copy.offer, agents: [], build: { for: SHARED, targets: [] } };
    const { offer, build, agents: served } = assigned.get(copy) ?? first;
    assigned.set(copy, {
      offer,
      agents: [...served, agent],
      build: own ? { for: agent, targets: [...build.targets, targets.ownTargetOf(agent)] } : build,
    });
  }
  return { assignments: [...assigned.values()], unserved };
}

/** The one of the namesakes that lies beside `path`, such as a dependency's build for the same agent. */
export async function besideOf(namesakes: readonly Offer[], path: string): Promise<Offer | null> {
  const shelfOf = (folder: string): string => folder.replace(/[^/]*$/, "");
  const beside = namesakes.filter(({ origin }) => shelfOf(origin.path) === shelfOf(path));
  return theOnlyOf(beside.length > 0 ? beside : namesakes);
}

/** Throws `name-collision` unless they are copies of one skill. */
export async function theOnlyOf(namesakes: readonly Offer[]): Promise<Offer | null> {
  const copies = namesakes.length > 1 ? await readCopies(namesakes) : [];
  if (differ(copies)) throw collisionOf(namesakes, ONE_OR_BOTH);
  return namesakes[0] ?? null;
}

/** Many agents read each other's folders, and no layout can hide one build from them all. */
export function crossedBuilds(builds: readonly [string, LockEntry][], targets: Targets): string[] {
  return builds.flatMap(([key, { agents }]) =>
    agents.flatMap((agent) => {
      const seen = builds
        .filter(
          ([other, it]) => other !== key && it.targets.some((one) => targets.serves(one, agent)),
        )
        .flatMap(([other, it]) => targets.pathsOf(other, it));
      return seen.length === 0
        ? []
        : `${agent} also reads other agents' builds, and may load one in place of its own: ${seen.join(", ")}.`;
    }),
  );
}

export function noBuildFor(agents: readonly string[], namesakes: readonly Offer[]): Error {
  return unsafe(
    "no-build",
    `${namesakes[0]?.name} has no build for ${agents.join(", ")}. It has ${pathsOf(namesakes)}.`,
    advise`Choose one for that agent with ${next("repeat", { skill: blank("path") })}.`,
  );
}

/** An agent that reads only the shared folder takes the shared build, which is what lies there. */
function hasOwnBuild(agent: string, copies: readonly Copy[], targets: Targets): boolean {
  const hasPlace = targets.folderOf(targets.ownTargetOf(agent)) !== targets.folderOf(SHARED);
  return hasPlace || !buildFor(SHARED, copies);
}

function buildFor(agent: string, copies: readonly Copy[]): Copy | undefined {
  return buildsFor(agent, copies)[0];
}

/** The copy that names no agent, else the build that this agent would read in a clone of the source. */
function fallbackFor(agent: string, copies: readonly Copy[]): Copy | undefined {
  const plain = copies.filter(({ labels }) => labels.length === 0);
  if (new Set(plain.map(({ digest }) => digest)).size === 1) return plain[0];
  return findHarness(agent)
    .project.map((folder) => copies.find(({ labels }) => labels.includes(topOf(folder))))
    .find(Boolean);
}
