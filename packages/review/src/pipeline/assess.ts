import type { SkippedPath } from "@skillberth/bundle";
import type { SkillberthError } from "@skillberth/schema";
import { expected } from "@skillberth/schema";
import type { Policy } from "@skillberth/trust";
import type { Origin } from "@skillberth/workspace";
import { mapAhead } from "./ahead.js";
import { type Assessment, Judge, type JudgeOptions } from "./judge.js";
import { selectOffers } from "./select.js";
import { type Offer, type Options, Sources } from "./sources.js";

export interface AssessOptions extends Options {
  /** Names or paths within the source. By default all, or the one that the spelling names. */
  skills?: readonly string[];
  /** Passes over a skill before its files are fetched. */
  filter?(skill: { name: string; origin: Origin }): boolean;
  /** Called once, before the first skill. */
  onOpen?(source: {
    policy: Policy;
    total: number;
    warnings: string[];
    skipped: SkippedPath[];
  }): void;
}

export type AssessedSkill = { name: string; origin: Origin } & (
  | (Assessment & { error: null })
  | { error: SkillberthError }
);

/**
 * Reads, vets and decides on each skill of a source, as `install` would, and installs nothing.
 * A skill that cannot be read is yielded with its `error`; a source that cannot is thrown.
 */
export async function* assessSource(
  text: string,
  options: AssessOptions,
): AsyncGenerator<AssessedSkill> {
  const { sources, judge, close } = await openPipeline(options);
  try {
    const source = await sources.open(text);
    const offers = selectOffers(text, source, options.skills).filter(options.filter ?? Boolean);
    const { policy } = judge;
    const warnings = [...policy.warnings, ...source.warnings];
    options.onOpen?.({ policy, total: offers.length, warnings, skipped: source.skipped });
    await source.prefetch(offers);

    const assessed = mapAhead(offers, (offer) => assessOffer(judge, offer));
    for await (const [{ name, origin }, result] of assessed) {
      options.onProgress?.(name, offers.length);
      yield result.status === "fulfilled"
        ? { ...result.value, name: result.value.skill.name, origin, error: null }
        : { name, origin, error: expected(result.reason) };
    }
  } finally {
    await close();
  }
}

export interface Pipeline {
  options: JudgeOptions;
  sources: Sources;
  judge: Judge;
  close(): Promise<void>;
}

export async function openPipeline(options: JudgeOptions): Promise<Pipeline> {
  const sources = new Sources(options);
  const judge = await Judge.open(options, sources.config);
  const close = async (): Promise<void> => {
    await Promise.all([sources.close(), judge.close()]);
  };
  return { options, sources, judge, close };
}

export async function assessOffer(
  judge: Judge,
  { load, origin, own }: Offer,
  aliases: string[] = [],
): Promise<Assessment> {
  return judge.assess({ skill: await load(), origin, own }, aliases);
}
