// A review or a revocation is a file of its own, named after its content. None is ever changed or
// deleted, since git takes a deleted file beside a similar new one for a rename, and renames can
// conflict. A later record names those that it supersedes instead, so no clock is relied on.
import { sha256 } from "@skillberth/bundle";
import { formatDocument } from "@skillberth/schema";
import type { Review, ReviewRecord, Revocation } from "../policy/formats.js";

/** Every key of a record, in the order in which it is written. */
const KEYS = (
  "formatVersion review revocation name version digest source reviewer reason date expires " +
  "capabilities kind value accepted rule file fingerprint supersedes"
).split(" ");

/** The same however the file was saved or named. */
export function idOf(record: Review | Revocation): string {
  return sha256(JSON.stringify(record, KEYS)).slice(0, 12);
}

/** A revocation holds against every review of its bytes that was not made in spite of it. */
export function revokes(revocation: Revocation, review: Review): boolean {
  return revocation.digest === review.digest && !review.supersedes?.includes(idOf(revocation));
}

export function fileFor(
  kind: "review" | "revocation",
  record: Review | Revocation,
): { name: string; text: string } {
  const { supersedes, ...said } = record;
  const stored: ReviewRecord = { formatVersion: 1, [kind]: said, supersedes };
  const readable =
    record.name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, 40) ?? "skill";
  const bytes = record.digest.replace("sha256:", "").slice(0, 12);
  return {
    name: `${readable}-${bytes}-${kind === "revocation" ? "revoked-" : ""}${idOf(record)}.json`,
    text: formatDocument(JSON.parse(JSON.stringify(stored, KEYS))),
  };
}

export function byDigest<Item>(
  items: readonly Item[],
  recordOf: (item: Item) => { digest: string },
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const { digest } = recordOf(item);
    const group = groups.get(digest);
    if (group) group.push(item);
    else groups.set(digest, [item]);
  }
  return groups;
}
