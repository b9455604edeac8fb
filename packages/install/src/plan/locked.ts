import { type Assessment, type Options, withPipeline } from "@skillberth/review";
import { type LockEntry, selectEntries } from "@skillberth/standing";
import { Demands } from "./demands.js";
import { Planner } from "./planner.js";
import { recall } from "./recall.js";
import { candidateFor, type UpdateOptions } from "./update.js";

/**
 * Reads, vets and decides on a skill of the lock, and installs nothing: `pinned` is the bytes that
 * a restore would put in place, `latest` those that an update would.
 */
export async function assessLocked(
  name: string,
  revision: "pinned" | "latest",
  options: Options & Pick<UpdateOptions, "from" | "latest">,
): Promise<Assessment> {
  const planner = await Planner.open(options);
  const [item] = selectEntries(planner.scope, planner.lock, [name]) as [[string, LockEntry]];
  return withPipeline(options, async (pipeline) => {
    if (revision === "pinned") return (await recall(planner, pipeline, item)).assessment;
    const { offer, skill } = await candidateFor(pipeline, item, new Demands(planner.lock), options);
    return await pipeline.judge.assess(await pipeline.judge.evidenceOf(offer, skill), [item[0]]);
  });
}
