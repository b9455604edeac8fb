import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { skillMd, write } from "../../../test/support/sandbox.js";

const DAY_MS = 24 * 60 * 60 * 1000;

/** An author's repository, whose commits and tags can be given an age. */
export function upstream(root: string, name = "upstream") {
  const folder = write(join(root, name), {});
  const git = (args: string[], daysAgo = 100) => {
    const date = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
    return execFileSync("git", [...identity, ...args], {
      cwd: folder,
      encoding: "utf8",
      env: { ...env, GIT_COMMITTER_DATE: date },
    }).trim();
  };
  git(["init", "--quiet", "--initial-branch=main"]);

  /** Each skill's new body, by its folder below `skills/`. Null deletes it. */
  const release = (skills: Record<string, string | null>, tags: string[] = [], daysAgo = 100) => {
    for (const [path, body] of Object.entries(skills)) {
      const text = skillMd(path.replace(/.*\//, ""), { body: `${body}\n` });
      if (body === null) fs.rmSync(join(folder, "skills", path), { recursive: true });
      else write(folder, { [`skills/${path}/SKILL.md`]: text });
    }
    git(["add", "--all"]);
    git(["commit", "--quiet", "--allow-empty", "--message=Change"], daysAgo);
    for (const tag of tags) git(["tag", "--force", tag]);
  };
  return { folder, url: pathToFileURL(folder).href, git, release };
}
