import fs from "node:fs";
import {
  applyGuardPlan,
  GUARDED_AGENTS,
  type InstallOptions,
  managedSettings,
  planInstall,
  planRemoval,
  releaseSwitches,
} from "@skillberth/guard";
import { approveSource, audit } from "@skillberth/review";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { place, skillsAt } from "../../../test/support/place.js";
import { REPOSITORY, snapshot } from "../../../test/support/sandbox.js";
import { addItem, removeAt } from "../src/settings/jsonc.js";

const SETTINGS = ".claude/settings.json";
const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "./lint" }] };

function project(files = {}) {
  const box = place(files);
  const install = async (options: InstallOptions = {}) => {
    const plan = await planInstall(box.workspace, { agents: ["claude-code"], ...options });
    await applyGuardPlan(box.workspace, plan);
    return plan;
  };
  const remove = (options = {}) =>
    applyGuardPlan(box.workspace, planRemoval(box.workspace, options));
  const read = (path: string) => fs.readFileSync(box.pathOf(path), "utf8");
  /** Folders count too. */
  const state = () =>
    [box.project, box.home].map((top) => {
      const isTheirs = (path: string) => !path.startsWith(".skillberth");
      const files = Object.entries(snapshot(top)).filter(([path]) => isTheirs(path));
      return [files, fs.readdirSync(top, { recursive: true }).filter(isTheirs).sort()];
    });
  return { ...box, install, remove, read, state };
}

const SAVED = {
  "plain, with a hook of the user's": JSON.stringify({ hooks: { PreToolUse: [THEIRS] } }, null, 2),
  "on one line": JSON.stringify({ env: { A: "1" }, hooks: { Stop: [THEIRS] } }),
  "with comments": '// Ours\n{\n  /* a */ "model": "x" // why\n  // last\n}\n',
  "with a comment alone": "{\n  // nothing yet\n}\n",
  "with trailing commas": '{\n    "hooks": {\n        "Stop": [1,],\n    },\n}',
  "with CRLF, tabs and a mark": '\uFEFF{\r\n\t"model": "é"\r\n}\r\n',
  "as UTF-16": Buffer.from('\uFEFF{"model": "x"}', "utf16le"),
  "with empty lists": '{"hooks": {"PreToolUse": [ ], "UserPromptExpansion": []}}',
  "as an empty object": "{}",
  empty: "",
};

test.each(Object.entries(SAVED))(
  "settings saved %s come back byte for byte",
  async (how, saved) => {
    const { install, remove, state, pathOf } = project({ [SETTINGS]: saved });
    const before = state();
    await install({ mode: "warn" });
    await install();
    expect((await install()).changes).toEqual([]);

    const encoding = how === "as UTF-16" ? "utf16le" : "utf8";
    const errors = [];
    const text = fs.readFileSync(pathOf(SETTINGS), encoding).replace(/^\uFEFF/, "");
    const settings = parse(text, errors, { allowTrailingComma: true });
    expect([errors, text.match(/guard hook/g).length]).toEqual([[], 3]);
    expect(settings.hooks.PreToolUse.at(-2).matcher).toBe("Skill");
    for (const comment of String(saved).match(/\/\/.*|\/\*.*\*\//g) ?? [])
      expect(text).toContain(comment);

    await remove();
    expect(state()).toEqual(before);
  },
);

test("adding to any list and taking out again gives the same text", () => {
  const gap = fc.constantFrom("", " ", "\n", "\n  ", " /* , */ ", " // ]\n", "\r\n\t");
  const list = fc.tuple(
    fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 3 }),
    fc.boolean(),
    gap,
  );
  const check = fc.property(list, ([items, trailing, last]) => {
    const inner = items.map(([before, after]) => `${before}1${after}`).join(",");
    const text = `{"a": [${inner}${trailing ? "," : ""}${last}]}`;
    const longer = addItem(text, ["a"], { b: 2 });
    expect(parse(longer).a).toEqual([...items.map(() => 1), { b: 2 }]);
    expect(removeAt(longer, ["a", items.length])).toBe(text);
  });
  fc.assert(check, { seed: 13, numRuns: 500 });
});

test.each([false, true])(
  "all agents' files name no path, and go again (global: %s)",
  async (global) => {
    const { install, remove, state, root, pathOf } = project({ ".github/CODEOWNERS": "" });
    fs.mkdirSync(pathOf(global ? "~/.codex" : ".codex"));
    const before = state();
    const { changes } = await install({ agents: ["*"], global });
    expect(changes.length).toBe(GUARDED_AGENTS.length);
    for (const { after, path } of changes) {
      expect(path.startsWith(pathOf("~/"))).toBe(global);
      for (const local of [root, REPOSITORY, process.execPath]) expect(after).not.toContain(local);
    }
    await remove({ global });
    expect(state()).toEqual(before);
  },
);

test("a clone removes it too, keeping what was added since, even within our group", async () => {
  const first = project({ [SETTINGS]: '{\n  "model": "x"\n}\n' });
  await first.install();
  const untouched = project({ [SETTINGS]: first.read(SETTINGS) });
  await untouched.remove();
  expect(untouched.read(SETTINGS)).toBe('{\n  "model": "x"\n}\n');

  const settings = JSON.parse(first.read(SETTINGS));
  settings.hooks.PreToolUse[0].hooks.push(THEIRS.hooks[0]);
  settings.hooks.PreToolUse.push(THEIRS);
  const clone = project({ [SETTINGS]: JSON.stringify(settings, null, 2) });
  await clone.remove();
  const hooks = { PreToolUse: [{ ...THEIRS, matcher: "Skill" }, THEIRS] };
  expect(JSON.parse(clone.read(SETTINGS))).toEqual({ model: "x", hooks });
});

