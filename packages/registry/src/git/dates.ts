// How old tags and commits say that they are. It takes the whole history, without any file.
import type { Session } from "../session.js";
import { type Mirror, withHistory } from "./mirror.js";
import { localGit } from "./run.js";

export interface DatedCommit {
  commit: string;
  date: number;
}

/** In milliseconds, by name. A tag is as young as the later of itself and its commit. */
export function tagDates(mirror: Mirror, session: Session): Promise<Map<string, number>> {
  const format = "--format=%(refname:strip=2) %(creatordate:unix) %(*committerdate:unix)";
  return session.once(["tag dates", mirror.source.location], async () => {
    const lines = await linesOf(mirror, ["for-each-ref", format, "refs/tags"]);
    return new Map(lines.map(([name = "", ...dates]) => [name, latest(dates)]));
  });
}

/** What a branch has been, newest first, leaving out all that `since` already has. */
export function branchHistory(
  mirror: Mirror,
  { tip, since }: { tip: string; since?: string },
  session: Session,
): Promise<DatedCommit[]> {
  // A lock could give anything for `since`, and a rewritten branch may no longer have it.
  const known = since && /^[0-9a-f]{40,64}$/.test(since) ? [`^${since}`] : [];
  const args = ["rev-list", "--first-parent", "--timestamp", "--ignore-missing", tip, ...known];
  return session.once(["history", mirror.source.location, tip, since], async () =>
    (await linesOf(mirror, args)).map(([date = "", commit = ""]) => ({
      commit,
      date: latest([date]),
    })),
  );
}

/** The paths that differ between two commits. */
export function pathsChanged(
  mirror: Mirror,
  commits: readonly [string, string],
  session: Session,
): Promise<string[]> {
  const args = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", ...commits];
  return session.once(["changed", mirror.source.location, commits], async () =>
    (await localGit(mirror, args)).toString().split("\0").filter(Boolean),
  );
}

async function linesOf(mirror: Mirror, args: string[]): Promise<string[][]> {
  const output = await withHistory(mirror, () => localGit(mirror, args));
  return (output.toString().match(/.+/g) ?? []).map((line) => line.trim().split(" "));
}

function latest(seconds: readonly string[]): number {
  return Math.max(...seconds.map(Number)) * 1000;
}
