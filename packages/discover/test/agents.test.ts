// What the real agents were seen to do. `npm run test:agents` checks the same against them.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import {
  discoverSkills,
  disputedKeys,
  findHarness,
  missedBy,
  skillsCalled,
  surprisesOf,
  viewOf,
} from "@skillberth/discover";
import { validateSkill } from "@skillberth/schema";
import { openWorkspace } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import { ODD_HEADERS, oddHeader } from "../../../test/agents/odd-skills.js";
import { DRIVERS } from "../../../test/agents/rig/drivers.js";
import { rootFor, SCENES } from "../../../test/agents/scenes.js";
import { place, skillsAt } from "../../../test/support/place.js";
import { REPOSITORY, skillMd } from "../../../test/support/sandbox.js";
import { CHECKED_AGENTS } from "../src/agents/index.js";
import { fileAmong } from "../src/view/files.js";

const IDS = ["claude-code", "codex", "gemini-cli", "github-copilot", "opencode"];

const view = (id: string, workspace) =>
  viewOf(findHarness(id), workspace, discoverSkills(workspace, { everywhere: true }));

async function viewOfScene(title: string, id: string) {
  const scene = SCENES.find((one) => one.title === title);
  const box = place({ ".git/HEAD": "" });
  box.add(scene.files(id, box.home));
  const cwd = box.pathOf(scene.cwd ?? "");
  return view(id, openWorkspace({ ...box.surroundings, cwd, env: {} }));
}

const listedIn = ({ sightings }) =>
  sightings.filter(({ listed }) => listed !== "nothing").map(({ name }) => name);

function readingsOf(folder: string) {
  const bytes = Buffer.from(oddHeader(folder));
  const file = fileAmong([{ path: "SKILL.md", bytes }], "SKILL.md", folder);
  return { bytes, readings: CHECKED_AGENTS.map((agent) => agent.read(file)) };
}

test("the rules name the releases that the conformance suite installs", () => {
  const pins = JSON.parse(readFileSync(`${REPOSITORY}/test/agents/versions.json`, "utf8"));
  for (const driver of DRIVERS) {
    expect(findHarness(driver.id).checkedAgainst).toBe(pins[driver.package]);
  }
  expect(CHECKED_AGENTS.map(({ harness }) => harness.id)).toEqual(IDS);
});

describe("headers", () => {
  // In the order of IDS: Seen, Limited, Degraded or Broken.
  test.each([
    ["plain crlf spaced-open anchor json", "SSSSS"],
    ["bom latin-1-body latin-1-late metadata-text", "SBSSS"],
    ["utf-16", "DBSBB"],
    ["no-header blank-first cr-only dotted-close", "DBBBB"],
    ["dashes-in-value dashes-in-quotes", "DSSSS"],
    ["dashes-hide-switch", "DSSLS"],
    ["no-name", "SSBSB"],
    ["number-name twice-other at-first two-brackets", "SSSBB"],
    ["twice-name twice-description", "SBSBB"],
    ["list-description open-quote unindented-line", "DBSBB"],
    ["colon cjk-name description-of-1025 emoji-description tools-null", "SSSBS"],
    ["name-of-65 tab-indent", "SBSBS"],
    ["no-description", "DBBDD"],
    ["manual", "LSSLS"],
    ["manual-quoted manual-yes", "LSSBS"],
    ["paths merged-switch", "LSSSS"],
  ])("%s", (folders, expected) => {
    for (const folder of folders.split(" ")) {
      const statuses = readingsOf(folder).readings.map(
        ({ obstacle }) => obstacle?.status ?? "seen",
      );
      expect(statuses.map((status) => status[0].toUpperCase()).join(""), folder).toBe(expected);
    }
  });

  test("on which agents differ all get a diagnostic", () => {
    const unreported = Object.keys(ODD_HEADERS).filter((folderName) => {
      const { bytes, readings } = readingsOf(folderName);
      const isFaulty = readings.some(({ obstacle }) => obstacle && obstacle.status !== "limited");
      const differs = isFaulty || new Set(readings.map(({ name }) => name)).size > 1;
      const { diagnostics } = validateSkill({ folderName, entry: { path: "SKILL.md", bytes } });
      return differs && diagnostics.every(({ severity }) => severity === "info");
    });
    expect(unreported).toEqual([]);
  });

  test("are disputed only where tools, hooks or invocation are at stake", () => {
    const disputed = Object.keys(ODD_HEADERS).filter(
      (folder) => disputedKeys(readingsOf(folder).bytes).length > 0,
    );
    expect(disputed).toEqual([
      "dashes-hide-switch",
      "dots-hide-tools",
      "bad-yaml-and-switch",
      "merged-switch",
    ]);
  });
});

