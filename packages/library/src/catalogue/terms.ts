// Chinese and Japanese put no spaces between words, and SQLite's tokenizer would take a whole
// sentence as one. So such runs are indexed as overlapping pairs of characters.
const UNSPACED =
  /[\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{323af}]+/gu;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const MAX_TERMS = 64;
const MIN_PREFIX_LENGTH = 3;

/** Text as the index wants it. A run's last character stands alone too, so that each starts a token. */
export function toIndexed(text: string): string {
  return text
    .normalize("NFKC")
    .replace(UNSPACED, (run) => ` ${[...pairsOf(run), [...run].at(-1)].join(" ")} `);
}

/** The words of what a person typed. Nothing in it is query syntax. */
export function wordsOf(query: string): string[] {
  const spaced = query
    .normalize("NFKC")
    .toLowerCase()
    .replace(UNSPACED, (run) => ` ${segment(run)} `);
  return [...new Set(spaced.match(WORD))].slice(0, MAX_TERMS);
}

/** An FTS5 query. The start of a word is enough, except in the body, where that is mostly noise. */
export function toMatch(words: readonly string[], any: boolean): string {
  const terms = words.map((word) => {
    if (word.search(UNSPACED) >= 0) {
      const pairs = pairsOf(word);
      return pairs.length === 0 ? `"${word}"*` : `"${pairs.join(" ")}"`;
    }
    return any || word.length < MIN_PREFIX_LENGTH
      ? `"${word}"`
      : `("${word}" OR - body : "${word}"*)`;
  });
  return terms.join(any ? " OR " : " AND ");
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** Up to two characters are one word already, which spares loading the dictionary. */
function segment(run: string): string {
  if (run.length <= 2) return run;
  const words = new Intl.Segmenter("und", { granularity: "word" }).segment(run);
  return Array.from(words, (word) => word.segment).join(" ");
}
