// Several folders of a source can hold a skill of one name. They are copies of one skill, one build
// of it for each agent, or different skills, and among different skills only the user chooses.
import { findHarness, HARNESSES, type Harness } from "@skillberth/discover";
import type { Offer } from "@skillberth/review";
import { advise, blank, next, suggestName, unsafe } from "@skillberth/schema";
import { folderKey, isFolderName, type LockEntry, type Targets } from "@skillberth/standing";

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

interface Copy {
  offer: Offer;
  digest: string;
  /** The words of its path that name an agent, and that its namesakes' paths do not all have. */
  labels: string[];
  /** Its path without those. */
  rest: string;
}

const SHARED = "universal";
const LABELS = new Map(HARNESSES.map((harness) => [harness.id, labelsOf(harness)]));
const KNOWN = new Set([...LABELS.values()].flat());

/** The offers that would fill one folder, together. */
export function byFolder(offers: readonly Offer[]): Offer[][] {
  const groups = new Map<string, Offer[]>();
  for (const offer of offers) {
    const { name } = offer;
    const key = folderKey(isFolderName(name) ? name : (suggestName(name) ?? name));
    groups.set(key, [...(groups.get(key) ?? []), offer]);
  }
  return [...groups.values()];
}

/** Throws `name-collision` when the namesakes are different skills. */
export async function assign(
  namesakes: readonly Offer[],
  agents: readonly string[],
  targets: Targets,
): Promise<Assigned> {
  const copies = namesakes.length > 1 ? await readCopies(namesakes) : [];
  if (new Set(copies.map(({ digest }) => digest)).size < 2) {
    const offer = (copies[0]?.offer ?? namesakes[0]) as Offer;
    return { assignments: [{ offer, agents }], unserved: [] };
  }
  if (!areBuilds(copies)) throw collisionOf(namesakes);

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
  if (new Set(copies.map(({ digest }) => digest)).size > 1) throw collisionOf(namesakes);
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

/** Going by their paths alone, before anything is fetched. */
export function lookLikeBuilds(namesakes: readonly Offer[]): boolean {
  return areBuilds(labelled(namesakes));
}

async function readCopies(namesakes: readonly Offer[]): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const { offer, ...copy } of labelled(namesakes)) {
    const skill = await offer.load();
    copies.push({
      ...copy,
      offer: { ...offer, load: async () => skill },
      digest: skill.tree.digest,
    });
  }
  return copies;
}

/** Until it is read, each counts as different from the others. */
function labelled(namesakes: readonly Offer[]): Copy[] {
  const wordsOf = ({ origin }: Offer): string[] =>
    origin.path.toLowerCase().split("/").slice(0, -1);
  const isLabel = (word: string, index: number, path: string[]): boolean =>
    (KNOWN.has(word) || (word.startsWith(".") && /^skills?$/.test(path[index + 1] ?? ""))) &&
    !namesakes.every((other) => wordsOf(other).includes(word));
  return namesakes.map((offer) => ({
    offer,
    digest: offer.origin.path,
    labels: wordsOf(offer).filter(isLabel),
    rest: [offer.origin.id, ...wordsOf(offer).filter((...word) => !isLabel(...word))].join("/"),
  }));
}

/** Builds lie side by side, in paths that differ only by an agent's name, and no agent has two. */
function areBuilds(copies: readonly Copy[]): boolean {
  const shelves = copies.flatMap(({ labels, rest }) => (labels.length > 0 ? rest : []));
  const sideBySide = shelves.some((shelf, index) => shelves.indexOf(shelf) < index);
  const hasTwo = ({ id }: Harness): boolean =>
    new Set(buildsFor(id, copies).map(({ digest }) => digest)).size > 1;
  return sideBySide && !HARNESSES.some(hasTwo);
}

/** An agent that reads only the shared folder takes the shared build, which is what lies there. */
function hasOwnBuild(agent: string, copies: readonly Copy[], targets: Targets): boolean {
  const hasPlace = targets.folderOf(targets.ownTargetOf(agent)) !== targets.folderOf(SHARED);
  return hasPlace || !buildFor(SHARED, copies);
}

function buildFor(agent: string, copies: readonly Copy[]): Copy | undefined {
  return buildsFor(agent, copies)[0];
}

function buildsFor(agent: string, copies: readonly Copy[]): Copy[] {
  return copies.filter(({ labels }) => labels.some((word) => LABELS.get(agent)?.includes(word)));
}

/** The copy that names no agent, else the build that this agent would read in a clone of the source. */
function fallbackFor(agent: string, copies: readonly Copy[]): Copy | undefined {
  const plain = copies.filter(({ labels }) => labels.length === 0);
  if (new Set(plain.map(({ digest }) => digest)).size === 1) return plain[0];
  return findHarness(agent)
    .project.map((folder) => copies.find(({ labels }) => labels.includes(topOf(folder))))
    .find(Boolean);
}

/** As in `claude-code`, `claude` and `.claude`. */
function labelsOf({ id, project }: Harness): string[] {
  if (id === SHARED) return [".agents", "agents", SHARED];
  const names = [id, id.replace(/^github-|-(code|cli|agent)$/, "")];
  const own = project.map(topOf).find((top) => top !== ".agents" && top.startsWith("."));
  return [...names, ...names.map((name) => `.${name}`), ...(own ? [own] : [])];
}

function topOf(folder: string): string {
  return folder.split("/")[0] as string;
}

function collisionOf(namesakes: readonly Offer[]): Error {
  const byPath = next("repeat", { skill: blank("path") });
  return unsafe(
    "name-collision",
    `The source has different skills called ${namesakes[0]?.name}, at ${pathsOf(namesakes)}. None was taken.`,
    advise`Choose one with ${byPath}. To have a second too, add ${next("repeat", { as: blank("name") })}.`,
  );
}

function pathsOf(offers: readonly Offer[]): string {
  return offers.map(({ origin }) => JSON.stringify(origin.path || ".")).join(", ");
}
