import {
  findHarness,
  folderNameOf,
  HARNESSES,
  type HarnessView,
  isLoadable,
  missedBy,
  type Sighting,
  type Skipped,
  viewOf,
} from "@skillberth/discover";
import { closestMatch } from "@skillberth/schema";
import { agentsInUse, lockPath, openAccount, type State } from "@skillberth/standing";
import type { TrustClass } from "@skillberth/trust";
import type { Catalogue } from "./catalogue/catalogue.js";
import { readCatalogue } from "./catalogue/read.js";
import type { Lacks } from "./needs/lacks.js";
import type { Shelf } from "./shelf.js";
import { qualifiedName, type Skill } from "./skill.js";
import { listArchive } from "./write/archive.js";

export interface Explanation {
  name: string;
  /** For each agent, only what bears on the name. */
  agents: (HarnessView & { sees: boolean })[];
  /** Every place where something of that name lies, or is kept out of agents' sight. */
  copies: {
    path: string;
    state: "present" | "archived" | "disabled" | "missing";
    scope: Skill["scope"];
    own: boolean;
    /** For one that is present. */
    standing?: { state: State | null; trust: TrustClass | null };
  }[];
  /** The nearest name, when nothing has this one. */
  suggestion: string | null;
  /** What the skills of that name need, and this machine does not have. */
  lacks: Lacks;
  skipped: Skipped[];
}

export interface Checkup {
  agents: (Omit<HarnessView, "sightings"> & {
    seen: Sighting[];
    /** The estimated cost of `seen` in every conversation. */
    tokens: number;
    /** What looks like a mistake. */
    problems: Sighting[];
    /** What someone chose: disabled skills, and those hidden by an identical copy. */
    hidden: Sighting[];
  })[];
  /** Broken skills that lie in none of those agents' folders. */
  broken: Skill[];
  /** Folders that are not what the lock wants, are banned, or have fallen behind their own skill. */
  astray: Skill[];
  /** What the own skills and those that these agents see need, and this machine does not have. */
  lacks: Lacks;
  skipped: Skipped[];
  /** What is wrong with the database, or null. */
  database: string | null;
}

/** Finding what a skill needs reads all its files. */
const MAX_READ_UNASKED = 500;

/** Without ids: the configured agents and those that are detected. */
export async function readViews(
  shelf: Shelf,
  ids: readonly string[],
): Promise<{ catalogue: Catalogue; views: HarnessView[]; skipped: Skipped[] }> {
  const catalogue = await readCatalogue(shelf, true);
  const views = await viewsOf(shelf, catalogue, ids);
  const all = [catalogue, ...views].flatMap(({ skipped }) => skipped);
  const skipped = [...new Map(all.map((one) => [`${one.path}\0${one.reason}`, one])).values()];
  return { catalogue, views, skipped };
}

export function viewsOf(
  { workspace }: Shelf,
  catalogue: Catalogue,
  ids: readonly string[] = [],
): Promise<HarnessView[]> {
  const named = ids.includes("*")
    ? HARNESSES
    : ids.flatMap((list) => list.split(",")).map(findHarness);
  const harnesses = named.length > 0 ? named : agentsInUse(workspace);
  return Promise.all([...new Set(harnesses)].map((it) => viewOf(it, workspace, catalogue)));
}