describe("places", () => {
  const asked = ["second-level", "seventh-level", "archived", "dependency", "example"];
  asked.push("in-environment", "in-version-control", "dot-folder", "linked-file", "explicit");
  test.each([
    ["claude-code", "linked-file explicit"],
    ["codex", "second-level archived dependency example"],
    ["gemini-cli", "linked-file explicit"],
    ["github-copilot", "second-level seventh-level archived dependency linked-file explicit"],
    ["opencode", asked.join(" ")],
  ])("that %s reaches", async (id, expected) => {
    const listed = listedIn(await viewOfScene("odd skills", id));
    expect(asked.filter((name) => listed.includes(name)).join(" ")).toBe(expected);
  });

  test("that an agent leaves out of its view are explained on request", () => {
    const { workspace, project, pathOf } = place(
      skillsAt(".agents/skills/top", "app/.agents/skills/_archive/old", "~/.claude/skills/far"),
    );
    const inApp = { ...workspace, cwd: pathOf("app") };
    const { skills } = discoverSkills(inApp, { everywhere: true });
    const missed = skills.map((skill) => missedBy(findHarness("gemini-cli"), inApp, skill));
    expect(missed).toMatchObject([
      { name: "top", remedy: `Start it in ${project}.` },
      { name: "old", reason: expect.stringMatching(/looks only 1 deep/) },
      null,
    ]);
  });

  test("run up to the repository's top, but for Gemini CLI", async () => {
    const codex = listedIn(await viewOfScene("folders", "codex"));
    expect(codex.filter((name) => name.endsWith("agents-skills"))).toEqual([
      "app-src-agents-skills",
      "app-agents-skills",
      "agents-skills",
      "home-agents-skills",
      "home-agents-skills",
    ]);
    const gemini = listedIn(await viewOfScene("folders", "gemini-cli"));
    expect(gemini.filter((name) => !name.startsWith("home-"))).toEqual([
      "app-src-agents-skills",
      "app-src-gemini-skills",
    ]);
  });
});

test.each([
  ["claude-code", "by-folder by-user off"],
  ["codex", "by-header local off"],
  ["gemini-cli", "by-header by-user off upper"],
  ["github-copilot", "by-header off"],
  ["opencode", "by-header by-user off wild-a"],
])("the off switch of %s", async (id, expected) => {
  const { sightings, skipped } = await viewOfScene("off switches", id);
  const off = sightings.filter(({ status }) => status === "disabled").map(({ name }) => name);
  expect(off.sort().join(" ")).toBe(expected);
  expect(skipped).toEqual([]);
});

test("two folders with one name in their headers", async () => {
  const statuses = {};
  for (const id of IDS) {
    const { workspace } = place({
      [`${rootFor(id)}/demo/SKILL.md`]: skillMd("demo"),
      [`${rootFor(id)}/other/SKILL.md`]: skillMd("demo", { body: "Another." }),
    });
    statuses[id] = (await view(id, workspace)).sightings.map(({ status }) => status).join(" ");
  }
  expect(statuses).toEqual({
    "claude-code": "seen seen",
    codex: "seen seen",
    "gemini-cli": "seen shadowed",
    "github-copilot": "seen shadowed",
    opencode: "degraded degraded",
  });
});

test.each([
  ["claude-code", { undescribed: 1, unlisted: 0 }],
  ["codex", { undescribed: 0, unlisted: 1 }],
  ["github-copilot", { undescribed: 1, unlisted: 1 }],
])("the listing of %s overflows, and fits once the advice is taken", async (id, expected) => {
  const names = Array.from({ length: 150 }, (_, index) => `${"n".repeat(60)}-${index}`);
  const text = (name: string) => skillMd(name).replace("job", "job".repeat(40));
  const { workspace } = place(
    Object.fromEntries(names.map((name) => [`${rootFor(id)}/${name}/SKILL.md`, text(name)])),
  );
  const { skills, roots } = discoverSkills(workspace, { everywhere: true });
  const without = (off: string[]) =>
    viewOf(findHarness(id), workspace, {
      roots,
      skills: skills
        .filter(({ name }) => !off.includes(name))
        .map((skill) => ({ ...skill, loads: skill.name === names[149] ? 3 : 0 })),
    });

  const { overflow } = await without([]);
  const [undescribed, unlisted] = [overflow.undescribed, overflow.unlisted].map((it) =>
    Math.sign(it.length),
  );
  expect({ undescribed, unlisted }).toEqual(expected);
  expect(overflow.disable).not.toContain(names[149]);
  expect((await without(overflow.disable)).overflow).toBeNull();
  expect((await without(overflow.disable.slice(0, -1))).overflow).not.toBeNull();
});

