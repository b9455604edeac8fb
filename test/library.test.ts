import fs from "node:fs";
import { expect, test } from "vitest";
import { place, skillsAt } from "./support/place.js";
import { skillMd } from "./support/sandbox.js";

test("list gives the contract's fields, and filters as `skills` users type it", async () => {
  const { json, run, pathOf } = place({
    ...skillsAt(
      "skills/_agents/boss",
      ".claude/skills/pdf",
      "~/.claude/skills/pdf",
      "~/.agents/skills/far",
    ),
    "~/.claude/skills/pdf/other.md": "Not the project's pdf.",
    ".claude/skills/bad/SKILL.md": "# No header",
    ".claude/skills/loud/SKILL.md": '---\nname: loud\ndescription: "a\\e[2Jb\\nforged line"\n---\n',
  });
  const { data } = await json(["list"]);
  expect(data.counts).toEqual({ skill: 5, agent: 1 });
  expect(data.skills.at(-1)).toMatchObject({
    name: "pdf",
    description: "Does the pdf job.",
    version: null,
    type: "skill",
    dir: pathOf("~/.claude/skills/pdf"),
    scope: "user",
    root: pathOf("~/.claude/skills"),
    shadowed: true,
    warnings: [],
    loads: 0,
    state: "unmanaged",
    digest: expect.stringMatching(/^sha256:/),
    trust: "untrusted",
    source: null,
  });
  expect((await json(["ls", "-g", "-a", "claude-code"])).data.skills).toEqual([data.skills.at(-1)]);
  const { stdout } = await run(["list"]);
  expect(stdout).toMatch(
    /bad +unmanaged +untrusted +broken: The file does not start with a header/,
  );
  expect(stdout).toContain("a\\u001b[2Jb forged line");
  expect((await run(["list", "-a", "nobody"])).status).toBe(2);
});

test("eight processes that load at once, on a new database, lose no count", async () => {
  const { run, json } = place(skillsAt("skills/a"));
  const results = await Promise.all(Array.from({ length: 8 }, () => run(["load", "a"])));
  expect(results).toEqual(Array(8).fill({ status: 0, stdout: "# a\n", stderr: "" }));
  await Promise.all(
    [["show", "a"], ["menu"], ["search", "job"], ["load", "a", "--dry-run"]].map((args) =>
      run(args),
    ),
  );
  expect((await json(["stats"])).data).toMatchObject({
    loads: 8,
    mostUsed: [{ name: "a", loads: 8 }],
    neverUsed: [],
  });
});

test("load follows an installed skill through drift, a ban and disabling", async () => {
  const { run, json, add, pathOf } = place(skillsAt("vendor/a", "vendor/b"));
  await run([
    "install",
    "./vendor",
    "-s",
    "*",
    "-a",
    "claude-code",
    "-y",
    "--approve",
    "--reason",
    "Read it",
  ]);
  expect((await json(["show", "a"])).data).toMatchObject({
    distribution: "installed",
    standing: "installed",
    trust: "trusted",
  });

  add({ ".claude/skills/a/extra.sh": "echo" });
  expect(await run(["load", "a"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("drifted"),
  });
  add({ ".skillberth/sources.json": '{"load": {"drifted": "deny"}}' });
  expect(await json(["load", "a"])).toMatchObject({
    status: 3,
    data: { error: { code: "drifted" } },
  });

  const { digest } = JSON.parse(fs.readFileSync(pathOf(".skillberth/lock.json"), "utf8")).skills.a;
  add({ ".skillberth/blacklist.json": JSON.stringify({ entries: [{ digest, reason: "Bad" }] }) });
  expect(await json(["load", "a"])).toMatchObject({
    status: 3,
    data: { error: { code: "blacklisted" } },
  });

  await run(["disable", "b", "-y"]);
  expect(await json(["load", "b"])).toMatchObject({
    status: 3,
    data: { error: { code: "disabled" } },
  });
  expect((await run(["why", "b", "-a", "claude-code"])).stdout).toContain("skillberth enable b");
});

test("search looks in the library, or with --registry in a registry", async () => {
  const { run, json, pathOf } = place({
    "skills/shipped/SKILL.md": skillMd("shipped", { header: "version: 1.0.0" }),
    ...skillsAt(".agents/skills/local"),
  });
  await run(["publish", "--registry", pathOf("registry"), "-y"]);
  const { data } = await json(["search", "job", "--limit", "1"]);
  expect(data).toMatchObject({ total: 2, skills: [{ score: 1 }] });
  const { stdout } = await run(["search", "job", "--registry", pathOf("registry")]);
  expect(stdout).toBe("shipped  1.0.0  Does the shipped job.\n");
});

test("why and doctor explain by the agent's rules", async () => {
  const { run, json, add } = place(
    skillsAt("skills/own", ".claude/skills/pdf", "~/.claude/skills/pdf"),
  );
  expect((await run(["why", "pdf"])).stdout).toMatch(/claude-code sees pdf.*user beats project/s);
  expect((await run(["why", "own", "-a", "claude-code"])).stdout).toMatch(
    /does not see own.*skillberth install own -a claude-code/s,
  );
  expect(await run(["doctor", "own"])).toEqual(await run(["why", "own"]));
  expect(await run(["why", "pdx"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Did you mean pdf?"),
  });
  // Two equal copies hide nothing.
  expect(await json(["doctor"])).toMatchObject({
    status: 0,
    data: { agents: [{ agent: "claude-code", tokens: 6 }] },
  });
  add({
    ".claude/skills/pdf/SKILL.md": skillMd("pdf", { body: "Ours." }),
    "skills/bad/SKILL.md": "",
  });
  expect(await run(["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("2 problems found"),
  });
  add({ ".skillberth/lock.json": "{" });
  expect((await json(["doctor"])).data.problems).toBe(3);
});

test("doctor says which skills a full listing leaves out", async () => {
  const long = (name: string) => skillMd(name).replace("job", "job".repeat(300));
  const names = Array.from({ length: 20 }, (_, index) => `s${index + 10}`);
  const { run } = place(
    Object.fromEntries(names.map((name) => [`.agents/skills/${name}/SKILL.md`, long(name)])),
  );
  expect(await run(["doctor", "-a", "copilot"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /no description of 6 skills: s24, .*fit without 6 skills.*disabledSkills.*1 problem/s,
    ),
  });
});

test("an own skill is archived, restored, deleted and brought back", async () => {
  const { run, pathOf } = place({
    "skills/_agents/a/SKILL.md": skillMd("a", { header: "orchestrates: [b]" }),
  });
  expect((await run(["archive", "a"])).stdout).toContain("Archived a");
  expect((await run(["restore"])).stdout).toMatch(/^a +skills._archive._agents.a\n$/);
  await run(["restore", "a"]);
  expect((await run(["forge", "log", "a"])).stdout).toMatch(/retired.*restored/s);
  fs.rmSync(pathOf("skills"), { recursive: true });
  expect((await run(["sync"])).stdout).toContain("skillberth sync --restore a");
  await run(["sync", "--restore"]);
  expect((await run(["hierarchy", "agents"])).stdout).toBe(
    "a (agent)\n└─ b (skill, orchestrated) missing\n",
  );
});
