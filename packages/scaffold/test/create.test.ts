import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createTree, readFolder, validateTree } from "@skillberth/bundle";
import { readHeader, SKILL_TYPES, scanMarkdown, validateSkill } from "@skillberth/schema";
import { openWorkspace } from "@skillberth/workspace";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { needed } from "../../../test/support/programs.js";
import { type FileSpec, REPOSITORY, sandbox, snapshot } from "../../../test/support/sandbox.js";
import {
  type CreateRequest,
  createSkill,
  markdownText,
  planRepository,
  planSkill,
} from "../src/index.js";

const HOSTILE = `"""'; throw 1; \`\${x}\` */ \\ [a](b.md) <img src="c.png"> {{name}}: #no\n---\nname: other`;

function project(files: Record<string, FileSpec> = {}) {
  const box = sandbox(files);
  const workspace = openWorkspace(box.surroundings);
  const request = (given: Partial<CreateRequest>) => ({ name: "demo", author: "Team", ...given });
  return {
    ...box,
    plan: (given: Partial<CreateRequest> = {}) => planSkill(workspace, request(given)),
    create: (given: Partial<CreateRequest> = {}) => createSkill(workspace, request(given)),
  };
}

const refusal = (code: string, text = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

test.each([
  ["skill", "skills/demo"],
  ["agent", "skills/_agents/demo"],
  ["expert", "skills/_experts/demo"],
  ["service", "skills/_services/demo"],
  ["connector", "skills/_connectors/demo"],
  ["partners", "skills/partners/demo"],
  ["os", "skills/_os/demo"],
  ["workflow", "skills/_workflows/demo.md"],
  ["tool", "tools/demo.mjs"],
  ["handler", ".skillberth/handlers/demo.mjs"],
  ["hook", ".skillberth/hooks/demo.mjs"],
])("a %s is made in %s, and never over itself", (type, place) => {
  const { create, project: root } = project();
  expect(create({ type }).path).toBe(join(root, place));
  const before = snapshot(root);
  expect(existsSync(join(root, place))).toBe(true);
  expect(() => create({ type, description: "Other." })).toThrow(refusal("already-exists"));
  expect(snapshot(root)).toEqual(before);
});

test("whatever is typed, the skill passes the standard profile and reads back as typed", () => {
  const { plan } = project();
  const pieces = fc.constantFrom(
    ..."[]()<>`#:-*\"'\\{}&!|%@\n\r\t \0\u2028\u0085é😀",
    "---",
    "[a](b.md)",
    "null",
    "1.10",
    HOSTILE,
  );
  const text = fc
    .string({ unit: pieces, maxLength: 8 })
    .map((typed) => typed.trim())
    .filter((typed) => typed !== "");
  const property = fc.property(
    fc.constantFrom(...SKILL_TYPES),
    fc.boolean(),
    text,
    text,
    (type, portable, description, license) => {
      const { files } = plan({
        type,
        portable,
        description,
        author: description,
        inputs: { license },
      });
      const bytes = files.find(({ path }) => /^(SKILL|demo)\.md$/.test(path)).bytes;
      const listed = files.map((file) => ({ ...file, size: file.bytes.length }));
      const { header, diagnostics } = validateSkill(
        { folderName: "demo", entry: { path: "SKILL.md", bytes }, files: listed },
        "standard",
      );
      expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
      expect(header).toMatchObject({
        name: "demo",
        type,
        description,
        license,
        spelling: portable ? "portable" : "standard",
      });
    },
  );
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test("text in a body is never markup", () => {
  const { codeSpans, codeBlocks, html, links } = scanMarkdown(
    markdownText(`    \`\`\` ${HOSTILE} !\`rm x\``),
  );
  expect([...codeSpans, ...codeBlocks, ...html, ...links]).toEqual([]);
});

test("the portable spelling passes the rules for uploads", () => {
  const { files } = project().plan({
    type: "agent",
    portable: true,
    inputs: { experts: "tax,law" },
  });
  expect(validateTree(createTree(files), "demo", "claude-ai").diagnostics).toEqual([]);
});

describe.each([
  ["javascript", process.execPath],
  ["python", "python3"],
])("in %s", (language, interpreter) => {
  const run = (...args: string[]) => execFileSync(needed(interpreter), args, { encoding: "utf8" });

  test("a tool runs at once, and its description stays text", () => {
    const { path } = project().create({
      name: "word_count",
      type: "tool",
      description: HOSTILE,
      inputs: { language },
    });
    expect(JSON.parse(run(path, "a"))).toEqual({ tool: "word_count", arguments: ["a"] });
    expect(run(path, "--help").replaceAll("\r", "")).toContain(HOSTILE);
    expect(readFileSync(path, "utf8")).toContain("@version 0.1.0");
  });

  test("a service's module runs by the command in its SKILL.md", () => {
    const { path } = project().create({
      type: "service",
      description: HOSTILE,
      inputs: { language, scripts: "a,b,c" },
    });
    const [, module, operation] = scanMarkdown(
      readFileSync(join(path, "SKILL.md"), "utf8"),
    ).codeBlocks[0].text.split(" ");
    expect(JSON.parse(run(join(path, module), operation))).toEqual({
      service: "demo",
      ready: true,
    });
  });
});

test("under five files a skill is flat; from five on it has folders", () => {
  const paths = (scripts: string) =>
    project()
      .plan({ inputs: { scripts, guides: "how", data: "rates" } })
      .files.map(({ path }) => path);
  expect(paths("a")).toEqual(["SKILL.md", "a.mjs", "how.md", "rates.json"]);
  expect(paths("a,b")).toEqual([
    "SKILL.md",
    "data/rates.json",
    "tools/a.mjs",
    "tools/b.mjs",
    "workflows/how.md",
  ]);
});

test.each([
  ["My Skill", "Try my-skill."],
  ["../up", "Try up."],
  ["snake_case", "Try snake-case."],
  ["ｗｉｄｅ", "Try wide."],
  ["partners", "Try partners-skill."],
  ["con", "Try con-skill."],
  ["!!", "Use lower-case letters, digits and single hyphens."],
])("the name %s is refused with a suggestion", (name, hint) => {
  expect(() => project().plan({ name })).toThrow(expect.objectContaining({ kind: "usage", hint }));
});

test("a name is taken across types, and a description has a limit", () => {
  const { create, plan } = project();
  create({ type: "expert" });
  expect(() => plan()).toThrow(refusal("already-exists", "_experts"));
  expect(() => plan({ name: "long", description: "x".repeat(1025) })).toThrow(
    refusal("description-too-long"),
  );
});

describe("a project's template", () => {
  const inputs = {
    team: { type: "text" },
    level: { type: "integer", default: 2 },
    on: { type: "boolean", default: false },
  };
  const entry =
    "---\nname: {{name}}\ncategory: {{team}}\npriority: {{level}}\n---\n# By {{team}}{{#on}}!{{/on}}\n";
  const templated = (skill: FileSpec = entry) =>
    project({
      "skills/_templates/skill/template.json": JSON.stringify({ inputs }),
      "skills/_templates/skill/SKILL.md": skill,
      "skills/_templates/skill/logo.bin": Uint8Array.of(0, 255, 123, 123),
    });

  test.each([
    ["LF", entry],
    ["CRLF and a BOM", `\uFEFF${entry.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${entry}`, "utf16le")],
  ])("saved with %s overrides the built-in one, with typed inputs", (_how, skill) => {
    const { path } = templated(skill).create({
      inputs: { team: "a: b", on: "yes", scripts: "run" },
    });
    const { header, body } = readHeader(readFileSync(join(path, "SKILL.md")));
    expect(header.raw).toMatchObject({ name: "demo", category: "a: b", priority: 2 });
    expect(body).toBe("# By a: b!\n");
    expect(readdirSync(path)).toEqual(["SKILL.md", "logo.bin", "run.mjs"]);
    expect([...readFileSync(join(path, "logo.bin"))]).toEqual([0, 255, 123, 123]);
  });

  test.each([
    [{}, "input-missing"],
    [{ team: "a", level: "high" }, "input-invalid"],
    [{ team: "a", scripts: "../x" }, "input-invalid"],
    [{ taem: "a" }, "input-unknown"],
  ])("refuses the inputs %j", (given, code) => {
    expect(() => templated().plan({ inputs: given })).toThrow(refusal(code));
  });

  test.each([
    [{ "SKILL.md": "# {{nmae}}" }, "nmae"],
    [{ "SKILL.md": "{{#name}}" }, "Unclosed section"],
    [{ "template.json": '{"input": {}}' }, "inputs"],
    [{ "template.json": '{"extends": "skill"}' }, "extends itself"],
    [{ "template.json": '{"files": {"x": {}}}' }, "no such file"],
  ])("is named as the fault when it holds %j", (files, cause) => {
    const placed = Object.entries(files).map(([name, text]) => [
      `skills/_templates/skill/${name}`,
      text,
    ]);
    expect(() => project(Object.fromEntries(placed)).plan()).toThrow(
      refusal("template-corrupt", cause),
    );
  });

  test("cannot write outside the new skill", () => {
    const rules = JSON.stringify({ files: { x: { path: "../../x" } } });
    const { create } = project({
      "skills/_templates/skill/template.json": rules,
      "skills/_templates/skill/x": "",
    });
    expect(() => create()).toThrow(refusal("path-unsafe"));
  });
});

test("no template file has a name that npm would drop or rename when packing", () => {
  const names = readFolder(join(REPOSITORY, "templates")).files.map(({ path }) => path);
  expect(names.filter((name) => /(^|\/)(\.|package(-lock)?\.json$)/.test(name))).toEqual([]);
});

test("a new repository's registry may name a user, but no password or token", () => {
  const { project, home } = sandbox();
  const workspace = openWorkspace({ cwd: project, home, env: {} });
  const planWith = (user: string) => () =>
    planRepository(workspace, {
      folder: "new",
      range: "^1",
      registry: `git+https://${user}@example.com/r.git`,
    });
  expect(planWith("acme")).not.toThrow();
  for (const user of ["me:dummy", ":dummy", `ghp_${"0".repeat(36)}`]) {
    expect(planWith(user), user).toThrow("holds a credential");
  }
});
