// Trust and bans go by where files really lie, whatever links lead to them.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { audit, planInstall, planRestore } from "@skillberth/install";
import { revokeReviews } from "@skillberth/trust";
import { describe, expect, test } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import { codesOf, done, project, REVIEWED } from "../../install/test/support.js";
import { openAccount } from "../src/index.js";

describe.each([
  ["notes.md", "team/shared.md", "trusted"],
  ["notes.md", "other/shared.md", "untrusted"],
  ["SKILL.md", "other/shared.md", "untrusted"],
])("a skill in a trusted folder whose %s links to %s is %s", (file, target, expected) => {
  function linking() {
    const box = project({ "team/demo/SKILL.md": skillMd("demo"), [target]: skillMd("demo") });
    const { source, policy, at, options } = box;
    const folder = join(source, "team/demo");
    fs.rmSync(join(folder, file), { force: true });
    fs.symlinkSync(join("../..", target), join(folder, file));
    policy("sources", { sources: [join(source, "team")] });
    const path = at(".claude/skills/demo");
    const trust = async () =>
      (await openAccount(options.workspace)).standingOf({ path, scope: "project" }).trust();
    return { ...box, folder, path, trust };
  }

  test("when an agent's folder links to it", async () => {
    const { folder, path, trust } = linking();
    write(dirname(path), {});
    fs.symlinkSync(folder, path);
    expect(await trust()).toBe(expected);
  });

  test("when it was installed on a review that is then revoked, with or without the cache", async () => {
    const { source, options, policy, trust, drop, cache } = linking();
    policy("sources", {});
    await done(planInstall(source, { ...options, ...REVIEWED, agents: ["claude-code"] }));
    policy("sources", { sources: [join(source, "team")] });
    await revokeReviews(options.scope, "demo");
    const refusals = expected === "trusted" ? {} : { demo: "untrusted" };
    expect([await trust(), codesOf(await planRestore(options))]).toEqual([expected, refusals]);
    drop(cache);
    expect(await trust()).toBe(expected);
  });
});

test.each([
  ["an agent's whole folder", ".claude/skills", ""],
  ["an installed skill's folder", ".claude/skills/demo", "demo"],
])("a ban on a source holds when %s is made a link into it", async (_, link, target) => {
  const { install, root, at, drop, policy, options } = project({
    "demo/SKILL.md": skillMd("demo"),
  });
  const banned = write(join(root, "banned"), { "demo/SKILL.md": skillMd("demo", { body: "B" }) });
  await install();
  drop(at(link));
  fs.symlinkSync(join(banned, target), at(link));
  policy("blacklist", { entries: [{ source: banned }] });
  const { skills } = await audit(options.workspace);
  expect(skills.map(({ trust }) => trust)).toEqual(["blacklisted"]);
});
