import { compareText } from "@skillberth/schema";
import { isWinner, type Skill } from "../skill.js";
import type { Database } from "../store/database.js";
import type { Store } from "../store/store.js";
import { toMatch, wordsOf } from "./terms.js";

export interface SearchOptions {
  /** Match skills that have any of the words. By default they need all. */
  any?: boolean;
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
  idOf(skill: Skill): number;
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
  const { any = false } = options;

  const relevanceOf = index.store.use((database) => {
    if (database !== index.database) return null;
    if (!database) return (skill: Skill) => headerRelevance(skill, words, any);
    const ranks = database.value<[number, number][]>(
      `WITH hits AS MATERIALIZED (
         SELECT rowid AS id, -bm25(content, ${WEIGHTS}) AS relevance FROM content WHERE content MATCH ?)
       SELECT json_group_array(json_array(id, relevance)) FROM hits`,
      toMatch(words, any),
    );
    const byId = new Map(ranks);
    return (skill: Skill) => byId.get(index.idOf(skill)) ?? 0;
  });
  // The database was replaced since the catalogue was read, and its ids with it.
  if (!relevanceOf) return (await index.reread()).search(query, options);

  const matches: Match[] = [];
  for (const skill of all) {
    const relevance = isWinner(skill) ? relevanceOf(skill) : 0;
    if (relevance > 0) matches.push({ skill, score: relevance * boostOf(skill, words) });
  }
  matches.sort((a, b) => b.score - a.score || compareText(a.skill.name, b.skill.name));
  const best = matches[0]?.score ?? 1;
  return matches.map(({ skill, score }) => ({ skill, score: score / best }));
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
