import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { listOwnSkills, OwnFolders } from "@skillberth/discover";
import { exportOptionsFor, prepareExport } from "@skillberth/export";
import { adoptRepository, migrateSkills, validateSkills } from "@skillberth/library";
import { bumpAll } from "@skillberth/registry";
import { planRepository } from "@skillberth/scaffold";
import { ownershipOf } from "@skillberth/standing";
import { expect, test } from "vitest";
import { place, shelve } from "../../../test/support/place.js";
import { git, skillMd, tracked } from "../../../test/support/sandbox.js";
import { differing } from "../../../test/support/strangers.js";

const skills = (...folders: string[]) =>
  Object.fromEntries(
    folders.map((folder) => [`${folder}/SKILL.md`, skillMd(folder.split("/").at(-1) as string)]),
  );
const configured = (library: object) => ({
  ".skillberth/config.json": JSON.stringify({ library }),
});
const text = (path: string) => readFileSync(path, "utf8");

test("init writes patterns for the author's skills, names the rest, and moves nothing", async () => {
  const { workspace, project } = place({
    ...skills("plugins/a/skills/one", "plugins/b/skills/two", "plugins/b/skills/local", "template"),
    ...skills(
      "vendor/x/skills/theirs",
      ".claude/skills/copied",
      "tests/fixtures/odd",
      "z/y/x/skills/one",
    ),
    "plugins/a/skills/idea/notes.txt": "",
    ".gitignore": "local/\n",
    ".skillberth/config.json": '{"author": "Team"}',
  });
  git(project, "init");
  const before = tracked(project);
  const preview = await adoptRepository(workspace, { dryRun: true });
  expect(tracked(project)).toEqual(before);

  const adoption = await adoptRepository(workspace);
  expect(adoption).toEqual(preview);
  expect(adoption.skills.map(({ name }) => name)).toEqual(["one", "two"]);
  expect(adoption.leftOut.map(({ path }) => relative(project, path))).toEqual([
    ...[".claude/skills/copied", "plugins/a/skills/idea", "plugins/b/skills/local", "template"],
    ...["tests/fixtures/odd", "vendor/x/skills/theirs", "z/y/x/skills/one"],
  ]);
  expect(differing(before, tracked(project))).toEqual([
    ".skillberth/config.json",
    ".skillberth/schemas/config.schema.json",
  ]);
  expect(JSON.parse(text(`${project}/.skillberth/config.json`))).toMatchObject({
    $schema: "./schemas/config.schema.json",
    author: "Team",
    library: { skills: ["plugins/*/skills", "!plugins/b/skills/local"] },
  });
  expect((await adoptRepository(workspace)).files).toEqual([]);
  expect((await validateSkills(workspace)).skills.map(({ name }) => name)).toEqual(["one", "two"]);
});

test.each([
  [{ "SKILL.md": skillMd("solo") }, ["."], 1],
  [skills("one", "two"), ["."], 2],
  [skills("docs/one"), ["docs/one"], 1],
  [skills("skills/one", "skills/.system/two"), ["skills", "skills/.system"], 2],
  [skills("[beta]/skills/one"), ["[[]beta[]]/skills"], 1],
])("layout %# is adopted", async (files, patterns, count) => {
  const { library, skills } = await adoptRepository(place(files).workspace);
  expect(library).toEqual({ skills: patterns });
  expect(skills).toHaveLength(count);
});

test("a misnamed skill takes its folder's name, where that is valid and free", async () => {
  const { workspace, project } = place({
    "p/a/skills/oauth/SKILL.md": skillMd("Acme OAuth"),
    "p/a/skills/oauth/web/SKILL.md": skillMd("oauth/web"),
    "p/a/skills/under_score/SKILL.md": skillMd("kept"),
    "p/a/skills/held/SKILL.md": skillMd("a-held"),
    "p/a/skills/both/SKILL.md": skillMd("a-both"),
    "p/b/skills/both/SKILL.md": skillMd("b-both"),
    ...skills("p/b/skills/held"),
  });
  expect((await adoptRepository(workspace)).misnamed).toBe(1);
  const before = tracked(project);
  await validateSkills(workspace, { fix: true });
  await validateSkills(workspace, { fixNames: true, dryRun: true });
  await validateSkills(workspace, { fixNames: true, paths: ["p/a/skills/held"] });
  expect(tracked(project)).toEqual(before);

  const report = await validateSkills(workspace, { fixNames: true });
  expect(report.skills.flatMap(({ formerName }) => formerName ?? [])).toEqual(["Acme OAuth"]);
  expect(differing(before, tracked(project))).toEqual(["p/a/skills/oauth/SKILL.md"]);
  expect(text(`${project}/p/a/skills/oauth/SKILL.md`)).toBe(
    skillMd("Acme OAuth").replace("name: Acme OAuth", "name: oauth"),
  );
  expect((await adoptRepository(workspace)).misnamed).toBe(0);
});