export async function explain(
  shelf: Shelf,
  typed: string,
  ids: readonly string[],
): Promise<Explanation> {
  const { workspace } = shelf;
  const name = typed.normalize("NFC");
  const { catalogue, views, skipped } = await readViews(shelf, ids);
  const isNamed = (skill: Skill): boolean =>
    [skill.name, qualifiedName(skill), folderNameOf(skill)].includes(name);
  const namesakes = catalogue.skills.filter(isNamed);
  const agents = views.map((view) => {
    const sightings = view.sightings.filter(
      (one) => one.name === name || namesakes.some((skill) => skill === one.skill),
    );
    const harness = findHarness(view.agent);
    const unread = namesakes.filter((skill) => !sightings.some((one) => one.skill === skill));
    sightings.push(...unread.flatMap((skill) => missedBy(harness, workspace, skill) ?? []));
    return { ...view, sightings, sees: sightings.some(isLoadable) };
  });

  const disabled = (await openAccount(workspace, { offline: true, dryRun: true })).disabledAs(name);
  const copies: Explanation["copies"] = [
    ...namesakes.map((skill) => ({
      path: skill.entry,
      state: "present" as const,
      scope: skill.scope,
      own: skill.state === "own",
      standing: { state: skill.state, trust: skill.trust },
    })),
    ...catalogue.absent
      .filter(isNamed)
      .map(({ entry, scope }) => ({ path: entry, state: "missing" as const, scope, own: false })),
    ...listArchive(workspace, {})
      .filter((old) => old.name === name)
      .map(({ from, scope }) => ({ path: from, state: "archived" as const, scope, own: true })),
  ];
  if (disabled) {
    copies.push({
      path: lockPath(disabled.scope),
      state: "disabled",
      scope: disabled.scope.kind,
      own: false,
    });
  }
  const suggestion =
    copies.length > 0
      ? null
      : closestMatch(
          name,
          catalogue.skills.map((skill) => skill.name),
        );
  const lacks = await lacksOf(shelf, namesakes);
  return { name, agents, copies, suggestion, lacks, skipped };
}

export async function checkUp(
  shelf: Shelf,
  ids: readonly string[],
  { needs = false } = {},
): Promise<Checkup> {
  const { catalogue, views, skipped } = await readViews(shelf, ids);
  const originals = new Map(catalogue.skills.map(({ entry, copyOf }) => [entry, copyOf ?? entry]));

  const agents = views.map(({ sightings, ...view }) => {
    const seen = sightings.filter(isLoadable);
    const served = new Set(seen.map(({ name, path }) => `${name}\0${originals.get(path)}`));
    const isChosen = ({ name, path, status }: Sighting): boolean =>
      status === "disabled" ||
      (status === "shadowed" && served.has(`${name}\0${originals.get(path)}`));
    const isFaulty = (one: Sighting): boolean =>
      isLoadable(one) ? one.status === "degraded" : !isChosen(one);
    const tokens = seen.reduce((total, one) => total + one.tokens, 0);
    return {
      ...view,
      seen,
      tokens,
      problems: sightings.filter(isFaulty),
      hidden: sightings.filter(isChosen),
    };
  });

  const judged = new Set(views.flatMap(({ sightings }) => sightings.map(({ path }) => path)));
  const broken = catalogue.skills.filter((skill) => skill.broken && !judged.has(skill.entry));
  const astray = catalogue.list({ absent: true }).filter(isAstray);
  const loaded = new Set(agents.flatMap(({ seen }) => seen.map(({ path }) => originals.get(path))));
  const inUse = catalogue.skills.filter(
    ({ entry, distribution }) =>
      distribution === "own" || (loaded.has(entry) && distribution !== "bundled"),
  );
  const unchecked = [
    `What ${inUse.length} skills need of this machine was not checked, as that takes a while; --needs does it.`,
  ];
  const lacks =
    needs || inUse.length <= MAX_READ_UNASKED
      ? await lacksOf(shelf, inUse)
      : { skills: [], unchecked };
  return { agents, broken, astray, lacks, skipped, database: shelf.store.problem };
}

/** Loaded on need, since it brings export and vetting with it. */
async function lacksOf({ workspace }: Shelf, skills: readonly Skill[]): Promise<Lacks> {
  return (await import("./needs/lacks.js")).findLacks(workspace, skills);
}

function isAstray({ state, trust, behind }: Skill): boolean {
  const isAsWanted = state === null || ["own", "in-step", "unmanaged"].includes(state);
  return !isAsWanted || behind || trust === "blacklisted";
}
