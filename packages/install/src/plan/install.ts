import type { Assessment } from "@skillberth/review";
import {
  assessOffer,
  labelOf,
  listNames,
  mapAhead,
  type Offer,
  type OpenedSource,
  type Options,
  Sources,
  selectOffers,
  waitingNotes,
} from "@skillberth/review";
import { advise, expected, next, unsafe, usage } from "@skillberth/schema";
import type { LockEntry } from "@skillberth/standing";
import { folderKey, isFolderName } from "@skillberth/standing";
import { admit, type Following } from "./admit.js";
import { planDependencies } from "./dependencies.js";
import { Leftovers } from "./left-behind.js";
import type { Plan } from "./model.js";
import { type PlanOptions, planWith } from "./planner.js";
import { reachWarnings } from "./reach.js";

export interface InstallOptions extends PlanOptions {
  /** Names or paths within the source; `*` is all. */
  skills?: readonly string[];
  /** Picks among a source's several skills when `skills` is empty. Without it that is an error. */
  choose?(offered: OfferedSkill[]): Promise<string[]>;
  /** Ids, or `*`. By default the configured agents, else those detected, else `universal`. */
  agents?: readonly string[];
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

export interface OfferedSkill extends Pick<Offer, "name" | "version" | "description"> {
  /** Within the source. */
  path: string;
}

/**
 * Each skill is permitted, refused or blocked on its own. A damaged one is thrown instead, since
 * it casts doubt on the whole source.
 */
export function planInstall(text: string, options: InstallOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const { sources, judge } = pipeline;
    const { alias, mode } = options;
    const agents = planner.targets.chooseAgents(options.agents ?? [], sources.config.agents);
    const source = await sources.open(text, options.selfContained);
    const offers = await chooseOffers(text, source, options);
    if (alias !== undefined) checkAlias(alias, offers);
    planner.warnings.push(
      ...warningsOf(source),
      ...waitingNotes(offers.filter((it) => !it.tooYoung)),
    );
    const following = followingOf(source, options);
    await source.prefetch(offers);

    const arriving = new Map(offers.map(({ origin, name }) => [origin.path, name]));
    const leftovers = new Leftovers(planner.warnings);
    const taken = new Map<string, { path: string; digest: string }>();
    const read = (offer: Offer): Promise<Assessment> =>
      assessOffer(judge, offer, alias === undefined ? [] : [alias]);
    for await (const [offer, result] of mapAhead(offers, read)) {
      if (result.status === "rejected") {
        if (expected(result.reason).code !== "file-stand-in") throw result.reason;
        planner.fail(offer.name, result.reason);
        continue;
      }
      const { skill, decision, report } = result.value;
      options.onProgress?.(skill.name, offers.length);
      const first = taken.get(folderKey(skill.name));
      if (first?.digest === skill.tree.digest) continue;
      try {
        if (first) throw namesakes(skill.name, first.path, offer.origin.path);
        const name = await admit(planner, pipeline, [offer, result.value], {
          agents,
          mode,
          alias,
          following,
        });
        const change = planner.changeOf(name);
        change?.warnings.push(...(await reachWarnings(offer, skill, arriving)));
        if (change) change.leftBehind = await leftovers.of(offer, skill.tree);
        taken.set(folderKey(skill.name), { path: offer.origin.path, digest: skill.tree.digest });
      } catch (error) {
        // A name that aims outside the agent's folder is as bad as a path that does.
        if (expected(error).code === "name-unsafe") throw error;
        planner.fail(skill.name, error, { decision, report });
        // It has been offered now, so it is not new. One that only has to wait will be.
        if (following && !offer.tooYoung)
          planner.declined.push([offer.source.location, skill.name]);
      }
    }
    await planDependencies(planner, pipeline, options);
  });
}

/** What a source offers. Nothing is vetted. */
export async function listSource(
  text: string,
  options: Options & Pick<InstallOptions, "skills">,
): Promise<{ skills: OfferedSkill[]; warnings: string[] }> {
  const sources = new Sources(options);
  try {
    const source = await sources.open(text);
    const skills = selectOffers(text, source, options.skills).map(toOffered);
    return { skills, warnings: warningsOf(source) };
  } finally {
    await sources.close();
  }
}

async function chooseOffers(
  text: string,
  source: OpenedSource,
  { skills = [], choose }: InstallOptions,
): Promise<Offer[]> {
  const [plugin] = source.offers.length > 0 ? [] : ((await source.plugins?.())?.plugins ?? []);
  if (plugin) {
    const message = `${labelOf(text)} holds the plugin ${plugin.name}, and no skill.`;
    const hint = advise`Only an agent installs a plugin. Read it first with ${next("vet", { subject: labelOf(text) })}.`;
    throw unsafe("no-skills", message, hint);
  }
  const offers = selectOffers(text, source, skills);
  if (offers.length === 1 || skills.length + source.preselected.length > 0) return offers;
  const chosen = (await choose?.(offers.map(toOffered))) ?? [];
  if (chosen.length > 0) return selectOffers(text, source, chosen);
  throw usage(
    "skill-choice-needed",
    `${labelOf(text)} holds ${offers.length} skills: ${listNames(offers)}.`,
    "Name those you want with -s, or take all with -s '*'. -l lists them with their descriptions.",
  );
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
  if (offers.length > 1) {
    const message = `--as names one folder, and ${offers.length} skills were chosen.`;
    throw usage("alias-ambiguous", message, "Choose one with -s, by its name or its path.");
  }
}

function namesakes(name: string, first: string, second: string): Error {
  return unsafe(
    "name-collision",
    `The source has two different skills called ${name}. The one at "${first}" was taken, and the one at "${second}" was not.`,
    "Install the other with -s <its path> --as <name>.",
  );
}

function warningsOf({ warnings, skipped }: OpenedSource): string[] {
  return [...warnings, ...skipped.map(({ path, reason }) => `${path} was not searched: ${reason}`)];
}

function toOffered({ name, version, description, origin }: Offer): OfferedSkill {
  return { name, version, description, path: origin.path };
}
