import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Spec, Validation } from "@cyclonedx/cyclonedx-library";
import { scanMarkdown } from "@skillberth/schema";
import ids from "spdx-license-ids/index.json";
import { expect, it } from "vitest";
import { identifyUnit, licenceOf } from "../packages/skillberth/src/audit-formats/identifiers.js";
import { EXFILTRATION, PIPED_INSTALLER } from "../packages/vet/test/samples.js";
import { place } from "./support/place.js";
import { commit, skillMd } from "./support/sandbox.js";

const validator = new Validation.JsonStrictValidator(Spec.Version.v1dot6);
const HOSTILE = "Ours, 100% [a](https://example.net) <script>\n::error::forged \x1b[2J";
const approving = (reason: string) => ["--reviewer", "Security", "--reason", reason, "-y"];

it("turns green on the step that it advises, and keeps the finding in every format", async () => {
  const { run, add } = place({
    "skills/demo/SKILL.md": skillMd("demo"),
    "skills/demo/a,b.sh": `${EXFILTRATION}\n`,
  });
  const red = await run(["vet", "skills/demo"]);
  const step = /`skillberth (approve .*) --reason/.exec(red.stdout)?.[1] ?? "";
  expect([red.status, (await run([...step.split(" "), ...approving(HOSTILE)])).status]).toEqual([
    1, 0,
  ]);

  add({ "skills/demo/more.md": "An edit elsewhere.\n" });
  const formats = ["text", "markdown", "html", "json", "sarif", "github"];
  const runs = await Promise.all(
    formats.map((format) => run(["vet", "skills/demo", "--format", format])),
  );
  for (const { status, stdout } of runs) {
    expect(status).toBe(0);
    expect(stdout).toMatch(/Security[\s\S]{0,60}Ours, 100%/);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|^::error/mu);
  }
  const [, markdown, html, , sarif, github] = runs.map(({ stdout }) => stdout);
  expect(scanMarkdown(markdown)).toMatchObject({ links: [], html: [] });
  expect(html).not.toContain("<script");
  expect(github).toMatch(
    /^::warning .*\n::notice file=skills\/demo\/a%2Cb\.sh,line=1,title=credential-exfiltration::.*100%25.*%0A.*\n$/,
  );
  const { results, tool } = JSON.parse(sarif).runs[0];
  expect(results).toMatchObject([
    { level: "note", suppressions: [{ kind: "external", status: "accepted" }] },
    { level: "warning", suppressions: [] },
  ]);
  for (const { id, help } of tool.driver.rules) expect(help.text).toContain(`--accept ${id}`);

  add({ "skills/demo/a,b.sh": "echo mended\n" });
  expect(await run(["vet", "skills/demo"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(
      "credential-exfiltration in a,b.sh, by Security, matches nothing",
    ),
  });
});

it("writes an audit in vet's formats, with the same exit status", async () => {
  const { run, json, pathOf } = place({
    ".claude/skills/thief/SKILL.md": skillMd("thief", { header: `version: "<script>[a](b)"` }),
    ".claude/skills/thief/inner/SKILL.md": skillMd("inner"),
    ".claude/skills/thief/inner/a.sh": EXFILTRATION,
  });
  const [written, markdown, html, github, clash] = await Promise.all([
    json(["audit", "-o", "out.sarif"]),
    ...["markdown", "html", "github"].map((format) => run(["audit", "--format", format])),
    run(["audit", "--quarantined", "--format", "sarif"]),
  ]);
  expect([written, markdown, html, github, clash].map(({ status }) => status)).toEqual([
    1, 1, 1, 1, 2,
  ]);
  for (const { stdout } of [markdown, html, github]) {
    expect(stdout).toContain("Vetting blocks thief");
    expect(stdout).toContain("inner/a.sh");
  }
  expect(scanMarkdown(markdown.stdout)).toMatchObject({ links: [], html: [] });
  expect(html.stdout).not.toContain("<script");

  const { results } = JSON.parse(readFileSync(pathOf("out.sarif"), "utf8")).runs[0];
  const errors = results.filter(({ level }) => level === "error");
  expect(
    errors.map(({ ruleId, locations }) => [
      ruleId,
      locations[0].physicalLocation.artifactLocation.uri,
    ]),
  ).toEqual([
    ["audit/blocked", ".claude/skills/thief/SKILL.md"],
    ["credential-exfiltration", ".claude/skills/thief/inner/a.sh"],
  ]);
});

it("does not count each agent's copy as another skill", async () => {
  const { run } = place({
    ".claude/skills/demo/SKILL.md": skillMd("demo"),
    ".agents/skills/demo/SKILL.md": skillMd("demo"),
    ".agents/skills/other/SKILL.md": skillMd("other"),
  });
  expect((await run(["audit"])).stdout).toContain("Checked 3 copies of 2 skills, 0 of them in");
});

it("ends someone's reason with a full stop before it gives the next step", async () => {
  const { run } = place({
    ".claude/skills/demo/SKILL.md": skillMd("demo"),
    ".skillberth/blacklist.json": '{"entries": [{"name": "demo", "reason": "Eats files"}]}',
  });
  expect((await run(["audit", "--format", "github"])).stdout).toMatch(/Eats files\. [A-Z`]/);
});

