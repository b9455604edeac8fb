import { join } from "node:path";
import { expect, test } from "vitest";
import { rawZip } from "./support/raw-zip.js";
import { sandbox, skillMd, snapshot } from "./support/sandbox.js";

const MESSY = {
  "skills/colon/skill.md": "---\nname: colon\ndescription: Use when: asked\nversion: 1.10\n---\n",
  "skills/good/SKILL.md": skillMd("good"),
};

test("one bad skill hides no other, and the exit status tells", async () => {
  const { json, project } = sandbox({
    ...MESSY,
    "skills/bare/SKILL.md": "# No header\n",
    "skills/_workflows/release.md": skillMd("release"),
    "skills/_templates/skill/SKILL.md": "{{name}}",
  });
  const { status, data } = await json(["validate", "skills"]);
  expect(status).toBe(1);
  expect(data.skills).toMatchObject([
    { name: "release", diagnostics: [] },
    {
      path: join(project, "skills/bare"),
      name: null,
      diagnostics: [{ code: "header-missing", severity: "error", line: 1 }],
    },
    { name: "colon", description: "Use when: asked", version: "1.10" },
    { name: "good", version: null, diagnostics: [] },
  ]);
  expect(data.skipped).toMatchObject([{ path: join(project, "skills/_templates") }]);
});

test("--fix repairs in place, and with --dry-run only says that it would", async () => {
  const { run, project } = sandbox(MESSY);
  expect((await run(["validate", "--fix", "--dry-run"])).stdout).toContain("would fix");
  expect(snapshot(project)).toEqual(MESSY);
  await run(["validate", "--fix"]);
  expect(snapshot(join(project, "skills/colon"))).toEqual({
    "SKILL.md": '---\nname: colon\ndescription: "Use when: asked"\nversion: "1.10"\n---\n',
  });
});

test.runIf(process.platform === "linux")("--fix never renames over another file", async () => {
  const files = { "a/SKILL.md": skillMd("a"), "a/skill.md": skillMd("a", { body: "Other" }) };
  const { run, project } = sandbox(files);
  expect((await run(["validate", "a/skill.md", "--fix"])).status).toBe(1);
  expect(snapshot(project)).toEqual(files);
});

test("an own skill can be named, and a misnamed entry file is reported", async () => {
  const { json, project } = sandbox({ ...MESSY, "more/a/SKILL.md.txt": skillMd("a") });
  const { data } = await json(["validate", "good", "more"]);
  expect(data.skills).toMatchObject([{ name: "good" }]);
  expect(data.skipped[0].path).toBe(join(project, "more/a/SKILL.md.txt"));
});

test("migrate makes a header pass as standard, and in the portable spelling as spec too", async () => {
  const { run, json } = sandbox({ "skills/_agents/lead/SKILL.md": skillMd("lead") });
  const passes = async (profile: string) =>
    (await run(["validate", "--profile", profile])).status === 0;
  expect(await passes("standard")).toBe(false);
  const { data } = await json(["migrate", "--author", "Platform team"]);
  expect(data.skills[0].hunks[0].lines).toContain("+type: agent");
  expect([await passes("standard"), await passes("spec")]).toEqual([true, false]);
  await run(["migrate", "--to", "portable"]);
  expect([await passes("standard"), await passes("spec")]).toEqual([true, true]);
});

test("archives are validated too", async () => {
  const { json } = sandbox({
    "a.skill": rawZip([{ name: "alpha/SKILL.md", content: skillMd("beta") }]),
  });
  const { data } = await json(["validate", "a.skill"]);
  expect(data.skills).toMatchObject([{ name: "beta", diagnostics: [{ code: "name-mismatch" }] }]);
});

test("a skill's text cannot drive the terminal", async () => {
  const { run } = sandbox({
    "a/SKILL.md": '---\nname: "x\\e[2J\\nforged\\u202e"\ndescription: d\n---\n',
  });
  const { stdout } = await run(["validate", "a"]);
  expect(stdout).toContain("x\\u001b[2J forged\\u202e");
  expect(stdout).not.toContain("\x1b");
});

test.each([
  [["validate", "--nope"], 2, "usage"],
  [["validate", "--profile", "nope"], 2, "usage"],
  [["nope"], 2, "usage"],
  [["validate", "missing"], 2, "path-missing"],
  [["validate", "."], 1, "no-skills"],
])("%j fails with one JSON document", async (args, status, code) => {
  const result = await sandbox().json(args);
  expect(result).toMatchObject({
    status,
    data: { error: { code, message: expect.any(String), hint: expect.any(String) } },
  });
});