describe("a name that is called", () => {
  const called = (id: string, { workspace, project }, name: string) =>
    skillsCalled(findHarness(id), workspace, name).skills.map(({ dir }) =>
      relative(project, dir).replaceAll("\\", "/"),
    );

  test("means the folder in Claude Code, and failing that a header or a plugin's skill", () => {
    const box = place({
      ...skillsAt(".claude/skills/demo", "~/.claude/skills/demo", "~/kit/skills/tool", "outside"),
      ".claude/skills/folder/SKILL.md": skillMd("header"),
      ".claude/skills/pretender/SKILL.md": skillMd("demo"),
    });
    const plugins = { "kit@shop": [{ installPath: box.pathOf("~/kit") }] };
    box.add({ "~/.claude/plugins/installed_plugins.json": JSON.stringify({ plugins }) });
    const ask = (name: string) => called("claude-code", box, name);
    expect(ask("/demo")).toEqual(["../home/.claude/skills/demo", ".claude/skills/demo"]);
    expect(ask("header")).toEqual([".claude/skills/folder"]);
    expect(ask("kit:tool")).toEqual(["../home/kit/skills/tool"]);
    expect(ask("tool")).toEqual(["../home/kit/skills/tool"]);
    expect([...ask("simplify"), ...ask("../../outside"), ...ask("")]).toEqual([]);
  });

  test("means every header that spells it elsewhere, however deep and however written", () => {
    const box = place({
      ...skillsAt(".agents/skills/demo", ".agents/skills/demo-two"),
      ".agents/skills/escaped/SKILL.md": skillMd('"\\x64emo"').replace(/Does.*/, "x"),
      ".agents/skills/host/node_modules/deep/SKILL.md": skillMd("Demo"),
    });
    const [demo, escaped] = [".agents/skills/demo", ".agents/skills/escaped"];
    expect(called("gemini-cli", box, "demo")).toEqual([demo, escaped]);
    expect(called("opencode", box, "demo")).toEqual([
      demo,
      escaped,
      ".agents/skills/host/node_modules/deep",
    ]);
  });

  test.each(IDS)("leads to every odd skill that %s lists", async (id) => {
    const box = place();
    box.add(SCENES[0].files(id, box.home));
    const { sightings } = await view(id, box.workspace);
    const unusual = sightings.filter(
      ({ name, listed, skill }) => listed !== "nothing" && name && !skill.dir.endsWith(name),
    );
    const missed = unusual.filter(({ name, path }) =>
      skillsCalled(findHarness(id), box.workspace, name).skills.every(
        ({ entry }) => entry !== path,
      ),
    );
    expect(missed).toEqual([]);
  });
});

test("an install's surprises: further skills, a rejection and a name that is taken", () => {
  const tree = (files: Record<string, string>) => ({
    files: Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) })),
  });
  const harnesses = IDS.map(findHarness);
  expect(surprisesOf(tree({ "SKILL.md": skillMd("demo") }), "demo", harnesses)).toEqual([]);
  const nested = tree({ "SKILL.md": skillMd("demo"), "examples/x/SKILL.md": skillMd("x") });
  expect(surprisesOf(nested, "demo", harnesses)).toEqual([
    "codex will also load what lies inside it: x (examples/x/SKILL.md).",
    "opencode will also load what lies inside it: x (examples/x/SKILL.md).",
  ]);
  expect(surprisesOf(tree({ "SKILL.md": `\uFEFF${skillMd("demo")}` }), "demo", harnesses)).toEqual([
    expect.stringMatching(/^codex will not load it\. Line 1: .*byte.order mark/i),
  ]);
  expect(surprisesOf(tree({ "SKILL.md": skillMd("x") }), "workflow-authoring", harnesses)).toEqual([
    "claude-code will not load it. Claude Code's own workflow-authoring takes its place.",
  ]);
  const neighbours = new Map([["demo", {}]]);
  expect(
    surprisesOf(tree({ "SKILL.md": skillMd("demo") }), "other", harnesses, neighbours),
  ).toEqual([
    'codex calls both it and demo "demo", and will list both.',
    'gemini-cli calls both it and demo "demo", and will load only one.',
    'github-copilot calls both it and demo "demo", and will load only one.',
    'opencode calls both it and demo "demo", and will keep either, from run to run.',
  ]);
});
