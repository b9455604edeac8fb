// What git remembers of a policy file. It is asked only about a file that a merge left in doubt.
import { spawnSync } from "node:child_process";
import { basename, dirname, isAbsolute } from "node:path";
import { type ConflictSides, decodeText } from "@skillberth/schema";

const MAX_VERSIONS = 20;

/**
 * The versions behind a conflict that is open now. They are truer than its markers, around which
 * git has merged line by line and may have mixed the fields of two entries.
 */
export function stagedSidesOf(file: string): ConflictSides | null {
  if (!isAbsolute(file)) return null;
  const [base = null, ours, theirs] = [1, 2, 3].map((stage) => {
    const content = git(file, "cat-file", "blob", `:${stage}:./${basename(file)}`);
    return content && decodeText(content).text;
  });
  return ours && theirs ? { ours, theirs, base } : null;
}

/** The newest committed versions, those of both sides of a merge included. */
export function earlierVersionsOf(file: string): Buffer[] {
  const path = `./${basename(file)}`;
  const log = git(file, "rev-list", "--full-history", `-${MAX_VERSIONS}`, "HEAD", "--", path);
  const commits = log?.toString().split("\n").filter(Boolean) ?? [];
  return commits.flatMap((commit) => git(file, "cat-file", "blob", `${commit}:${path}`) ?? []);
}

function git(file: string, ...args: string[]): Buffer | null {
  const options = { cwd: dirname(file), timeout: 5000, maxBuffer: 2 ** 26 };
  const { status, stdout } = spawnSync("git", args, options);
  return status === 0 ? stdout : null;
}
