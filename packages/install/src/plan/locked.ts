import type { Assessment, Options } from "@skillberth/review";
import { openPipeline } from "@skillberth/review";
import { type LockEntry, selectEntries } from "@skillberth/standing";
import { newestOf, rangeFor } from "../central.js";
import { Demands } from "./demands.js";
import { Planner } from "./planner.js";
import { recall } from "./recall.js";

/**
 * Reads, vets and decides on a skill of the lock, and installs nothing: `pinned` is the bytes that
 * a restore would put in place, `latest` those that an update would.
 */
export async function assessLocked(
  name: string,
  revision: "pinned" | "latest",
  options: Options,
): Promise<Assessment> {
  const planner = await Planner.open(options);
  const [item] = selectEntries(planner.scope, planner.lock, [name]) as [[string, LockEntry]];
  const pipeline = await openPipeline(options);
  try {
    if (revision === "pinned") return (await recall(planner, pipeline, item)).assessment;
    const range = rangeFor(...item, new Demands(planner.lock));
    const { offer, skill } = await newestOf(pipeline.sources, options, item, range);
    return await pipeline.judge.assess(await pipeline.judge.evidenceOf(offer, skill), [item[0]]);
  } finally {
    await pipeline.close();
  }
}
