// Adds many offers to a plan. Each is permitted, refused or blocked on its own.
import {
  type Assessment,
  assessOffer,
  byFolder,
  mapAhead,
  type Offer,
  type Pipeline,
} from "@skillberth/review";
import { expected, type Hint, wordHint } from "@skillberth/schema";
import { admit, type Wish } from "./admit.js";
import { type Assignment, assign, crossedBuilds, noBuildFor } from "./builds.js";
import { Leftovers } from "./left-behind.js";
import type { Planner } from "./planner.js";
import { reachWarnings } from "./reach.js";
import { unaskedError, unaskedHint } from "./unasked.js";

interface Manner {
  /** Whether the user named these. If so one that cannot be read stops everything; else it fails alone. */
  isAsked: boolean;
  /** The id of the source that `following` is about, where offers may also come from others. */
  followed?: string;
}

interface Assessed {
  builds: (Assignment & { assessment: Assessment })[];
  unserved: string[];
}

/** Failures that say nothing against the source's other skills. */
const ITS_OWN = ["name-collision", "file-stand-in"];

export async function admitAll(
  planner: Planner,
  pipeline: Pipeline,
  offers: readonly Offer[],
  wish: Wish,
  { isAsked, followed }: Manner,
): Promise<void> {
  const { judge, options } = pipeline;
  const arriving = new Map(offers.map(({ origin, name }) => [origin.path, name]));
  const leftovers = new Leftovers(planner.warnings);
  const groups = byFolder(offers);
  const errorFor = (offer: Offer, error: unknown): unknown =>
    isAsked ? error : unaskedError(error, offer, planner.scope);
  const warningFor = (offer: Offer, hint: Hint): string =>
    wordHint(isAsked ? hint : unaskedHint(hint, offer, planner.scope));

  const read = async (namesakes: Offer[]): Promise<Assessed> => {
    const { assignments, unserved } = await assign(namesakes, wish.agents, planner.targets);
    const aliases = wish.alias === undefined ? [] : [wish.alias];
    const builds: Assessed["builds"] = [];
    for (const it of assignments) {
      builds.push({ ...it, assessment: await assessOffer(judge, it.offer, aliases) });
    }
    return { builds, unserved };
  };

  const take = async ({
    offer,
    assessment,
    ...forWhom
  }: Assessed["builds"][number]): Promise<void> => {
    const { skill, decision, report } = assessment;
    try {
      const following =
        (followed ?? offer.origin.id) === offer.origin.id ? wish.following : undefined;
      const key = await admit(planner, pipeline, [offer, assessment], {
        ...wish,
        ...forWhom,
        following,
      });
      const change = planner.changeOf(key);
      if (!change) return;
      const reaches = await reachWarnings(offer, skill, arriving);
      change.warnings.push(...reaches.map((hint) => warningFor(offer, hint)));
      change.leftBehind = await leftovers.of(offer, skill.tree);
    } catch (error) {
      // A name that aims outside the agent's folder is as bad as a path that does.
      if (isAsked && expected(error).code === "name-unsafe") throw error;
      const further = forWhom.build && planner.hasFailed(skill.name) ? `@${forWhom.build.for}` : "";
      planner.fail(skill.name + further, errorFor(offer, error), { decision, report });
    }
  };

  for await (const [namesakes, result] of mapAhead(groups, read)) {
    const first = namesakes[0] as Offer;
    const { name } = first;
    options.onProgress?.(name, groups.length);
    if (result.status === "rejected") {
      const error = expected(result.reason);
      if (isAsked && !ITS_OWN.includes(error.code)) throw error;
      planner.fail(name, errorFor(first, error));
      continue;
    }
    const { builds, unserved } = result.value;
    for (const build of builds) await take(build);
    const placed = planner.buildsOf(planner.spell(wish.alias ?? name));
    if (placed.some(([key]) => planner.changeOf(key))) {
      planner.warnings.push(...crossedBuilds(placed, planner.targets));
    }
    if (unserved.length > 0) planner.fail(name, errorFor(first, noBuildFor(unserved, namesakes)));
  }
}
