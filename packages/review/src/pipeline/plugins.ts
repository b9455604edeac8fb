// A plugin goes through the pipeline as a skill does: tree, digest, report, decision.
import { posix } from "node:path";
import { loadedFrom, PLUGIN_ENTRY_FILE, type PluginComponent } from "@skillberth/bundle";
import type { SourcePlugin } from "@skillberth/registry";
import { folderKey } from "@skillberth/standing";
import { pluginIdentity, pluginLabel } from "@skillberth/trust";
import type { Place, VetReport } from "@skillberth/vet";
import type { Assessment, Judge } from "./judge.js";
import { withNamed } from "./named.js";
import { selectOffers } from "./select.js";
import type { Offer, OpenedSource } from "./sources.js";

export interface AssessedPlugin {
  /** As its manifest has it. Reviews and messages call it `plugin:<name>`. */
  name: string;
  version: string | null;
  /** What it brings besides skills. Empty if it could not be read. */
  components: PluginComponent[];
  /** The names of its skills, each of which has a digest and a report of its own. */
  skills: string[];
  /** The paths that it lists as skills, and that the source does not have. */
  absentSkills: string[];
}

export interface Selection {
  offers: Offer[];
  plugins: SourcePlugin[];
  /** The plugins that were left out, though skills of theirs were not. */
  passedOver: SourcePlugin[];
}

/** As `selectOffers`. `plugin:name` picks a plugin, and so does a bare name that no skill has. */
export async function selectUnits(
  text: string,
  source: OpenedSource,
  found: readonly SourcePlugin[],
  wanted: readonly string[] = [],
): Promise<Selection> {
  const units = found.filter(({ place }) => place === "within");
  const isSkill = (name: string): boolean =>
    source.offers.some((offer) =>
      [offer.name, posix.basename(offer.origin.path)].map(folderKey).includes(folderKey(name)),
    );
  const called = (name: string): SourcePlugin[] =>
    units.filter((plugin) => {
      const spellings = [pluginLabel(plugin.name), ...(isSkill(name) ? [] : [plugin.name])];
      return spellings.map(folderKey).includes(folderKey(name));
    });

  const names = [...source.preselected, ...wanted].flatMap((name) => {
    const listed = name.split(/\s*,\s*/);
    return listed.some((one) => called(one).length > 0) ? listed : name;
  });
  const isAll = names.length === 0 || names.includes("*");
  const plugins = isAll ? units : [...new Set(names.flatMap(called))];
  const skills = names.filter((name) => called(name).length === 0);
  const needsNoSkill = isAll ? source.offers.length === 0 : skills.length === 0;
  const offers =
    plugins.length > 0 && needsNoSkill
      ? []
      : selectOffers(text, await withNamed({ ...source, preselected: [] }, skills), skills);
  const passedOver = found.filter(
    (plugin) =>
      plugin.place !== "skill" &&
      !plugins.includes(plugin) &&
      offers.some(({ origin }) => plugin.holds(origin.path)),
  );
  return { offers, plugins, passedOver };
}

export function factsOf(
  { name, version, holds, absentSkills }: SourcePlugin,
  { offers }: OpenedSource,
  components: PluginComponent[] = [],
): AssessedPlugin {
  const skills = offers.filter(({ origin }) => holds(origin.path)).map((offer) => offer.name);
  return { name, version, components, skills, absentSkills };
}

export async function assessPlugin(
  judge: Judge,
  plugin: SourcePlugin,
): Promise<{ assessment: Assessment; components: PluginComponent[] }> {
  const { tree, components } = await plugin.load();
  const { name, aliases = [], version, origin } = pluginIdentity(plugin, tree);
  const skill = { ...loadedFrom(tree, name), name };
  const assessment = await judge.assess({ skill, origin, own: null, version }, [...aliases]);
  const place = <T extends Partial<Place>>(one: T): T => relocated(one, plugin);
  const { findings, capabilities, coverage } = assessment.report;
  const report: VetReport = {
    ...assessment.report,
    findings: findings.map(place),
    capabilities: capabilities.map(place),
    coverage: coverage.map(place),
  };
  return { assessment: { ...assessment, report }, components: components.map(place) };
}

/** The tree's stand-in for a marketplace entry is no file that anyone can open. */
function relocated<T extends Partial<Place>>(one: T, { listedAt }: SourcePlugin): T {
  if (one.file !== PLUGIN_ENTRY_FILE || !listedAt) return one;
  return { ...one, file: listedAt.file, ...("line" in one && { line: listedAt.line }) };
}
