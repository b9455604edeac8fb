// The reviews of one policy folder: its records, and those in a reviews.json beside them. There may
// be thousands, so a record is read only when the bytes or the skill in its name are asked about.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "@skillberth/schema";
import { readIfPresent } from "@skillberth/workspace";
import { foldName } from "../decision/bans.js";
import {
  fileNameOf,
  REVIEW_RECORD,
  REVIEWS,
  type Review,
  type Revocation,
  type StoredReviews,
} from "../policy/formats.js";
import { compareDates } from "./dates.js";
import { findRecords, RECORDS_FOLDER } from "./folder.js";
import { parseReviewList, withDatesRead } from "./list.js";
import { addTo, labelOf, replaces, revokes, shortDigest, slugOf } from "./records.js";

export interface Filed<Record> {
  record: Record;
  file: string;
  /** Its key within that file. */
  at: string;
  /** Its file is named for other bytes, so that nobody who asks about its own would find it. */
  isMisfiled?: boolean;
}

export class ReviewSet {
  /** Where a change could concern any bytes, present or not. */
  readonly paths: string[] = [];
  readonly #reviews = new Map<string, Filed<Review>[]>();
  readonly #revocations = new Map<string, Filed<Revocation>[]>();
  readonly #digestsByName = new Map<string, string[]>();
  /** Not yet in that index, which most commands never consult. */
  readonly #unnamed: Review[] = [];
  readonly #filesByDigest = new Map<string, string[]>();
  readonly #read = new Set<string>();
  #filesBySlug: Map<string, string[]> | undefined;

  static inFolder(folder: string, warnings: string[] = []): ReviewSet {
    const set = new ReviewSet();
    const listFile = join(folder, fileNameOf(REVIEWS));
    const { files, folders } = findRecords(join(folder, RECORDS_FOLDER));
    set.paths.push(listFile, ...folders);
    for (const file of files) {
      const label = labelOf(file);
      if (label) addTo(set.#filesByDigest, label.digest, file);
      else set.paths.push(set.#open(file));
    }
    const list = readIfPresent(listFile);
    if (list) set.#addList(parseReviewList(list, listFile, warnings), listFile);
    return set;
  }

  /** `path` is where the list lies on this machine. */
  static inList(list: StoredReviews, location: string, path: string): ReviewSet {
    const set = new ReviewSet();
    set.paths.push(path);
    set.#addList(list, location);
    return set;
  }

  /** Those that are neither superseded nor revoked here, the newest first. */
  reviewsOf(digest: string): Filed<Review>[] {
    const against = this.revocationsOf(digest);
    return unsuperseded(this.#reviews.get(digest) ?? []).filter(
      ({ record }) => !against.some((revocation) => revokes(revocation.record, record)),
    );
  }

  revocationsOf(digest: string): Filed<Revocation>[] {
    for (const file of this.filesOf(digest)) this.#open(file);
    return this.#revocations.get(digest) ?? [];
  }

  /** The bytes that were reviewed under a name; without one, all that have a record. */
  digests(name?: string): string[] {
    const files = name === undefined ? this.#files() : this.filesNamed(name);
    for (const file of files) this.#open(file);
    if (name === undefined) {
      return [...new Set([...this.#reviews.keys(), ...this.#revocations.keys()])];
    }
    for (const review of this.#unnamed.splice(0)) {
      addTo(this.#digestsByName, foldName(review.name), review.digest);
    }
    return [...new Set(this.#digestsByName.get(foldName(name)))];
  }

  /** Whether these bytes ever had a signed review here, or the list keeps a revocation of one. */
  wasSigned(digest: string): boolean {
    const isListed = this.revocationsOf(digest).some(({ at }) => at !== "revocation");
    return isListed || (this.#reviews.get(digest) ?? []).some(({ record }) => record.signature);
  }

  filesOf(digest: string): string[] {
    return this.#filesByDigest.get(shortDigest(digest)) ?? [];
  }

  filesNamed(name: string): string[] {
    if (!this.#filesBySlug) {
      this.#filesBySlug = new Map();
      for (const file of this.#files()) addTo(this.#filesBySlug, labelOf(file)?.slug ?? "", file);
    }
    return this.#filesBySlug.get(slugOf(name)) ?? [];
  }

  #files(): string[] {
    return [...this.#filesByDigest.values()].flat();
  }

  /** Throws each time for a file that is damaged. */
  #open(file: string): string {
    if (this.#read.has(file)) return file;
    const { review, revocation, supersedes } = parseDocument(
      REVIEW_RECORD,
      readFileSync(file),
      file,
    );
    const filed = <Record extends Revocation>(said: Record, at: string): Filed<Record> => {
      const record = withDatesRead(supersedes ? { ...said, supersedes } : said, at, file);
      const named = labelOf(file)?.digest;
      return { record, file, at, isMisfiled: !!named && named !== shortDigest(said.digest) };
    };
    if (review) this.#addReview(filed(review, "review"));
    if (revocation) addTo(this.#revocations, revocation.digest, filed(revocation, "revocation"));
    this.#read.add(file);
    return file;
  }

  #addList({ reviews, revocations = [] }: StoredReviews, file: string): void {
    reviews.forEach((record, index) => {
      this.#addReview({ record, file, at: `reviews[${index}]` });
    });
    for (const [index, record] of revocations.entries()) {
      addTo(this.#revocations, record.digest, { record, file, at: `revocations[${index}]` });
    }
  }

  #addReview(filed: Filed<Review>): void {
    addTo(this.#reviews, filed.record.digest, filed);
    this.#unnamed.push(filed.record);
  }
}

function unsuperseded(group: Filed<Review>[]): Filed<Review>[] {
  if (group.length === 1) return group;
  const filed = group.filter(({ isMisfiled }) => !isMisfiled);
  // An exported copy shares the fate of its record, also when that was mended by hand since.
  const occasionOf = ({ record }: Filed<Review>): string =>
    `${record.date} ${record.reviewer} ${record.key}`;
  const isRecord = ({ at }: Filed<Review>): boolean => at === "review";
  const recorded = new Set(filed.filter(isRecord).map(occasionOf));
  return group
    .filter(({ record }) => !filed.some((later) => replaces(later.record, record)))
    .filter((one) => isRecord(one) || !recorded.has(occasionOf(one)))
    .sort((left, right) => compareDates(right.record.date, left.record.date));
}
