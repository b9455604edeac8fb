import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readHeader } from "@skillberth/schema";
import { expect, test } from "vitest";
import { place } from "../../../test/support/place.js";
import { skillMd, snapshot } from "../../../test/support/sandbox.js";
import { type ExportRequest, type ExportResult, exportSkills } from "../src/index.js";

async function exportAll(files: Record<string, string>, target: ExportRequest["target"]) {
  const { workspace, pathOf, root } = place(files);
  const paths = Object.keys(files).flatMap((path) =>
    path.endsWith("/SKILL.md") ? pathOf(path.slice(0, -9)) : [],
  );
  const output = join(root, "out");
  const results: ExportResult[] = [];
  for await (const result of exportSkills(workspace, {
    paths,
    target,
    output,
    plugin: { name: "kit" },
  })) {
    results.push(result);
  }
  const codes = results.flatMap(({ name, diagnostics }) =>
    diagnostics.map(({ code }) => `${name} ${code}`),
  );
  const read = (path: string) => readFileSync(join(output, path), "utf8");
  return { results, codes, read, output };
}

test("an Agent Plugins package holds skills that its clients will not skip", async () => {
  const plain = skillMd("plain");
  const { codes, read } = await exportAll(
    {
      "skills/plain/SKILL.md": plain,
      "skills/rich/SKILL.md": skillMd("rich", {
        header: "version: 1.0.0\ndependencies:\n  skills:\n    gone: ^1",
      }),
      "skills/manual/SKILL.md": skillMd("manual", { header: "disable-model-invocation: true" }),
    },
    "agent-plugin",
  );
  expect(JSON.parse(read("plugin.json"))).toMatchObject({
    $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json",
    name: "kit",
  });
  const header = (name: string) => readHeader(read(`skills/${name}/SKILL.md`)).header;
  expect(read("skills/plain/SKILL.md")).toBe(plain);
  expect(Object.keys(header("rich").raw)).toEqual(["name", "description", "metadata"]);
  expect(header("manual").raw["disable-model-invocation"]).toBe(true);
  expect(codes).toEqual(["rich skill-not-in-set", "manual key-beyond-spec"]);
});

test("one skill that they would skip stops the whole package", async () => {
  const { results, output } = await exportAll(
    {
      "skills/plain/SKILL.md": skillMd("plain"),
      "skills/long/SKILL.md": `---\nname: long\ndescription: ${"x".repeat(1100)}\n---\n`,
    },
    "agent-plugin",
  );
  expect(results.map(({ error }) => error?.code)).toEqual([undefined, "description-too-long"]);
  expect(existsSync(output)).toBe(false);
});

test("a marketplace keeps plugins together, and gives each what its skills need", async () => {
  const { codes, read, output } = await exportAll(
    {
      "sales/.claude-plugin/plugin.json": '{"name": "sales"}',
      "sales/.mcp.json": '{ "crm": { "command": "crm" } }',
      "sales/skills/brief/SKILL.md": skillMd("brief"),
      "sales/skills/call/SKILL.md": skillMd("call"),
      "skills/brief/SKILL.md": skillMd("brief", {
        header: "dependencies:\n  skills:\n    claude-api: '*'",
      }),
      "skills/claude-api/SKILL.md": skillMd("claude-api"),
    },
    "marketplace",
  );
  const { plugins } = JSON.parse(read(".claude-plugin/marketplace.json"));
  for (const { name, source } of plugins) {
    expect(JSON.parse(read(`${source}/.claude-plugin/plugin.json`)).name).toBe(name);
  }
  expect(
    Object.keys(snapshot(join(output, "plugins")))
      .filter((path) => path.endsWith("SKILL.md"))
      .sort(),
  ).toEqual([
    "api/skills/claude-api/SKILL.md",
    "brief/skills/brief/SKILL.md",
    "brief/skills/claude-api/SKILL.md",
    "sales/skills/brief/SKILL.md",
    "sales/skills/call/SKILL.md",
  ]);
  expect(codes).toEqual(["brief plugin-parts-left-out", "claude-api plugin-renamed"]);
});

test.each([
  [".claude-plugin/plugin.json", '{ "mcpServers": { "crm": { "command": "crm" } } }', "crm"],
  ["gemini-extension.json", '{ "mcpServers": { "crm": { "command": "crm" } } }', "crm"],
  [".cursor-plugin/plugin.json", '{ "rules": "./house" }', "tone"],
])("what %s brings is reported as left out of a set", async (manifest, content, part) => {
  const files = {
    [`sales/${manifest}`]: content,
    "sales/house/tone.md": "Be brief.\n",
    "sales/skills/call/SKILL.md": skillMd("call"),
  };
  const { results } = await exportAll(files, "claude-plugin");
  expect(results[0]?.diagnostics).toMatchObject([
    { code: "plugin-parts-left-out", message: expect.stringContaining(part) },
  ]);
});

test.each([
  ["bundle", ["a.zip", "b.zip"]],
  ["dir", ["a/SKILL.md", "b/SKILL.md"]],
] as const)(
  "several skills exported as %s to one output lie side by side in it",
  async (target, files) => {
    const skills = { "skills/a/SKILL.md": skillMd("a"), "skills/b/SKILL.md": skillMd("b") };
    const { output } = await exportAll(skills, target);
    expect(Object.keys(snapshot(output))).toEqual(files);
  },
);
