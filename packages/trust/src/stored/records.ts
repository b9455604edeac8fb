// A review or a revocation is a file of its own, named after its content. None is ever changed or
// deleted, since git takes a deleted file beside a similar new one for a rename, and renames can
// conflict. A later record names those that it supersedes instead, so no clock is relied on.
import { sep } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { formatDocument } from "@skillberth/schema";
import { foldName } from "../decision/bans.js";
import type { Review, ReviewRecord, Revocation } from "../policy/formats.js";

/** Every key of a record, in the order in which it is written. */
const KEYS = (
  "formatVersion review revocation name version digest source reviewer reason date expires " +
  "dependencyOf capabilities kind value accepted rule file fingerprint severity supersedes key"
).split(" ");
const SORTED_KEYS = [...KEYS].sort();

/** The ending of a review's file as `fileFor` names it. */
const LABEL = /-[0-9a-f]{12}-[0-9a-f]{12}\.json$/y;
const LABEL_LENGTH = 31;

/** The same however the file was saved or named, and whichever form its signature has. */
export function idOf(record: Review | Revocation): string {
  return sha256(JSON.stringify(record, KEYS)).slice(0, 12);
}

/** What is signed: all but the signature, as one line of JSON with its keys in order. */
export function statementOf(review: Review): string {
  return `${JSON.stringify(review, SORTED_KEYS)}\n`;
}

/** Only its own key can replace a signed review. */
export function replaces(later: Review, earlier: Review): boolean {
  const mayReplace = earlier.key === undefined || earlier.key === later.key;
  return mayReplace && later.supersedes?.includes(idOf(earlier)) === true;
}

/** Whether the later review comes in place of the earlier one, and not beside it. */
export function isBySamePerson(later: Pick<Review, "reviewer" | "key">, earlier: Review): boolean {
  return earlier.key === undefined
    ? earlier.reviewer === later.reviewer
    : earlier.key === later.key;
}

/** A revocation holds against every review of its bytes that was not made in spite of it. */
export function revokes(revocation: Revocation, review: Review): boolean {
  return revocation.digest === review.digest && !review.supersedes?.includes(idOf(revocation));
}

export function fileFor(
  kind: "review" | "revocation",
  record: Review | Revocation,
): { name: string; text: string } {
  // A signed review stays in one piece, as it was signed.
  const { supersedes, ...said } = record;
  const parts = "signature" in record ? { review: record } : { [kind]: said, supersedes };
  const stored: ReviewRecord = { formatVersion: 1, ...parts };
  const mark = kind === "revocation" ? "revoked-" : "";
  return {
    name: `${slugOf(record.name)}-${shortDigest(record.digest)}-${mark}${idOf(record)}.json`,
    text: formatDocument(JSON.parse(JSON.stringify(stored, [...KEYS, "signature"]))),
  };
}

/** What a review's file is named for. Null for a revocation's, and for one that was named by hand. */
export function labelOf(file: string): { slug: string; digest: string } | null {
  const start = file.length - LABEL_LENGTH;
  LABEL.lastIndex = start;
  if (!LABEL.test(file)) return null;
  const slug = file.slice(file.lastIndexOf(sep) + 1, start);
  return { slug, digest: file.slice(start + 1, start + 13) };
}

export function slugOf(name: string): string {
  const words = foldName(name).match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, 40) ?? "skill";
}

export function shortDigest(digest: string): string {
  return digest.replace("sha256:", "").slice(0, 12);
}

export function addTo<Item>(groups: Map<string, Item[]>, key: string, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}
