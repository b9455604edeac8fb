import type { CatalogEntry } from "./registry.js";

type Described = Pick<CatalogEntry, "name" | "tags" | "description">;

/** How well a skill matches every word of `term`; 0 when it does not. No word matches all. */
export function relevance(entry: Described, term: string): number {
  const words = fold(term).split(/[\s*]+/);
  const scores = words.map((word) => scoreOf(entry, word));
  return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score);
}

function scoreOf({ name, tags, description }: Described, word: string): number {
  if (fold(name) === word) return 8;
  if (fold(name).includes(word)) return 4;
  if (tags.some((tag) => fold(tag).includes(word))) return 2;
  return fold(description).includes(word) ? 1 : 0;
}

function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
