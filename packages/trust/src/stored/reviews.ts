// The reviews of one policy folder: its records, and those in a reviews.json beside them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { conflictSides, decodeText, parseDocument, unsafe } from "@skillberth/schema";
import { readIfPresent } from "@skillberth/workspace";
import {
  fileNameOf,
  REVIEW_RECORD,
  REVIEWS,
  type Review,
  type Revocation,
  type StoredReviews,
} from "../policy/formats.js";
import { compareDates, readDate } from "./dates.js";
import { findRecords, RECORDS_FOLDER } from "./folder.js";
import { stagedSidesOf } from "./history.js";
import { byDigest, idOf, revokes } from "./records.js";

export interface Filed<Record> {
  record: Record;
  file: string;
  /** Its key within that file. */
  at: string;
}

export interface ReviewSet {
  /** Those that are neither superseded nor revoked; of the same bytes, the newest first. */
  reviews: Filed<Review>[];
  revocations: Filed<Revocation>[];
  /** What was read, and where more could appear. */
  paths: string[];
}

/** The spellings that release 0.1 took, which are kept as they are. */
const STORED_DATE = {
  date: /^\d{4}-\d\d-\d\d(T[0-9:.]+Z)?$/,
  expires: /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/,
};

export function readReviews(folder: string, warnings: string[] = []): ReviewSet {
  const reviews: Filed<Review>[] = [];
  const revocations: Filed<Revocation>[] = [];
  const records = findRecords(join(folder, RECORDS_FOLDER));
  for (const file of records.files) {
    const { review, revocation, supersedes } = parseDocument(
      REVIEW_RECORD,
      readFileSync(file),
      file,
    );
    const filed = <Record extends Revocation>(said: Record, at: string): Filed<Record> => {
      const record = withDatesRead(supersedes ? { ...said, supersedes } : said, at, file);
      return { record, file, at };
    };
    if (review) reviews.push(filed(review, "review"));
    if (revocation) revocations.push(filed(revocation, "revocation"));
  }

  const listFile = join(folder, fileNameOf(REVIEWS));
  const list = readIfPresent(listFile);
  const listed = list ? filedIn(parseReviewList(list, listFile, warnings), listFile) : [];
  return {
    reviews: currentAmong([...reviews, ...listed], revocations),
    revocations,
    paths: [listFile, ...records.folders, ...records.files],
  };
}

export function filedIn({ reviews }: StoredReviews, file: string): Filed<Review>[] {
  return reviews.map((record, index) => ({ record, file, at: `reviews[${index}]` }));
}

/** A reviews.json. Of a conflict, it gives what either side added and neither took out. */
export function parseReviewList(
  content: Uint8Array,
  location: string,
  warnings: string[],
): StoredReviews {
  const parse = (text: string): StoredReviews => {
    const list = parseDocument(REVIEWS, text, location);
    const reviews = list.reviews.map((one, at) => withDatesRead(one, `reviews[${at}]`, location));
    return { ...list, reviews };
  };
  const { text } = decodeText(content);
  const marked = text.includes("<<<<<<<") ? conflictSides(text) : null;
  if (!marked) return parse(text);

  const sides = stagedSidesOf(location) ?? marked;
  const byId = (side: string): Map<string, Review> =>
    new Map(parse(side).reviews.map((review) => [idOf(review), review]));
  const [ours, theirs] = [byId(sides.ours), byId(sides.theirs)];
  // Where both sides made the file, the ancestor is no document.
  const base = sides.base?.includes('"reviews"') ? byId(sides.base) : new Map();
  const kept = [...new Map([...ours, ...theirs])].filter(
    ([id]) => !base.has(id) || (ours.has(id) && theirs.has(id)),
  );
  const reading = sides.base
    ? "was merged as it was read"
    : "was read with the reviews of both sides";
  warnings.push(
    `${location} holds git's conflict markers, and ${reading}. Exporting its project's reviews writes it anew.`,
  );
  return { formatVersion: 1, reviews: kept.map(([, review]) => review) };
}

function currentAmong(reviews: Filed<Review>[], revocations: Filed<Revocation>[]): Filed<Review>[] {
  const revocationsOf = byDigest(revocations, ({ record }) => record);
  return [...byDigest(reviews, ({ record }) => record)].flatMap(([digest, group]) => {
    const against = revocationsOf.get(digest) ?? [];
    return unsuperseded(group).filter(
      ({ record }) => !against.some((revocation) => revokes(revocation.record, record)),
    );
  });
}

function unsuperseded(group: Filed<Review>[]): Filed<Review>[] {
  if (group.length === 1) return group;
  const superseded = new Set(group.flatMap(({ record }) => record.supersedes ?? []));
  // An exported copy shares the fate of its record, also when that was mended by hand since.
  const occasionOf = ({ record }: Filed<Review>): string => `${record.date} ${record.reviewer}`;
  const isRecord = ({ at }: Filed<Review>): boolean => at === "review";
  const recorded = new Set(group.filter(isRecord).map(occasionOf));
  return group
    .filter(({ record }) => !superseded.has(idOf(record)))
    .filter((filed) => isRecord(filed) || !recorded.has(occasionOf(filed)))
    .sort((left, right) => compareDates(right.record.date, left.record.date));
}

function withDatesRead<Record extends Pick<Review, "date" | "expires">>(
  record: Record,
  at: string,
  file: string,
): Record {
  for (const field of ["date", "expires"] as const) {
    const typed = record[field];
    if (typed === undefined || STORED_DATE[field].test(typed)) continue;
    const read = readDate(typed);
    if ("problem" in read) {
      throw unsafe(
        "reviews-corrupt",
        `${file} cannot be read: ${JSON.stringify(typed)}, the "${field}" of ${at}, ${read.problem}.`,
        "Write it as 2026-12-20, or with a time as 2026-12-20T10:00+02:00.",
      );
    }
    record[field] = read.date;
  }
  return record;
}