test.each([
  [SETTINGS, '{"model": '],
  [SETTINGS, "[]"],
  [SETTINGS, '{"hooks": {"PreToolUse": "lint"}}'],
  [".opencode/plugins/skillberth-guard.js", "export const Mine = 1;"],
])("%s holding %s stops the whole install", async (path, content) => {
  const { install, state } = project({ [path]: content });
  const before = state();
  await expect(install({ agents: ["*"] })).rejects.toMatchObject({ code: "settings-unusable" });
  expect(state()).toEqual(before);
});

test("a file that changes while the plan is on show is not overwritten", async () => {
  const { workspace, add, read } = project();
  const plan = await planInstall(workspace, { agents: ["claude"] });
  add({ [SETTINGS]: "{}" });
  await expect(applyGuardPlan(workspace, plan)).rejects.toMatchObject({ code: "settings-changed" });
  expect(read(SETTINGS)).toBe("{}");
});

test("off switches are set, spare the user's own, and go with the refusal or the guard", async () => {
  const { install, remove, read, state, workspace, pathOf } = project({
    ...skillsAt(".claude/skills/a", ".claude/skills/b", ".agents/skills/c", "~/.agents/skills/d"),
    ".claude/settings.local.json": '{"skillOverrides": {"b": "off"}}',
    "~/.codex/config.toml": '# Mine\nmodel = "x"',
    ".gemini/settings.json": '{"skills": {"disabled": []}}',
  });
  const before = state();
  const { refused } = await install({ agents: ["*"], switchOff: true });
  expect(refused.map(({ name }) => name).sort()).toEqual(["a", "b", "c", "d"]);
  const off = () => ({
    claude: Object.keys(JSON.parse(read(".claude/settings.local.json")).skillOverrides),
    gemini: JSON.parse(read(".gemini/settings.json")).skills.disabled,
    codex: parseToml(read("~/.codex/config.toml")).skills.config.length,
    opencode: Object.keys(JSON.parse(read("opencode.json")).permission.skill).sort(),
    copilot: JSON.parse(read("~/.copilot/settings.json")).disabledSkills,
  });
  const all = { claude: ["b", "a"], gemini: ["c", "d"], codex: 2, copilot: ["d"] };
  expect(off()).toEqual({ ...all, opencode: ["a", "b", "c", "d"] });
  expect((await install({ agents: ["*"] })).changes).toEqual([]);

  for (const path of [".claude/skills/a", ".claude/skills/b", ".agents/skills/c"]) {
    await approveSource(pathOf(path), { reason: "Read" }, { workspace, scope: workspace.project });
  }
  expect((await releaseSwitches(workspace)).sort()).toEqual(["a", "b", "c"]);
  expect(off()).toEqual({ ...all, claude: ["b"], gemini: ["d"], codex: 1, opencode: ["d"] });
  await remove();
  expect(state()).toEqual(before);
});

test("an off switch is taken out of a file that was saved with other line endings since", async () => {
  const config = "~/.codex/config.toml";
  const { install, remove, read, add } = project({
    ...skillsAt(".agents/skills/c"),
    [config]: 'model = "x"\n',
  });
  await install({ agents: ["codex"], switchOff: true });
  add({ [config]: read(config).replaceAll("\n", "\r\n") });
  await remove();
  expect(read(config)).toBe('model = "x"\r\n');
});

test("a policy can require the guard, and a strict audit then checks that it refuses", async () => {
  const { workspace, install, add } = project({
    ".skillberth/sources.json": '{"requireGuard": ["claude-code"]}',
  });
  const verdict = async (strict = true) => {
    const { passed, issues } = await audit(workspace, { strict, offline: true });
    return passed || issues.map(({ message }) => message).join();
  };
  expect([await verdict(false), await verdict()]).toEqual([
    true,
    expect.stringMatching(/not installed/),
  ]);
  await install({ mode: "warn" });
  expect(await verdict()).toMatch(/only warns/);
  const [{ after }] = (await install()).changes;
  expect(await verdict()).toBe(true);
  add({ [SETTINGS]: after.replace('"Skill"', '"Nothing"') });
  expect(await verdict()).toMatch(/edited/);
  add({ [SETTINGS]: after, ".claude/settings.local.json": '{"disableAllHooks": true}' });
  expect(await verdict()).toMatch(/disableAllHooks/);
});

test("the managed snippet is the user's hook", async () => {
  const { install, read } = project();
  await install({ global: true });
  expect(managedSettings(["claude-code"])[0].content).toBe(read(`~/${SETTINGS}`));
  expect(() => managedSettings(["opencode"])).toThrow(/No managed hooks/);
});

test("the record of version 1 is read, and cannot reach other files", async () => {
  const record = fs.readFileSync(`${REPOSITORY}/test/samples/guard.json`, "utf8");
  const off = '{"skillOverrides": {"a": "off"}}';
  const files = { ".skillberth/local/guard.json": record, ".claude/settings.local.json": off };
  const genuine = project(files);
  await genuine.remove();
  expect(fs.existsSync(genuine.pathOf(".claude"))).toBe(false);

  const forged = record.replace(".claude/settings.local.json", "other.json");
  const other = project({ ".skillberth/local/guard.json": forged, "other.json": off });
  await other.remove();
  expect(other.read("other.json")).toBe(off);
});
