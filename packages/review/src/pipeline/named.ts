// A name can stand for more than a listed skill: for a plugin's skills, here or in another source,
// or for a skill that the search passes over.
import { posix } from "node:path";
import { unsafe, usage } from "@skillberth/schema";
import { folderKey } from "@skillberth/standing";
import { publishedAmong } from "./published.js";
import { finderIn, keyOfTyped, selectOffers, singleNames } from "./select.js";
import type { Offer, OpenedSource } from "./sources.js";

/** Skills, and the other sources that had to be opened for them. */
interface Reached {
  offers: Offer[];
  opened: OpenedSource[];
}

/** The source, with what those names stand for. Only a plugin that is named is fetched. */
export async function withNamed(
  source: OpenedSource,
  wanted: readonly string[] = [],
): Promise<OpenedSource> {
  const find = finderIn(source);
  const names = singleNames([...source.preselected, ...wanted], find);
  const named = new Map(source.named);
  const parts = [source];
  for (const name of names.filter((it) => it !== "*" && it !== "" && !find(it))) {
    const reached = (await inPlugin(source, name)) ?? (await amongUnlisted(source, name));
    if (reached.offers.length > 0) named.set(name, reached.offers);
    parts.push(...reached.opened);
  }
  return {
    ...source,
    named,
    warnings: parts.flatMap(({ warnings }) => warnings),
    skipped: parts.flatMap(({ skipped }) => skipped),
    async prefetch(chosen) {
      for (const part of parts) await part.prefetch(chosen);
    },
  };
}

/** `kit` or `plugin:kit` is all that the plugin publishes, and `kit/x` or `kit:x` one skill of it. */
async function inPlugin(source: OpenedSource, typed: string): Promise<Reached | null> {
  const [, name = "", skill] = /^(?:plugin:)?([^/:]+)(?:[/:](.+))?$/.exec(typed) ?? [];
  const plugin = await pluginCalled(source, name);
  if (!plugin) return null;
  const label = `The plugin ${name}`;
  if (skill !== undefined) {
    const [inner = { ...source, offers: plugin.offers, preselected: [] }] = plugin.opened;
    // A local plugin's name is mostly also a folder, in which this may be a path.
    if (plugin.opened.length === 0 && !finderIn(inner)(skill)) return null;
    return { ...plugin, offers: selectOffers(label, inner, [skill]) };
  }
  const { published } = await publishedAmong(plugin.offers);
  if (published.length > 0) return { ...plugin, offers: published };
  throw unsafe(
    "no-skills",
    `${label} publishes no skill.`,
    "Only an agent installs the rest of a plugin.",
  );
}

async function pluginCalled(source: OpenedSource, name: string): Promise<Reached | null> {
  const isIt = (plugin: { name: string }): boolean => folderKey(plugin.name) === folderKey(name);
  const local = ((await source.plugins?.())?.plugins ?? []).filter(isIt);
  const offers = source.offers.filter(({ origin }) => local.some((it) => it.holds(origin.path)));
  if (offers.length > 0) return { offers, opened: [] };

  const entries = ((await source.remote?.()) ?? []).filter(isIt);
  const usable = entries.filter(({ problem }) => problem === null);
  if (usable.length > 1) {
    const message = `Several plugins are listed as ${name}: ${usable.map((it) => it.source).join(", ")}.`;
    throw usage("plugin-ambiguous", message, "Name one of those as the source.");
  }
  const opened = await (usable[0] ?? entries[0])?.open();
  if (opened) return { offers: opened.offers, opened: [opened] };
  return local.length > 0 ? { offers, opened: [] } : null;
}

async function amongUnlisted(source: OpenedSource, typed: string): Promise<Reached> {
  const reached: Reached = { offers: [], opened: [] };
  for (const { name, path } of (await source.unlisted?.()) ?? []) {
    const isIt = [name, path, posix.basename(path)].map(folderKey).includes(keyOfTyped(typed));
    const opened = isIt ? await source.at?.(path) : undefined;
    if (!opened) continue;
    reached.offers.push(...opened.offers.filter(({ origin }) => origin.path === path));
    reached.opened.push({ ...opened, warnings: [] });
  }
  return reached;
}
