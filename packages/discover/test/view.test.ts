import { relative } from "node:path";
import { discoverSkills, findHarness, viewOf } from "@skillberth/discover";
import { expect, test } from "vitest";
import { place } from "../../../test/support/place.js";
import { skillMd } from "../../../test/support/sandbox.js";

/** Each thing in an agent's folders, by its path below the sandbox, with its status. */
async function statuses(id: string, { workspace, root }) {
  const view = await viewOf(
    findHarness(id),
    workspace,
    discoverSkills(workspace, { everywhere: true }),
  );
  const short = (path: string) =>
    relative(root, path).replaceAll("\\", "/").replace("/SKILL.md", "");
  return Object.fromEntries(view.sightings.map(({ path, status }) => [short(path), status]));
}

test("each harness settles a clash by its own rule", async () => {
  const folders = [".claude", "~/.claude", ".agents", "~/.agents"];
  const box = place(
    Object.fromEntries(folders.map((folder) => [`${folder}/skills/x/SKILL.md`, skillMd("x")])),
  );
  expect(await statuses("claude-code", box)).toEqual({
    "home/.claude/skills/x": "seen",
    "project/.claude/skills/x": "shadowed",
  });
  expect(await statuses("gemini-cli", box)).toEqual({
    "project/.agents/skills/x": "seen",
    "home/.agents/skills/x": "shadowed",
  });
  expect(await statuses("codex", box)).toEqual({
    "project/.agents/skills/x": "seen",
    "home/.agents/skills/x": "seen",
  });
});

test("Claude Code: file names, depth, headers and its switches", async () => {
  const box = place({
    ".claude/skills/lower/skill.md": skillMd("lower"),
    ".claude/skills/typo/SKILLS.md": skillMd("typo"),
    ".claude/skills/loose.md": skillMd("loose"),
    ".claude/skills/packed.zip": "",
    ".claude/skills/README.md": "# Ours",
    ".claude/skills/group/deep/SKILL.md": skillMd("deep"),
    ".claude/skills/synced/SKILL.md": skillMd("synced"),
    ".claude/skills/bare/SKILL.md": "# No header",
    ".claude/skills/nameless/SKILL.md": "---\ndescription: Has none.\n---\n",
    ".claude/skills/manual/SKILL.md": skillMd("manual", {
      header: "disable-model-invocation: yes",
    }),
    ".claude/skills/off/SKILL.md": skillMd("other-name"),
    ".claude/settings.local.json": '{"skillOverrides": {"off": "off"}}',
  });
  const found = Object.entries(await statuses("claude-code", box)).map(([path, status]) => [
    path.replace("project/.claude/skills/", ""),
    status,
  ]);
  expect(Object.fromEntries(found)).toEqual({
    "lower/skill.md": "misplaced",
    typo: "misplaced",
    "loose.md": "misplaced",
    "packed.zip": "misplaced",
    "group/deep": "misplaced",
    synced: "misplaced",
    bare: "degraded",
    nameless: "seen",
    manual: "limited",
    off: "disabled",
  });
});

test("Claude Code: a plugin's skill never collides, and a disabled plugin is named", async () => {
  const box = place({
    ".claude/skills/x/SKILL.md": skillMd("x"),
    "~/on/skills/x/SKILL.md": skillMd("x"),
    "~/off/skills/x/SKILL.md": skillMd("x"),
    "~/.claude/settings.json": '{"enabledPlugins": {"off@shop": false}}',
  });
  const plugins = Object.fromEntries(
    ["on", "off"].map((name) => [`${name}@shop`, [{ installPath: box.pathOf(`~/${name}`) }]]),
  );
  box.add({ "~/.claude/plugins/installed_plugins.json": JSON.stringify({ plugins }) });
  const discovery = discoverSkills(box.workspace, { everywhere: true });
  expect(
    (await viewOf(findHarness("claude-code"), box.workspace, discovery)).sightings,
  ).toMatchObject([
    { name: "x", status: "seen", tokens: 5 },
    {
      name: "off:x",
      status: "disabled",
      tokens: 0,
      reason: expect.stringMatching(/off@shop.*settings\.json/),
    },
    { name: "on:x", status: "seen" },
  ]);
});

test("Codex: config.toml, linked files, depth and folders down to the working one", async () => {
  const names = ["by-name", "by-path", "again", "group/deep"];
  const box = place({
    ...Object.fromEntries(
      names.map((name) => [`.agents/skills/${name}/SKILL.md`, skillMd(name.split("/").at(-1))]),
    ),
    ".agents/skills/linked/SKILL.md": { link: "../again/SKILL.md" },
    ".agents/skills/bare/SKILL.md": "# No header",
    "app/.agents/skills/near/SKILL.md": skillMd("near"),
    "~/.codex/skills/.system/bundled/SKILL.md": skillMd("bundled"),
  });
  const rule = (selector: string, enabled: boolean) =>
    `[[skills.config]]\n${selector}\nenabled = ${enabled}\n`;
  box.add({
    "~/.codex/config.toml": [
      "[skills.bundled]\nenabled = false\n",
      rule('name = "by-name"', false),
      rule(`path = '${box.pathOf(".agents/skills/by-path/SKILL.md")}'`, false),
      rule('name = "again"', false),
      rule('name = "again"', true),
    ].join("\n"),
  });
  expect(
    await statuses("codex", { ...box, workspace: { ...box.workspace, cwd: box.pathOf("app") } }),
  ).toEqual({
    "project/app/.agents/skills/near": "seen",
    "project/.agents/skills/by-name": "disabled",
    "project/.agents/skills/by-path": "disabled",
    "project/.agents/skills/again": "seen",
    "project/.agents/skills/group/deep": "seen",
    "project/.agents/skills/linked": "misplaced",
    "project/.agents/skills/bare": "broken",
    "home/.codex/skills/.system/bundled": "disabled",
  });
});

test("Hermes: external folders, and only trusted projects", async () => {
  const box = place({
    ".hermes/skills/x/SKILL.md": skillMd("x"),
    "~/team/y/SKILL.md": skillMd("y"),
    "~/.hermes/config.yaml": "skills:\n  external_dirs: [~/team]\n",
  });
  expect(await statuses("hermes-agent", box)).toEqual({
    "project/.hermes/skills/x": "disabled",
    "home/team/y": "seen",
  });
  box.add({ "~/.hermes/config.yaml": `skills:\n  trusted_project_dirs: ['${box.project}']\n` });
  expect(await statuses("hermes-agent", box)).toEqual({ "project/.hermes/skills/x": "seen" });
});