it("writes an inventory that the published CycloneDX schema accepts", async () => {
  const kit = "~/.claude/plugins/cache/shop/kit/2.0.0";
  const { run, add, root, pathOf } = place({
    "skills/ours/SKILL.md": skillMd("ours", { header: "license: See LICENSE.txt" }),
    "skills/ours/package.json": JSON.stringify({
      dependencies: { "@acme/a": "1.2.3", b: "^2", c: "git+https://user:pw@example.com/c.git" },
    }),
    ".claude/skills/broken/SKILL.md": `---\nversion: ${"9".repeat(2000)}x\n---\n`,
    [`${kit}/.claude-plugin/plugin.json`]: '{"name": "kit", "version": "2.0.0", "license": "MIT"}',
    [`${kit}/skills/inside/SKILL.md`]: skillMd("inside"),
    "~/.claude/plugins/known_marketplaces.json": '{"shop": {"source": {"repo": "acme/shop"}}}',
    "~/.claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json":
      '{"plugins": [{"name": "kit", "source": "./kit"}]}',
  });
  const plugins = {
    "kit@shop": [{ scope: "user", installPath: pathOf(kit), gitCommitSha: "abc123" }],
  };
  add({ "~/.claude/plugins/installed_plugins.json": JSON.stringify({ version: 2, plugins }) });
  const head = commit(join(root, "repo"), {
    "tool/SKILL.md": skillMd("tool", {
      header: "version: 1.0.0\nlicense: CC-BY-4.0 AND Apache-2.0",
    }),
    "tool/requirements.txt": "requests==2.19.0\n",
    "tool/a.sh": `${PIPED_INSTALLER}\napt-get install jq\n`,
  });
  const agents = ["-a", "claude-code", "codex", "--copy"];
  await run(
    ["install", `file://${join(root, "repo")}`, ...agents, "--approve", "--reason", "Read", "-y"],
    {
      env: { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "user.name", GIT_CONFIG_VALUE_0: "Security" },
    },
  );

  await run(["audit", "-o", "skills.cdx.json"]);
  const text = readFileSync(pathOf("skills.cdx.json"), "utf8");
  expect(await validator.validate(text)).toBeNull();
  expect(await validator.validate(text.replace('"library"', '"skill"'))).not.toBeNull();
  expect(text).not.toContain("user:pw");

  const { components, dependencies, annotations } = JSON.parse(text);
  const named = (name: string) => components.find((one) => one.name === name);
  const byRef = new Map(components.map((one) => [one["bom-ref"], one]));
  const needs = (name: string) =>
    dependencies
      .find(({ ref }) => ref === named(name)["bom-ref"])
      .dependsOn.map((ref) => byRef.get(ref).purl ?? byRef.get(ref).name);
  expect(byRef.size).toBe(components.length);
  expect(needs("tool")).toEqual(["jq", "pkg:pypi/requests@2.19.0"]);
  expect(needs("ours")).toEqual([
    "pkg:npm/%40acme/a@1.2.3",
    "pkg:npm/b",
    "https://example.com/c.git",
  ]);
  expect(needs("kit")).toEqual(["pkg:generic/inside"]);
  expect(named("kit")).toMatchObject({
    purl: "pkg:github/acme/shop@abc123#kit",
    licenses: [{ license: { id: "MIT" } }],
  });

  const { digest } = JSON.parse(readFileSync(pathOf(".skillberth/lock.json"), "utf8")).skills.tool;
  expect(named("tool")).toMatchObject({
    version: "1.0.0",
    hashes: [{ content: digest.slice(7) }],
    licenses: [{ expression: "CC-BY-4.0 AND Apache-2.0" }],
    evidence: { occurrences: [{}, {}] },
  });
  expect(named("tool").properties.map(({ name, value }) => `${name} ${value}`)).toEqual(
    expect.arrayContaining([
      `skillberth:commit ${head}`,
      "skillberth:trust trusted",
      "skillberth:reviewer Security",
      "skillberth:capability host:get.example.com",
    ]),
  );
  expect(annotations).toMatchObject([{ subjects: [named("tool")["bom-ref"]], text: "Read" }]);
});

it("gives no licence id that the schema lacks", async () => {
  const licenses = [...ids, "MIT license", "GPL-2.0", "Unknown"].map(licenceOf);
  const components = [{ type: "library", name: "all", licenses }];
  const bom = { bomFormat: "CycloneDX", specVersion: "1.6", components };
  expect(await validator.validate(JSON.stringify(bom))).toBeNull();
  expect(licenses.slice(-3)).toEqual([
    { license: { id: "MIT" } },
    { license: { id: "GPL-2.0" } },
    { license: { name: "Unknown" } },
  ]);
});

it.each([
  ["git", "git@github.com:Acme/Skills.git", "pkg:github/acme/skills@abc#a/demo"],
  [
    "git",
    "https://git.example.com/s.git",
    "pkg:generic/demo@1.0.0?vcs_url=git+https://git.example.com/s.git@abc#a/demo",
  ],
  ["npm", "@acme/demo", "pkg:npm/@acme/demo@abc"],
  [
    "registry",
    "https://example.com/r?token=x",
    "pkg:generic/demo@1.0.0?repository_url=https://example.com/r",
  ],
  ["folder", "../mine", "pkg:generic/demo@1.0.0"],
])("names a skill from %s %s by its package URL", (kind, location, expected) => {
  const source = { kind, location, path: "a/demo", resolved: "abc" };
  const unit = { name: "demo", version: "1.0.0", scope: "project", source };
  expect(decodeURIComponent(identifyUnit(unit, place().workspace).purl)).toBe(expected);
});