test("a repository that is one skill ships none of the skills installed in it", async () => {
  const { workspace, project } = place({
    "SKILL.md": skillMd("solo"),
    ...skills(".claude/skills/theirs"),
  });
  await adoptRepository(workspace);
  const { tree } = await prepareExport(project, exportOptionsFor(workspace, project));
  expect(tree.files.map(({ path }) => path)).toEqual(["SKILL.md"]);
});

test("no pattern makes others' skills own", () => {
  const others = [
    ...[".claude/skills/copied", "app/.agents/skills/copied", "node_modules/x/skills/dep"],
    ...["vendor/skills/kept", "clone/skills/cloned", "mine/skills/one/_vendor/inner"],
    ...["data/skills/added", ".skillberth/skills/managed"],
  ];
  const { workspace, pathOf } = place({
    ...configured({
      skills: ["**/skills", "**", ".claude/skills", ".claude/skills/*", ".skillberth/skills"],
    }),
    ...skills("mine/skills/one", "~/far", ...others),
    "clone/.git/HEAD": "",
    "mine/skills/linked": { link: "../../../home/far" },
    "skills-lock.json": JSON.stringify({
      version: 1,
      skills: { added: { source: "acme/skills", sourceType: "github" } },
    }),
  });
  expect(ownershipOf(pathOf("mine/skills/one"), workspace)).toBe("project");
  expect(
    [...others, "mine/skills/linked"].filter((path) => ownershipOf(pathOf(path), workspace)),
  ).toEqual([]);
});

test.each(["../other", "/etc", "a/../../b", "C:/skills", "a\\b"])("%s is no pattern", (pattern) => {
  const { workspace } = place(configured({ skills: [pattern] }));
  expect(() => new OwnFolders(workspace.project)).toThrow(/config\.json/);
});

test("a skill in an agent's folder is own by name, and a later neighbour is not", async () => {
  const { workspace, add, pathOf } = place(skills(".claude/skills/mine"));
  await adoptRepository(workspace, { paths: [".claude/skills"] });
  add(skills(".claude/skills/later"));
  expect(ownershipOf(pathOf(".claude/skills/mine"), workspace)).toBe("project");
  expect(ownershipOf(pathOf(".claude/skills/later"), workspace)).toBeNull();
});

test("the library follows the configuration, and archives a skill where it lay", async () => {
  const { library, add, pathOf } = shelve({
    ...configured({ agents: ["crew"] }),
    ...skills("crew/pilot"),
  });
  expect((await library.read()).find("pilot")).toMatchObject({
    type: "agent",
    state: "own",
    trust: "gold",
  });
  expect((await library.archive("pilot", {})).to).toBe(pathOf("crew/_archive/pilot"));
  expect((await library.restore("pilot", {})).to).toBe(pathOf("crew/pilot"));
  add(configured({ experts: ["crew"] }));
  expect((await library.read()).find("pilot")).toMatchObject({ type: "expert" });
  add(configured({ experts: ["crew"], skills: ["!crew/pilot"] }));
  expect((await library.read()).find("pilot")).toBeNull();
});

test("a tree of agents, services and plain workflows exports, each with its own tools", async () => {
  const header = "type: boss-agent\ndependencies:\n  tools: [scan.py, count]\n  services: [think]";
  const { workspace, pathOf } = place({
    "sys/agents/boss/SKILL.md": skillMd("boss", { header }),
    "sys/agents/boss/deep/scan.py": "print('own')\n",
    "sys/tools/care/scan.py": "print('general')\n",
    "sys/tools/text/count.py": "print('count')\n",
    "sys/skills/_services/think.md": skillMd("think"),
    "sys/skills/workflows/tidy.md": "# Tidy up\r\n\r\nSweep.\r\n",
  });
  const adopted = (await adoptRepository(workspace)).skills;
  expect(adopted.map(({ name, type, obstacle }) => [name, type, obstacle])).toEqual([
    ["boss", "agent", null],
    ["think", "service", null],
    ["tidy", "workflow", null],
  ]);
  const exported = (path: string) =>
    prepareExport(pathOf(path), exportOptionsFor(workspace, pathOf(path)));
  expect((await exported("sys/agents/boss")).tree.files.map(({ path }) => path)).toEqual([
    ...["SKILL.md", "deep/scan.py", "services/think.md", "tools/text/count.py"],
  ]);
  expect((await exported("sys/skills/workflows/tidy.md")).header.description).toBe("Tidy up");
  const { skills: judged } = await validateSkills(workspace);
  expect(judged.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code))).toEqual([
    "header-implied",
  ]);

  await bumpAll({ workspace });
  expect(text(pathOf("sys/skills/workflows/tidy.md"))).toBe(
    "---\nname: tidy\ndescription: Tidy up\nmetadata:\n  version: 0.1.0\n---\n# Tidy up\n\nSweep.\n".replaceAll(
      "\n",
      "\r\n",
    ),
  );
});

