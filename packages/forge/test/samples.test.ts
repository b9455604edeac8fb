import { readFileSync } from "node:fs";
import { join } from "node:path";
import { planSkill } from "@skillberth/scaffold";
import { checkAgainstSchema, readHeader } from "@skillberth/schema";
import { loadConfig } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import { REPOSITORY, snapshot, write } from "../../../test/support/sandbox.js";
import { consentFolder } from "../src/extend/consent.js";
import { listDrafts, openHandler, planReload, readHistory } from "../src/index.js";
import { project, refusal } from "./support.js";

const SAMPLES = join(REPOSITORY, "test/samples/authoring");
const sample = (name: string) => readFileSync(join(SAMPLES, name), "utf8");
const HANDLER = { "handlers/ship.mjs": 'export const operations = { go: () => "went" };\n' };

function withConsent(content: string) {
  const { workspace } = project();
  write(workspace.project.stateDir, HANDLER);
  const copy = JSON.parse(sample("consent.json")).digest.slice(-16);
  const folder = write(consentFolder(workspace, workspace.project), { "consent.json": content });
  write(join(folder, copy), HANDLER);
  return workspace;
}

function withTemplate(content: string) {
  const { workspace, at } = project();
  const files = { ...snapshot(join(SAMPLES, "template")), "template.json": content };
  write(at("skills/_templates/runbook"), files);
  return planSkill(workspace, { name: "outage", template: "runbook", inputs: { team: "Ops" } });
}

const withConfig = (text: string) =>
  loadConfig(project({ ".skillberth/config.json": text }).workspace);
const withLedger = (text: string) =>
  readHistory(project({ ".skillberth/ledger.jsonl": text }).workspace);
const withDraft = (text: string) =>
  listDrafts(
    project({ ".skillberth/drafts/a.json": text, ".skillberth/drafts/a/SKILL.md": "" }).workspace,
  );

describe("what an earlier release stored still opens", () => {
  test("headers", () => {
    const [v1, v2, portable] = ["header-v1", "header-v2", "header-v2-portable"].map((format) => {
      const { header, diagnostics } = readHeader(sample(`${format}.md`));
      expect([...diagnostics, ...checkAgainstSchema(format, header.raw)]).toEqual([]);
      return header;
    });
    expect(v1).toMatchObject({ version: "1.2.0", allowedTools: ["Read", "Bash(git log:*)"] });
    expect(v2).toMatchObject({
      type: "expert",
      tags: ["git", "a, b"],
      dependencies: { tools: ["git-log"], skills: { "style-guide": "^2" } },
    });
    expect(portable).toEqual({ ...v2, spelling: "portable", raw: portable?.raw });
  });

  test("a configuration", () => {
    const config = withConfig(sample("config.json"));
    expect(config).toMatchObject({ agents: ["claude-code"], limits: { skillFiles: 20_000 } });
    expect(config.registries.get("team")?.location).toBe("../registry");
  });

  test("a template", () => {
    const files = withTemplate(sample("template/template.json")).files.map(
      ({ bytes }) => `${bytes}`,
    );
    expect(files).toEqual([expect.stringContaining("category: Ops"), "Page Ops at north.\n"]);
  });

  test("a ledger", () => {
    const lines = sample("ledger.jsonl").trim().split("\n");
    const entries = lines.map((line) => JSON.parse(line));
    expect(withLedger(sample("ledger.jsonl"))).toEqual({ entries, warnings: [] });
  });

  test.each(["draft-new.json", "draft-revision.json"])("%s", (name) => {
    expect(withDraft(sample(name))).toMatchObject([{ grounds: JSON.parse(sample(name)) }]);
  });

  test("consent", () => {
    const workspace = withConsent(sample("consent.json"));
    expect(planReload(workspace, workspace.project).needsConsent).toBe(false);
    expect(openHandler(workspace, "ship")?.extension.operations).toMatchObject([{ name: "go" }]);
  });
});

test.each([
  ["config", withConfig],
  ["template", withTemplate],
  ["draft", withDraft],
  ["consent", (text: string) => openHandler(withConsent(text), "ship")],
])("a damaged %s and a newer one are told apart", (format, open) => {
  expect(() => open('{"formatVersion": 1,')).toThrow(refusal(`${format}-corrupt`));
  expect(() => open('{"formatVersion": 2}')).toThrow(refusal(`${format}-too-new`));
});
