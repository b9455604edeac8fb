import {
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
import { byFolder } from "./builds.js";
import { type Choice, chooseOffers, listOffers, type SourceListing, warningsOf } from "./choose.js";
import { planDependencies } from "./dependencies.js";
import type { Plan } from "./model.js";
import { type PlanOptions, planWith } from "./planner.js";

export interface InstallOptions extends PlanOptions, Choice {
  /** Ids, or `*`. By default the configured agents, else those detected, else `universal`. */
  agents?: readonly string[];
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
  return planWith(options, async (planner, pipeline) => {
    const { sources } = pipeline;
    const { alias, mode } = options;
    const agents = planner.targets.chooseAgents(
      planner.agentsNamed(options),
      sources.config.agents,
    );
    const opened = await sources.open(text, options.selfContained);
    const { source, offers, notes } = await chooseOffers(text, opened, options);
    if (alias !== undefined) checkAlias(alias, offers);
    planner.warnings.push(
      ...warningsOf(source),
      ...notes,
      ...waitingNotes(offers.filter((it) => !it.tooYoung)),
    );
    await source.prefetch(offers);

    const wish = { agents, mode, alias, following: followingOf(opened, options) };
    await admitAll(planner, pipeline, offers, wish, {
      damage: "throw",
      followed: opened.offers[0]?.origin.id,
    });
    for (const {
      name,
      source: { location },
      tooYoung,
    } of wish.following ? offers : []) {
      // It has been offered now, so it is not new. One that only has to wait will be.
      if (!tooYoung && planner.hasFailed(name)) planner.declined.push([location, name]);
    }
    await planDependencies(planner, pipeline, options);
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
