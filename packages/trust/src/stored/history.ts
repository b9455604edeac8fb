// What git remembers of a policy file. It is asked only about a file that a merge left in doubt.
import { spawnSync } from "node:child_process";
import { basename, dirname } from "node:path";

const MAX_VERSIONS = 20;

/** The common ancestor of a file that is in conflict now. */
export function mergeBaseOf(file: string): Buffer | null {
  return git(file, "cat-file", "blob", `:1:./${basename(file)}`);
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
