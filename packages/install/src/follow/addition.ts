// One of the skills that a followed source has gained, for a front end that takes them singly.
import { type Assessment, assessOffer, withPipeline } from "@skillberth/review";
import { usage } from "@skillberth/schema";
import { readLockFile } from "@skillberth/standing";
import { planDependencies } from "../plan/dependencies.js";
import type { Plan } from "../plan/model.js";
import { planWith } from "../plan/planner.js";
import type { UpdateOptions } from "../plan/update.js";
import { findAdditions, planAdditions } from "./additions.js";

export interface AdditionOptions extends Omit<UpdateOptions, "decline"> {
  /** Note it as unwanted, in place of taking it. */
  decline?: boolean;
}

/** Reads, vets and decides on it, and installs nothing. */
export async function assessAddition(name: string, options: AdditionOptions): Promise<Assessment> {
  const document = readLockFile(options.scope);
  const revision = options.latest ? "newest" : "latest";
  return withPipeline(options, async (pipeline) => {
    const found = await findAdditions(
      pipeline.sources,
      document,
      [...document.lock.values()],
      revision,
    );
    const offer = found.gained.flatMap(({ offers }) => offers).find((one) => one.name === name);
    if (offer) return await assessOffer(pipeline.judge, offer);
    const message = `"${name}" is no new skill of a followed source.`;
    const hint = "It may have been installed or declined.";
    throw found.firstError ?? usage("skill-not-found", message, hint);
  });
}

/** Takes it as an update would, for the agents of its fellows, and leaves those as they are. */
export function planAddition(name: string, options: AdditionOptions): Promise<Plan> {
  const wish = { latest: options.latest, only: name, decline: options.decline ? [name] : [] };
  return planWith(options, async (planner, pipeline) => {
    await planAdditions(planner, pipeline, [...planner.lock.keys()], wish);
    await planDependencies(planner, pipeline, options);
  });
}
