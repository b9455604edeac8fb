// Adds many offers to a plan. Each is permitted, refused or blocked on its own.
import {
  type Assessment,
  assessOffer,
  byFolder,
  mapAhead,
  type Offer,
  type Pipeline,
} from "@skillberth/review";
import { expected } from "@skillberth/schema";
import { admit, type Wish } from "./admit.js";
import { type Assignment, assign, crossedBuilds, noBuildFor } from "./builds.js";
import { Leftovers } from "./left-behind.js";
import type { Planner } from "./planner.js";
import { reachWarnings } from "./reach.js";

interface Manner {
  /** What a skill that cannot be read does: stop everything, or fail alone. */
  damage: "throw" | "fail";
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
  { damage, followed }: Manner,
): Promise<void> {
  const { judge, options } = pipeline;
  const arriving = new Map(offers.map(({ origin, name }) => [origin.path, name]));
  const leftovers = new Leftovers(planner.warnings);
  const groups = byFolder(offers);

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
      change.warnings.push(...(await reachWarnings(offer, skill, arriving)));
      change.leftBehind = await leftovers.of(offer, skill.tree);
    } catch (error) {
      // A name that aims outside the agent's folder is as bad as a path that does.
      if (damage === "throw" && expected(error).code === "name-unsafe") throw error;
      const further = forWhom.build && planner.hasFailed(skill.name) ? `@${forWhom.build.for}` : "";
      planner.fail(skill.name + further, error, { decision, report });
    }
  };

  for await (const [namesakes, result] of mapAhead(groups, read)) {
    const { name } = namesakes[0] as Offer;
    options.onProgress?.(name, groups.length);
    if (result.status === "rejected") {
      const error = expected(result.reason);
      if (damage === "throw" && !ITS_OWN.includes(error.code)) throw error;
      planner.fail(name, error);
      continue;
    }
    const { builds, unserved } = result.value;
    for (const build of builds) await take(build);
    const placed = planner.buildsOf(planner.spell(wish.alias ?? name));
    if (placed.some(([key]) => planner.changeOf(key))) {
      planner.warnings.push(...crossedBuilds(placed, planner.targets));
    }
    if (unserved.length > 0) planner.fail(name, noBuildFor(unserved, namesakes));
  }
}
