import { compareText } from "@skillberth/schema";
import { isWinner, type Skill } from "../skill.js";
import type { Database } from "../store/database.js";
import type { Store } from "../store/store.js";
import { toMatch, wordsOf } from "./terms.js";

export interface SearchOptions {
  /** Match skills that have any of the words. By default they need all. */
  any?: boolean;
  /** Also match copies, and shadowed and broken skills, each by its own text. */
  everyCopy?: boolean;
}

export interface Match {
  skill: Skill;
  /** Relative to the best match, which has 1. */
  score: number;
}

/** The database that a catalogue was read from. */
export interface SearchIndex {
  store: Store;
  database: Database | null;
  skillsById(): ReadonlyMap<number, Skill>;
  reread(): Promise<{ search(query: string, options: SearchOptions): Promise<Match[]> }>;
}

/** For the name, the trigger phrases and tags, the description, and the body. */
const WEIGHTS = "20, 12, 6, 1";
/** Use can double a score and no more, so that a favourite does not answer every query. */
const MAX_USE_BOOST = 1;
const LOADS_FOR_HALF_BOOST = 10;
/** BM25 levels off, so a long body full of the word would draw level with a skill named for it. */
const NAMED_BOOST = 1.5;
const EXACT_NAME_BOOST = 4;

export async function search(
  index: SearchIndex,
  all: readonly Skill[],
  query: string,
  options: SearchOptions,
): Promise<Match[]> {
  const words = wordsOf(query);
  if (words.length === 0) return [];
  const { any = false, everyCopy = false } = options;

  const found = index.store.use((database) => {
    if (database !== index.database) return null;
    if (database) return indexMatches(database, index.skillsById(), toMatch(words, any));
    return all
      .map((skill) => ({ skill, score: headerRelevance(skill, words, any) }))
      .filter(({ score }) => score > 0);
  });
  // The database was replaced since the catalogue was read, and its ids with it.
  if (!found) return (await index.reread()).search(query, options);

  const matches = everyCopy ? found : found.filter(({ skill }) => isWinner(skill));
  for (const match of matches) match.score *= boostOf(match.skill, words);
  matches.sort((a, b) => b.score - a.score || compareText(a.skill.name, b.skill.name));
  const best = matches[0]?.score ?? 1;
  for (const match of matches) match.score /= best;
  return matches;
}

/** The index also holds other projects' skills, which `skills` leaves out. */
function indexMatches(
  database: Database,
  skills: ReadonlyMap<number, Skill>,
  query: string,
): Match[] {
  // As whole numbers, which SQLite prints much faster than fractions.
  const hits = database.value<[id: number, relevance: number][] | null>(
    `WITH hits AS MATERIALIZED (
       SELECT rowid AS id, CAST(-1e12 * bm25(content, ${WEIGHTS}) AS INTEGER) AS relevance
       FROM content WHERE content MATCH ?)
     SELECT '[' || group_concat('[' || id || ',' || relevance || ']') || ']' FROM hits`,
    query,
  );
  const matches: Match[] = [];
  for (const [id, score] of hits ?? []) {
    const skill = skills.get(id);
    if (skill) matches.push({ skill, score });
  }
  return matches;
}

function boostOf({ name, loads }: Skill, words: readonly string[]): number {
  const use = 1 + (MAX_USE_BOOST * loads) / (loads + LOADS_FOR_HALF_BOOST);
  const lower = name.toLowerCase();
  if (!words.every((word) => lower.includes(word))) return use;
  const exact = lower.replace(/[-_ ]/g, "") === words.join("");
  return use * (exact ? EXACT_NAME_BOOST : NAMED_BOOST);
}

function headerRelevance(skill: Skill, words: readonly string[], any: boolean): number {
  const { name, description, whenToUse, triggerPhrases, tags } = skill;
  const text = [name, description, whenToUse, ...triggerPhrases, ...tags].join(" ").toLowerCase();
  const found = words.filter((word) => text.includes(word)).length;
  return any || found === words.length ? found : 0;
}
