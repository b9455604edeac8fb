import { compareText } from "@skillberth/schema";
import { openRegistry } from "./registries/open.js";
import type { CatalogEntry } from "./registries/registry.js";
import { withSession } from "./session.js";
import type { SourceOptions } from "./sources/source.js";

/** The skills of a registry that match every word of `term`, best first. */
export function searchRegistry(
  term: string,
  options: SourceOptions,
): Promise<{ registry: string; skills: CatalogEntry[] }> {
  const words = fold(term)
    .split(/[\s*]+/)
    .filter(Boolean);
  return withSession(options, async (session) => {
    const registry = await openRegistry(session);
    const skills = (await registry.catalog(term))
      .map((entry) => ({ entry, scores: words.map((word) => scoreOf(entry, word)) }))
      .filter(({ scores }) => !scores.includes(0))
      .map(({ entry, scores }) => ({ entry, score: scores.reduce((sum, one) => sum + one, 0) }))
      .sort((a, b) => b.score - a.score || compareText(a.entry.name, b.entry.name))
      .map(({ entry }) => entry);
    return { registry: registry.location, skills };
  });
}

function scoreOf({ name, tags, description }: CatalogEntry, word: string): number {
  if (fold(name) === word) return 8;
  if (fold(name).includes(word)) return 4;
  if (tags.some((tag) => fold(tag).includes(word))) return 2;
  return fold(description).includes(word) ? 1 : 0;
}

function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
