// Reads a range of git history as Conventional Commits. Usage: node commits.mjs [range]
// @version 1.0.0
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

const SUBJECT = /^(\w+)(?:\([^)]*\))?(!)?: (.+)$/;

/** The commits in a range of the repository in the working folder, newest first. */
export function readCommits(range = "HEAD") {
  const options = ["--no-merges", "--name-only", "--format=%x1e%h%x1f%s%x1f%b%x1f"];
  const log = execFileSync("git", ["log", ...options, "--end-of-options", range], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return log
    .split("\x1e")
    .slice(1)
    .map((record) => {
      const [hash, subject, body, files] = record.split("\x1f");
      const [, type = "other", mark, summary = subject] = SUBJECT.exec(subject) ?? [];
      const breaking = mark === "!" || /^BREAKING[ -]CHANGE:/m.test(body);
      return { hash, type, summary, breaking, files: files.split("\n").filter(Boolean) };
    });
}

export function bumpFor(commits) {
  if (commits.some(({ breaking }) => breaking)) return "major";
  return commits.some(({ type }) => type === "feat") ? "minor" : "patch";
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const commits = readCommits(process.argv[2]);
  console.log(JSON.stringify({ bump: bumpFor(commits), commits }, null, 2));
}