test.each([
  ["license: MIT", "license: MIT\nmetadata:\n  version: 0.1.0"],
  ["license: Use: freely", "license: Use: freely\nmetadata:\n  version: 0.1.0"],
  ["metadata:\n    author: A", "metadata:\n    author: A\n    version: 0.1.0"],
  ['metadata: {"openclaw": {}}', 'metadata: {"version": "0.1.0", "openclaw": {}}'],
  ["updated: 2020-01-01", "updated: 2020-01-01\nversion: 0.1.0"],
  ["version: '1.0'   # kept", "version: '1.0.0'   # kept"],
  ["version: 1.10", "version: 1.10.0"],
])("a first version changes %j no further", async (before, after) => {
  const { workspace } = place({ "skills/one/SKILL.md": skillMd("one", { header: before }) });
  await bumpAll({ workspace });
  expect(text(listOwnSkills(workspace.project)[0].entry)).toBe(skillMd("one", { header: after }));
});

test("migrate moves no key that an agent acts on unless asked", async () => {
  const acted = "disable-model-invocation: true\nmetadata:\n  openclaw:\n    always: true";
  const { workspace, pathOf } = place({
    "skills/one/SKILL.md": skillMd("one", { header: `status: new\n${acted}` }),
  });
  const [first] = (await migrateSkills(workspace, { to: "spec" })).skills;
  expect(first.kept).toEqual(["disable-model-invocation", "metadata.openclaw"]);
  expect(text(pathOf("skills/one/SKILL.md"))).toBe(
    skillMd("one", { header: `${acted}\n  status: new` }),
  );
  await migrateSkills(workspace, { to: "spec", move: first.kept });
  expect(text(pathOf("skills/one/SKILL.md"))).toContain('  disable-model-invocation: "true"');
});

test.each([
  ["built.tgz", "file:.ci/skillberth.tgz", true],
  [
    "https://example.com/team/skillberth.git#v1",
    "git+https://example.com/team/skillberth.git#v1",
    false,
  ],
  ["^0.1.0", "^0.1.0", true],
])("a new repository gets Skillberth from %s", (range, dependency, ignoresScripts) => {
  const { files } = planRepository(place({ "built.tgz": "bytes" }).workspace, {
    folder: "new",
    range,
  });
  const file = (name: string) => files.find(({ path }) => path === name)?.bytes.toString();
  expect(JSON.parse(file("package.json")).devDependencies.skillberth).toBe(dependency);
  expect(file(".gitlab-ci.yml").includes("--ignore-scripts")).toBe(ignoresScripts);
  expect(file(".ci/skillberth.tgz")).toBe(range === "built.tgz" ? "bytes" : undefined);
});

test("migrate leaves what Hermes asks its user for", async () => {
  const acted = "prerequisites:\n  env_vars: [KEY]\nrequired_credential_files:\n  - token.json";
  const { workspace } = place({ "skills/one/SKILL.md": skillMd("one", { header: acted }) });
  const [skill] = (await migrateSkills(workspace, { to: "spec" })).skills;
  expect(skill).toMatchObject({
    status: "unchanged",
    kept: ["prerequisites", "required_credential_files"],
  });
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("patterns in %s find folders in %s", (typed, stored) => {
  const folders = ["café/one", "thé/b/two", "thé/é/three"].map((path) => path.normalize(stored));
  const { workspace } = place({
    ...skills(...folders),
    ...configured({ skills: ["café", "*é/*", "!thé/é"].map((one) => one.normalize(typed)) }),
  });
  expect(listOwnSkills(workspace.project).map(({ name }) => name)).toEqual(["one", "two"]);
});

test("CI that gets Skillberth from git installs a copy, and no link to npm's clone", async () => {
  const { workspace, pathOf } = place(skills("skills/one"));
  await adoptRepository(workspace, { ci: { host: "gitlab", from: "github:acme/skillberth" } });
  expect(text(pathOf(".gitlab-ci.yml"))).toContain(
    "npm install --global --install-links 'github:acme/skillberth'",
  );
});
