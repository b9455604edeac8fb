// A reviews.json: what release 0.1 wrote, and what an export writes for those who import by URL.
import { conflictSides, decodeText, parseDocument, unsafe } from "@skillberth/schema";
import { REVIEWS, type Review, type StoredReviews } from "../policy/formats.js";
import { readDate } from "./dates.js";
import { stagedSidesOf } from "./history.js";
import { idOf } from "./records.js";

/** The spellings that release 0.1 took, which are kept as they are. */
const STORED_DATE = {
  date: /^\d{4}-\d\d-\d\d(T[0-9:.]+Z)?$/,
  expires: /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/,
};

/** Of a conflict, it gives what either side added and neither took out. */
export function parseReviewList(
  content: Uint8Array,
  location: string,
  warnings: string[],
): StoredReviews {
  const parse = (text: string): StoredReviews => {
    const list = parseDocument(REVIEWS, text, location);
    const reviews = list.reviews.map((one, at) =>
      isInStoredForm(one) ? one : withDatesRead(one, `reviews[${at}]`, location),
    );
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
  const revocations = [sides.ours, sides.theirs].flatMap((side) => parse(side).revocations ?? []);
  const reviews = kept.map(([, review]) => review);
  return { formatVersion: 1, reviews, ...(revocations.length > 0 && { revocations }) };
}

function isInStoredForm({ date, expires }: Review): boolean {
  return (
    STORED_DATE.date.test(date) && (expires === undefined || STORED_DATE.expires.test(expires))
  );
}

export function withDatesRead<Record extends Pick<Review, "date" | "expires">>(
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
