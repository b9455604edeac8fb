// Whether two skills are about the same task, judged by their words alone, so that the answer is
// the same on every machine. Words that many skills of the library share count for less.

export interface Topic {
  name: string;
  /** Its description, trigger phrases and the like. */
  about: string;
}

/** The cosine from which two topics count as one. */
const SAME_TOPIC = 0.5;
/** The same for two descriptions, with the words that they must share. */
const SAME_REQUESTS = 0.5;
const MIN_SHARED = 3;
/** Those that share its rarest words. Comparing every pair would not scale to a large library. */
const MAX_COMPARED = 32;
const NAME_WEIGHT = 2;
const FILLER = new Set(
  `a about after all also an and any are as ask asked asks at be before by can do does for from has have how if in
  into is it its like need needs new not of on one or our says should skill skills such task tasks that the their them
  then these they this to trigger triggers up use used user users uses using via want wants we what when whenever
  which with you your`.split(/\s+/),
);

/** The skills that cover `topic`, closest first. */
export function overlapping<T extends Topic>(
  topic: Topic,
  library: readonly T[],
): { skill: T; score: number }[] {
  const own = termsOf(topic);
  const others = library.map(termsOf);
  // A word seen once or never tells the same, or else a small library would favour unseen words.
  const { cosine } = vocabularyOf(others, 1);
  // Until there is a description, the name is all there is to go by.
  const bareName = topic.about.trim() === "" ? wordsOfName(topic) : null;
  return library
    .map((skill, index) => {
      const score = cosine(own, others[index] as Terms);
      return { skill, score: score > 0 && bareName === wordsOfName(skill) ? 1 : score };
    })
    .filter(({ score }) => score >= SAME_TOPIC)
    .sort((left, right) => right.score - left.score);
}

/** For each topic, the closest of the others by `about` alone, where one is close enough. */
export function closestPairs(topics: readonly Topic[]): (Closest | null)[] {
  const stems = topics.map(({ about }) => termsOf({ name: "", about }));
  // Here a word that only one skill has must not outweigh those that two share.
  const { holders, weigh, cosine } = vocabularyOf(stems, 2);
  const subjects = topics.map(subjectsOf);
  const hasOwnSubject = (one: number, other: number): boolean =>
    subjects[one]?.some((stem) => !stems[other]?.has(stem)) ?? false;

  return stems.map((own, index) => {
    const rarest = [...own.keys()].sort((left, right) => weigh(right) - weigh(left));
    const candidates = new Set<number>();
    for (const stem of rarest) {
      for (const other of holders.get(stem) ?? []) {
        if (candidates.size === MAX_COMPARED) break;
        if (topics[other]?.name !== topics[index]?.name) candidates.add(other);
      }
    }
    let closest: Closest | null = null;
    for (const other of candidates) {
      if (hasOwnSubject(index, other) && hasOwnSubject(other, index)) continue;
      const shared = rarest.filter((stem) => stems[other]?.has(stem));
      const score = cosine(own, stems[other] as Terms);
      if (shared.length >= MIN_SHARED && score > (closest?.score ?? SAME_REQUESTS))
        closest = { other, score };
    }
    return closest;
  });
}

interface Vocabulary {
  /** For each word, the positions of those that have it. */
  holders: Map<string, number[]>;
  weigh(term: string): number;
  cosine(left: Terms, right: Terms): number;
}

/** A word weighs less the more of `library` have it, and no more than one that `fewest` have. */
function vocabularyOf(library: readonly Terms[], fewest: number): Vocabulary {
  const holders = new Map<string, number[]>();
  for (const [index, terms] of library.entries()) {
    for (const term of terms.keys()) holders.get(term)?.push(index) ?? holders.set(term, [index]);
  }
  const weigh = (term: string): number =>
    Math.log(2 + library.length / Math.max(holders.get(term)?.length ?? 0, fewest)) ** 2;
  const product = (left: Terms, right: Terms): number => {
    let sum = 0;
    for (const [term, count] of left) {
      if (right.has(term)) sum += count * (right.get(term) as number) * weigh(term);
    }
    return sum;
  };
  const lengths = new Map(library.map((terms) => [terms, Math.sqrt(product(terms, terms))]));
  const lengthOf = (terms: Terms): number => lengths.get(terms) ?? Math.sqrt(product(terms, terms));
  const cosine = (left: Terms, right: Terms): number => {
    const shared = product(left, right);
    return shared && shared / (lengthOf(left) * lengthOf(right));
  };
  return { holders, weigh, cosine };
}

/** The proper names in a skill's name. Siblings for iOS and Android share all their other words. */
function subjectsOf({ name, about }: Topic): string[] {
  const proper =
    about.match(/(?<![.!?:]\s+|^|\p{L})\p{Lu}[\p{L}\p{N}]*|\p{L}+\p{Lu}\p{L}*/gu) ?? [];
  const named = new Set(stemsIn(name));
  return stemsIn(proper.join(" ")).filter((stem) => named.has(stem));
}

interface Closest {
  other: number;
  score: number;
}

type Terms = Map<string, number>;

function termsOf({ name, about }: Topic): Terms {
  return new Map([
    ...stemsIn(about).map((stem) => [stem, 1] as const),
    ...stemsIn(name).map((stem) => [stem, NAME_WEIGHT] as const),
  ]);
}

function wordsOfName({ name }: Topic): string {
  return stemsIn(name).sort().join();
}

function stemsIn(text: string): string[] {
  const words = text
    .normalize("NFKC")
    .toLowerCase()
    .match(
      /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]+|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{N}])+/gu,
    );
  return (words ?? []).flatMap((word) => {
    // Chinese and Japanese have no spaces, so each pair of characters is a word.
    if (/^[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u.test(word)) {
      const characters = [...word];
      return characters.slice(1).map((second, index) => characters[index] + second);
    }
    return FILLER.has(word)
      ? []
      : word.replace(/(?<=.{3})(?:ations?|ments?|ers?|ing|ies|ed|es|e|s|y)$/, "");
  });
}
