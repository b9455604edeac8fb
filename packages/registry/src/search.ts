import { compareText } from "@skillberth/schema";
import { relevance } from "./registries/matching.js";
import { openRegistry } from "./registries/open.js";
import type { CatalogEntry } from "./registries/registry.js";
import { withSession } from "./session.js";
import type { SourceOptions } from "./sources/source.js";

/** The skills of a registry that match every word of `term`, or with `any` one. Best first. */
export function searchRegistry(
  term: string,
  options: SourceOptions & { any?: boolean },
): Promise<{ registry: string; skills: CatalogEntry[] }> {
  return withSession(options, async (session) => {
    const registry = await openRegistry(session);
    const terms = options.any ? term.trim().split(/\s+/) : [term];
    const scoreOf = (entry: CatalogEntry): number =>
      terms.reduce((sum, one) => sum + relevance(entry, one), 0);
    const skills = (await registry.catalog(terms.length > 1 ? "" : term))
      .map((entry) => ({ entry, score: scoreOf(entry) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || compareText(a.entry.name, b.entry.name))
      .map(({ entry }) => entry);
    return { registry: registry.location, skills };
  });
}
