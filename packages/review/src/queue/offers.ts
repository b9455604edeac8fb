// Bytes at a source: all that it offers, or what an update would take from it.
import type { LoadedSkill } from "@skillberth/bundle";
import { type Lock, type LockEntry, lockedSourceOf } from "@skillberth/standing";
import { pluginLabel } from "@skillberth/trust";
import { assessOffer, type Pipeline } from "../pipeline/assess.js";
import { assessPlugin, selectUnits } from "../pipeline/plugins.js";
import type { Offer } from "../pipeline/sources.js";
import type { Lead, Reading } from "./model.js";
import type { Site } from "./site.js";

/** What an update of one of a lock's entries would take, or null if it would leave the skill alone. */
export type UpdateFinder = (
  pipeline: Pipeline,
  lock: Lock,
) => (item: [string, LockEntry]) => Promise<{ offer: Offer; skill: LoadedSkill } | null>;

interface Wanted {
  text: string;
  /** As a user names them, so that one that is missing is an error. */
  skills?: readonly string[];
  /** The exact names to keep, where the source has them. */
  only?: ReadonlySet<string>;
}

export async function sourceLeads(
  site: Site,
  { text, skills, only }: Wanted,
  warnings = new Set<string>(),
): Promise<Lead[]> {
  const { sources, judge } = await site.pipeline();
  const source = await sources.open(text);
  const found = await source.plugins?.();
  const units = await selectUnits(text, source, found?.plugins ?? [], skills);
  const offers = units.offers.filter(({ name }) => only?.has(name) ?? true);
  const plugins = units.plugins.filter(({ name }) => only?.has(pluginLabel(name)) ?? true);
  for (const warning of source.warnings) warnings.add(warning);
  for (const { path, reason } of [...source.skipped, ...(found?.skipped ?? [])]) {
    warnings.add(`${path} was skipped: ${reason}`);
  }
  await source.prefetch(offers);
  await found?.prefetch?.(plugins);

  const skillLeads = offers.map(
    (offer): Lead => ({
      name: offer.name,
      read: () => readOffer(site, offer),
    }),
  );
  const pluginLeads = plugins.map(
    (plugin): Lead => ({
      name: pluginLabel(plugin.name),
      async read() {
        const { assessment, components } = await assessPlugin(judge, plugin);
        const { subject, decision } = assessment;
        const from = lockedSourceOf(plugin.origin, site.options.scope);
        return { site, subject, decision, occasion: "unreviewed", source: from, components };
      },
    }),
  );
  return [...skillLeads, ...pluginLeads];
}

export async function readOffer(site: Site, offer: Offer, aliases?: string[]): Promise<Reading> {
  const { judge } = await site.pipeline();
  const { subject, decision } = await assessOffer(judge, offer, aliases);
  return { site, subject, decision, occasion: "unreviewed", source: offer.source };
}

export async function updateLeads(site: Site, finder: UpdateFinder): Promise<Lead[]> {
  if (site.lock.size === 0) return [];
  const find = finder(await site.pipeline(), site.lock);
  return [...site.lock].map((item) => ({
    name: item[0],
    async read() {
      const update = await find(item);
      if (!update) return null;
      const offer = { ...update.offer, load: async () => update.skill };
      return { ...(await readOffer(site, offer, [item[0]])), occasion: "changed" };
    },
  }));
}
