// What git remembers of a policy file. It is asked only about a file that a merge left in doubt.

import { basename, dirname, isAbsolute } from "node:path";
import { type ConflictSides, decodeText } from "@skillberth/schema";
import { Git } from "@skillberth/workspace";

const MAX_VERSIONS = 20;

/**
 * The versions behind a conflict that is open now. They are truer than its markers, around which
 * git has merged line by line and may have mixed the fields of two entries.
 */
export function stagedSidesOf(file: string): ConflictSides | null {
  if (!isAbsolute(file)) return null;
  const stages = new Git(dirname(file)).read(
    [1, 2, 3].map((stage) => `:${stage}:./${basename(file)}`),
  );
  const [base = null, ours, theirs] = stages.map((content) => content && decodeText(content).text);
  return ours && theirs ? { ours, theirs, base } : null;
}

/** The newest committed versions, those of both sides of a merge included. */
export function earlierVersionsOf(file: string): Buffer[] {
  const path = `./${basename(file)}`;
  const git = new Git(dirname(file));
  const commits = git.words(["rev-list", "--full-history", `-${MAX_VERSIONS}`, "HEAD", "--", path]);
  return git
    .read(commits.map((commit) => `${commit}:${path}`))
    .filter((content) => content !== null);
}
