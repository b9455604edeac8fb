import { expect, test } from "vitest";
import { sandbox, skillMd, snapshot, write } from "./support/sandbox.js";
import { MIXED_LIBRARY } from "./support/strangers.js";

const skill = (name: string, needs = "") =>
  skillMd(name, { header: `version: 1.0.0\ndependencies: { ${needs} }` });

test("bump --changed raises each skill that ships a changed tool, once", async () => {
  const { json, project } = sandbox({
    ".skillberth/config.json": JSON.stringify({ registry: "../registry" }),
    "skills/direct/SKILL.md": skill("direct", "tools: [count]"),
    "skills/indirect/SKILL.md": skill("indirect", "services: [counter]"),
    "skills/_services/counter/SKILL.md": skill("counter", "tools: [count]"),
    "skills/apart/SKILL.md": skill("apart"),
    "tools/count.sh": "wc\n",
  });
  await json(["publish"]);
  write(project, { "tools/count.sh": "wc -w\n", "skills/fresh/SKILL.md": skill("fresh") });
  const bump = async (...args: string[]) => {
    const { status, data } = await json(["bump", "--changed", ...args]);
    expect(status).toBe(0);
    return data.skills.map(({ name, to }) => `${name}@${to}`).sort();
  };

  const before = snapshot(project);
  expect(await bump("--dry-run")).toEqual(["counter@1.0.1", "direct@1.0.1", "indirect@1.0.1"]);
  expect(snapshot(project)).toEqual(before);

  const bumped = await bump("minor", "-m", "Count words");
  expect(bumped).toEqual(["counter@1.1.0", "direct@1.1.0", "indirect@1.1.0"]);
  expect(snapshot(project)["skills/direct/CHANGELOG.md"]).toContain("- Count words");
  expect(await bump()).toEqual([]);
  expect((await json(["publish"])).status).toBe(0);
});

test("bump --all takes a release, and names a clone that it skips", async () => {
  const { json } = sandbox(MIXED_LIBRARY);
  const { status, data, stderr } = await json(["bump", "--all", "major"]);
  expect([status, data.skills]).toMatchObject([0, [{ name: "mine", to: "2.0.0" }]]);
  expect(stderr).toMatch(/Skipped skills.cloned/);
  expect((await json(["bump", "skills/cloned"])).data.error.code).toBe("not-own-skill");
});
