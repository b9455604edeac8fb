import type { SkippedPath } from "@skillberth/bundle";
import type { SourcePlugin } from "@skillberth/registry";
import type { SkillberthError } from "@skillberth/schema";
import { expected } from "@skillberth/schema";
import { folderOf } from "@skillberth/standing";
import { type Policy, pluginLabel, type WeighedReport } from "@skillberth/trust";
import type { Origin } from "@skillberth/workspace";
import { mapAhead } from "./ahead.js";
import { type Assessment, Judge, type JudgeOptions } from "./judge.js";
import { unambiguous } from "./namesakes.js";
import { type AssessedPlugin, assessPlugin, factsOf, selectUnits } from "./plugins.js";
import { type Offer, type Options, Sources } from "./sources.js";
import { waitingNotes } from "./waiting.js";
import { weighAssessment } from "./weigh.js";

export interface AssessOptions extends Options, Pick<JudgeOptions, "threads"> {
  /** Names or paths within the source. By default all, or the one that the spelling names. */
  skills?: readonly string[];
  /** Also yields the source's plugins, after its skills. `skills` names one as `plugin:<name>`. */
  plugins?: boolean;
  /** Read each skill of a folder with what it uses outside its own, as such an install would. */
  selfContained?: boolean;
  /** @internal A name that different skills share is an error, and does not mean them all. */
  unambiguous?: boolean;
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

export type AssessedSkill = {
  name: string;
  origin: Origin;
  /** Set when this is no skill, but a plugin without its skills. */
  plugin?: AssessedPlugin;
} & ((Assessment & { weighed: WeighedReport; error: null }) | { error: SkillberthError });

/**
 * Reads, vets and decides on each skill of a source, as `install` would, and installs nothing.
 * A skill that cannot be read is yielded with its `error`; a source that cannot is thrown.
 */
export async function* assessSource(
  text: string,
  options: AssessOptions,
): AsyncGenerator<AssessedSkill> {
  const pipeline = await openPipeline(options);
  const { sources, judge, close } = pipeline;
  try {
    const source = await sources.open(text, options.selfContained);
    const found = options.plugins ? await source.plugins?.() : undefined;
    const selected = await selectUnits(text, source, found?.plugins ?? [], options.skills);
    const { filter = Boolean } = options;
    const typed = [...source.preselected, ...(options.skills ?? [])];
    const isStrict = options.unambiguous && typed.length > 0 && !typed.includes("*");
    const meant = isStrict ? await unambiguous(selected.offers, typed) : selected.offers;
    const offers = meant.filter(filter);
    const plugins = selected.plugins.filter(filter);
    const total = offers.length + plugins.length;
    const { policy } = judge;
    const warnings = [...policy.warnings, ...source.warnings, ...selected.passedOver.map(leftOut)];
    warnings.push(...waitingNotes(offers));
    const skipped = [...source.skipped, ...(found?.skipped ?? [])];
    options.onOpen?.({ policy, total, warnings, skipped });
    await source.prefetch(offers);
    await found?.prefetch?.(plugins);

    const assessed = mapAhead(offers, async (offer) => {
      const assessment = await assessOffer(judge, offer);
      return { ...assessment, weighed: await weighAssessment(pipeline, assessment) };
    });
    for await (const [{ name, origin }, result] of assessed) {
      options.onProgress?.(name, total);
      yield result.status === "fulfilled"
        ? { ...result.value, name: result.value.skill.name, origin, error: null }
        : { name, origin, error: expected(result.reason) };
    }
    for await (const [plugin, result] of mapAhead(plugins, (one) => assessPlugin(judge, one))) {
      const unit = { name: pluginLabel(plugin.name), origin: plugin.origin };
      options.onProgress?.(unit.name, total);
      if (result.status === "rejected") {
        yield { ...unit, plugin: factsOf(plugin, source), error: expected(result.reason) };
      } else {
        const { assessment, components } = result.value;
        const weighed = await weighAssessment(pipeline, assessment);
        const facts = factsOf(plugin, source, components);
        yield { ...assessment, ...unit, weighed, plugin: facts, error: null };
      }
    }
  } finally {
    await close();
  }
}

function leftOut({ name, place, origin }: SourcePlugin): string {
  const how =
    place === "around"
      ? `Name ${origin.kind === "folder" ? folderOf(origin) : "the source around it"}`
      : `Choose ${pluginLabel(name)} too`;
  return `This is part of the plugin ${name}, whose own files were not read. ${how} to include them.`;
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
  sources.policy = judge.policy;
  const close = async (): Promise<void> => {
    await Promise.all([sources.close(), judge.close()]);
  };
  return { options, sources, judge, close };
}

/** Closes the pipeline however `use` ends. */
export async function withPipeline<T>(
  options: JudgeOptions,
  use: (pipeline: Pipeline) => Promise<T>,
): Promise<T> {
  const pipeline = await openPipeline(options);
  try {
    return await use(pipeline);
  } finally {
    await pipeline.close();
  }
}

export async function assessOffer(
  judge: Judge,
  offer: Offer,
  aliases: string[] = [],
): Promise<Assessment> {
  return judge.assess(await judge.evidenceOf(offer, await offer.load()), aliases);
}
