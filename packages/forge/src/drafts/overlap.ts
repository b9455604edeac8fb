// Whether two skills are about the same task, judged by their words alone, so that the answer is
// the same on every machine. Words that many skills of the library share count for less.

export interface Topic {
  name: string;
  /** Its description, trigger phrases and the like. */
  about: string;
}

/** The cosine from which two topics count as one. */
const SAME_TOPIC = 0.5;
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
  const spread = new Map<string, number>();
  for (const terms of others) {
    for (const term of terms.keys()) spread.set(term, (spread.get(term) ?? 0) + 1);
  }
  // A word seen once or never tells the same, or else a small library would favour unseen words.
  const rarity = (term: string): number => Math.log(2 + others.length / (spread.get(term) ?? 1));
  const product = (left: Terms, right: Terms): number =>
    [...left].reduce(
      (sum, [term, weight]) => sum + weight * (right.get(term) ?? 0) * rarity(term) ** 2,
      0,
    );

  // Until there is a description, the name is all there is to go by.
  const bareName = topic.about.trim() === "" ? wordsOfName(topic) : null;
  const ownLength = Math.sqrt(product(own, own));
  return library
    .map((skill, index) => {
      const terms = others[index] as Terms;
      const shared = product(own, terms);
      const cosine = shared && shared / (ownLength * Math.sqrt(product(terms, terms)));
      return { skill, score: shared > 0 && bareName === wordsOfName(skill) ? 1 : cosine };
    })
    .filter(({ score }) => score >= SAME_TOPIC)
    .sort((left, right) => right.score - left.score);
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
