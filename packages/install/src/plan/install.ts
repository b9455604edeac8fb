import { detectHarnesses } from "@skillberth/discover";
import {
  byFolder,
  type Offer,
  type OpenedSource,
  type Options,
  Sources,
  waitingNotes,
} from "@skillberth/review";
import { usage } from "@skillberth/schema";
import { isFolderName, type LockEntry } from "@skillberth/standing";
import type { Following } from "./admit.js";
import { admitAll } from "./admit-all.js";
import { type Choice, chooseOffers, listOffers, type SourceListing, warningsOf } from "./choose.js";
import { planDependencies } from "./dependencies.js";
import type { Plan } from "./model.js";
import { type Planner, type PlanOptions, planWith } from "./planner.js";
import { presenceIn } from "./presence.js";

export interface OfferedAgent {
  id: string;
  /** Where it would get a skill. */
  folder: string;
  /** The lock serves it already, or with an empty lock, it was detected. */
  inUse: boolean;
}

interface Selection {
  opened: OpenedSource;
  offers: Offer[];
  agents: string[];
  warnings: string[];
}

export interface InstallOptions extends PlanOptions, Choice {
  /** Ids, or `*`. By default the configured agents, else those detected, else `universal`. */
  agents?: readonly string[];
  /** Picks agents by id, once the skills are chosen, when none is named or configured. */
  chooseAgents?(offered: OfferedAgent[]): Promise<string[]>;
  /** A folder to install into, for an agent that is not in the table. */
  folder?: string;
  mode?: LockEntry["mode"];
  /** When all skills are taken: have updates offer those that the source gains. */
  follow?: boolean;
  /** The folder's name, for one skill. */
  alias?: string;
  /** Gather what each skill of a folder uses outside its own folder, as export does. */
  selfContained?: boolean;
  /** False leaves the skills that these depend on alone. */
  dependencies?: boolean;
}

/**
 * Each skill is permitted, refused or blocked on its own. A damaged one is thrown instead, since
 * it casts doubt on the whole source.
 */
export function planInstall(text: string, options: InstallOptions): Promise<Plan> {
  let selection: Selection | undefined;
  return planWith(options, async (planner, pipeline) => {
    selection ??= await select(text, planner, pipeline.sources, options);
    const { opened, offers, agents, warnings } = selection;
    const { alias, mode } = options;
    planner.warnings.push(...warnings);

    const wish = { agents, mode, alias, following: followingOf(opened, options) };
    await admitAll(planner, pipeline, offers, wish, {
      isAsked: true,
      followed: opened.offers[0]?.origin.id,
    });
    for (const {
      name,
      source: { location },
      tooYoung,
    } of wish.following ? offers : []) {
      // It has been offered now, so it is not new. One that only has to wait will be.
      if (!tooYoung && planner.hasFailed(name)) planner.following.decline(location, name);
    }
    await planDependencies(planner, pipeline, options);
  });
}

async function select(
  text: string,
  planner: Planner,
  sources: Sources,
  options: InstallOptions,
): Promise<Selection> {
  const { alias, chooseAgents } = options;
  const [named, configured] = [planner.agentsNamed(options), sources.config.agents];
  const usual = planner.targets.chooseAgents(named, configured);
  const opened = await sources.open(text, options.selfContained);
  const presenceOf = options.choose && presenceIn(planner.lock, options);
  const { source, offers, notes } = await chooseOffers(text, opened, options, presenceOf);
  if (alias !== undefined) checkAlias(alias, offers);

  const isOpen = chooseAgents && named.length + configured.length === 0;
  const picked = isOpen ? await chooseAgents(agentsFor(planner)) : [];
  const agents = picked.length > 0 ? planner.targets.chooseAgents(picked, []) : usual;
  await source.prefetch(offers);
  const waiting = waitingNotes(offers.filter((it) => !it.tooYoung));
  return { opened, offers, agents, warnings: [...warningsOf(source), ...notes, ...waiting] };
}

function agentsFor({ lock, targets, workspace, scope }: Planner): OfferedAgent[] {
  const served = [...lock.values()].flatMap(({ agents }) => agents);
  const inUse = served.length > 0 ? served : detectHarnesses(workspace, scope).map(({ id }) => id);
  return [...new Set([...targets.chooseAgents(["*"], []), ...inUse])].flatMap((id) => {
    const folder = targets.folderOf(id);
    return folder === null ? [] : { id, folder, inUse: inUse.includes(id) };
  });
}

/** What a source offers. Nothing is vetted. */
export async function listSource(
  text: string,
  options: Options & Pick<InstallOptions, "skills">,
): Promise<SourceListing> {
  const sources = new Sources(options);
  try {
    return await listOffers(text, await sources.open(text), options.skills);
  } finally {
    await sources.close();
  }
}

function followingOf(
  { offers, preselected, within = "" }: OpenedSource,
  { follow, skills = [] }: InstallOptions,
): Following | undefined {
  const isAll = skills.includes("*") || skills.length + preselected.length === 0;
  const isOneByName = offers.every(({ source }) => source.kind === "own");
  return follow && isAll && !isOneByName ? { allOf: within } : undefined;
}

function checkAlias(alias: string, offers: readonly Offer[]): void {
  if (!isFolderName(alias)) {
    const message = `${JSON.stringify(alias)} cannot be a folder's name on every system.`;
    throw usage("alias-invalid", message, "Use lower-case letters, digits and hyphens.");
  }
  const { length } = byFolder(offers);
  if (length > 1) {
    const message = `--as names one folder, and ${length} skills were chosen.`;
    throw usage("alias-ambiguous", message, "Choose one with -s, by its name or its path.");
  }
}
