// The reviews of all layers as they bear on one scope, worked out for one digest at a time.
import { foldName } from "../decision/bans.js";
import type { Review } from "../policy/formats.js";
import type {
  Layer,
  Objection,
  Policy,
  ReviewRule,
  RevocationRule,
  WeighedReview,
} from "../policy/model.js";
import { replaces, revokes } from "../stored/records.js";
import { alterationOf, doubtAboutKey } from "./signature.js";

export interface Entry {
  reviews: WeighedReview[];
  revocations: RevocationRule[];
}

export interface Book {
  /** Throws if a record of these bytes is damaged. */
  of(digest: string): Entry;
  /** The same if every signature is sound. None is checked, so this can give no trust. */
  atBest(digest: string): Entry;
  /** The bytes that were reviewed under a name; without one, all. That reads every record. */
  digests(name?: string): string[];
}

export interface Terms extends Pick<Policy, "layers" | "bans" | "approvers" | "quorums"> {
  governing: readonly Layer[];
  /** What the layers' settings say against a review, wherever its signature stands. */
  objectionsTo(layer: Layer, rule: ReviewRule): Pick<WeighedReview, "overruled" | "cannotAdmit">;
  /** A review that is about to be recorded in this layer, and signed if it names a key. */
  proposed?: { layer: Layer; rule: ReviewRule };
}

const books = new WeakMap<Policy, Book>();

/** Gives a policy `reviews` and `revocations`, which read nothing until they are looked at. */
export function withBook(rules: Omit<Policy, keyof Entry>, terms: Terms): Policy {
  const book = openBook(terms);
  let whole: Entry | undefined;
  const all = (): Entry => {
    if (whole) return whole;
    const entries = book.digests().map(book.of);
    whole = {
      reviews: entries.flatMap(({ reviews }) => reviews),
      revocations: entries.flatMap(({ revocations }) => revocations),
    };
    return whole;
  };
  const policy: Policy = {
    ...rules,
    get reviews() {
      return all().reviews;
    },
    set reviews(reviews) {
      whole = { ...all(), reviews };
      books.delete(policy);
    },
    get revocations() {
      return all().revocations;
    },
  };
  books.set(policy, book);
  return policy;
}

/** A policy that a caller made or copied is taken at the word of its own lists. */
export function bookOf(policy: Policy): Book {
  const of = (digest: string): Entry => ({
    reviews: policy.reviews.filter(({ review }) => review.digest === digest),
    revocations: (policy.revocations ?? []).filter((it) => it.revocation.digest === digest),
  });
  return (
    books.get(policy) ?? {
      of,
      atBest: of,
      digests: (name) => {
        const reviews = policy.reviews.map(({ review }) => review);
        const named = reviews.filter((one) => name === undefined || isNamed(one, name));
        return [...new Set(named.map(({ digest }) => digest))];
      },
    }
  );
}

export function isNamed(review: Review, name: string): boolean {
  return foldName(review.name) === foldName(name);
}

/** One layer's records of some bytes, as they were stored. */
export function recordsIn(
  { kind, sets }: Pick<Layer, "kind" | "sets">,
  digest: string,
): { reviews: ReviewRule[]; revocations: RevocationRule[] } {
  return {
    reviews: sets.flatMap(({ set, imported }) =>
      set.reviewsOf(digest).map(({ record, file, at, isMisfiled }) => ({
        review: record,
        imported: imported || kind === "organisation",
        cite: { layer: kind, file, at },
        ...(isMisfiled && { isMisfiled }),
      })),
    ),
    revocations: sets.flatMap(({ set, imported }) =>
      set.revocationsOf(digest).map(({ record, file, at }) => ({
        revocation: record,
        imported,
        cite: { layer: kind, file, at },
      })),
    ),
  };
}

export function digestsIn(layers: readonly Pick<Layer, "sets">[], name?: string): string[] {
  return [...new Set(layers.flatMap(({ sets }) => sets.flatMap(({ set }) => set.digests(name))))];
}

function openBook(terms: Terms): Book {
  const entries = new Map<string, Entry>();
  return {
    of(digest) {
      const entry = entries.get(digest) ?? entryOf(digest, terms);
      entries.set(digest, entry);
      return entry;
    },
    atBest: (digest) => entryOf(digest, terms, { checksSignatures: false }),
    digests: (name) => digestsIn(terms.layers, name),
  };
}

function entryOf(digest: string, terms: Terms, { checksSignatures = true } = {}): Entry {
  const { layers, governing, quorums = [], proposed } = terms;
  const stored = layers.map((layer) => ({ layer, ...recordsIn(layer, digest) }));
  const withdrawals = stored
    .filter(({ layer }) => governing.includes(layer))
    .flatMap(({ layer, revocations }) => revocations.map((rule) => ({ from: layer, rule })));
  const candidates = [
    ...(proposed?.rule.review.digest === digest ? [proposed] : []),
    ...stored.flatMap(({ layer, reviews }) => reviews.map((rule) => ({ layer, rule }))),
  ];

  // Under approvers a review counts wherever it is copied to, so its revocation has to follow it.
  const unrevoked = candidates.filter(({ layer, rule: { review } }) =>
    withdrawals.every(({ from, rule }) => {
      const applies = quorums.length > 0 || (!rule.imported && reaches(from, layer));
      return !applies || !revokes(rule.revocation, review);
    }),
  );
  const weighed = unrevoked.map(({ layer, rule }): WeighedReview => {
    const { overruled, cannotAdmit } = terms.objectionsTo(layer, rule);
    // A proposed review has yet to be signed.
    const alteration = checksSignatures && rule !== proposed?.rule ? alterationOf(rule) : null;
    const doubt = alteration ?? doubtAboutKey(rule.review.key, terms) ?? misfiling(rule);
    return { ...rule, overruled: doubt ?? overruled, cannotAdmit };
  });
  // Likewise, a copy of a review that its signer has replaced stays replaced.
  const successors = weighed.filter(({ review, overruled }) => review.key && !overruled);
  return {
    reviews: weighed.filter(({ review }) => !successors.some((it) => replaces(it.review, review))),
    revocations: withdrawals.map(({ rule }) => rule),
  };
}

/** A revocation reaches the reviews of its own layer and of those below it. */
function reaches(from: Layer, layer: Layer): boolean {
  return (
    [layer.file, ...layer.above, ...layer.within].includes(from.file) ||
    (layer.kind === "project" && from.kind === "organisation")
  );
}

function misfiling({ isMisfiled, cite }: ReviewRule): Objection | null {
  return isMisfiled
    ? { code: "altered", message: "its file is named for other bytes", cite }
    : null;
}
