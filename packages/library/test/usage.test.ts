import fs from "node:fs";
import { openLibrary } from "@skillberth/library";
import { openWorkspace } from "@skillberth/workspace";
import { expect, test } from "vitest";
import { shelve, skillsAt } from "../../../test/support/place.js";
import { write } from "../../../test/support/sandbox.js";

const timestamp = "2026-02-03T04:05:06.000Z";
const jsonl = (...lines: object[]) =>
  lines.map((line) => `${JSON.stringify({ timestamp, ...line })}\n`).join("");
const says = (type: string, content: unknown, more = {}) => ({
  type,
  message: { content },
  ...more,
});
const call = (id: string, skill: string, more = {}) =>
  says(
    "assistant",
    [{ type: "tool_use", id, name: "Skill", input: { skill, args: "PRIVATE" } }],
    more,
  );
const loadsOf = async (library) =>
  Object.fromEntries((await library.read()).list().map(({ name, loads }) => [name, loads]));

test("counts Claude Code's loads once, and keeps nothing else", async () => {
  const { library, add, root, pathOf } = shelve(skillsAt(".claude/skills/a", "~/.claude/skills/b"));
  const first = [
    call("t1", "a"),
    says("user", "<command-message>b</command-message>\n<command-name>/b</command-name>", {
      uuid: "u1",
    }),
    says("user", "<command-name>/clear</command-name>", { uuid: "u2" }),
    says("user", "PRIVATE: what is <command-name>/a</command-name>?", { uuid: "u3" }),
    call("t2", "a"),
    says("user", [{ type: "tool_result", tool_use_id: "t2", is_error: true }]),
    call("t3", "a", { cwd: root }),
    call("t4", "b", { cwd: root }),
  ];
  add({
    "~/.claude/projects/p/one.jsonl": `${jsonl(...first)}{"name":"Skill","inp`,
    "~/.claude/projects/p/resumed.jsonl": jsonl(...first, call("t5", "a")),
  });
  expect(await library.importUsage()).toMatchObject({
    transcripts: 2,
    alreadyCounted: 3,
    skipped: [{ reason: expect.stringMatching(/not JSON/) }],
  });
  expect(await library.importUsage()).toMatchObject({ imported: [] });
  expect(await loadsOf(library)).toEqual({ a: 2, b: 2 });
  expect(library.usage()).toEqual([{ day: "2026-02-03", loads: 4 }]);
  expect((await library.read()).stats().since).toBe(timestamp);
  expect(fs.readFileSync(pathOf("~/.skillberth/library.db"), "latin1")).not.toMatch(
    /PRIVATE|\/clear|resumed/,
  );
});

test("counts one load a turn from Codex, and neither a listing nor an edit", async () => {
  const { library, add, project } = shelve(skillsAt(".agents/skills/a", ".agents/skills/b"));
  const turn = (id: string) => ({ type: "turn_context", payload: { turn_id: id, cwd: project } });
  const item = (payload: object) => ({ type: "response_item", payload });
  const user = (text: string) =>
    item({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  const run = (input: object) => item({ type: "function_call", arguments: JSON.stringify(input) });
  const custom = (name: string, input: string) => item({ type: "custom_tool_call", name, input });
  const rollout = jsonl(
    turn("1"),
    user("Skills: a (file: .agents/skills/a/SKILL.md), b (file: .agents/skills/b/SKILL.md)"),
    user("<skill>\n<name>a</name>\n<path>.agents/skills/a/SKILL.md</path>\nText\n</skill>"),
    run({ cmd: "cat .agents/skills/a/SKILL.md" }),
    turn("2"),
    run({ command: ["bash", "-lc", "pwd && sed -n '1,99p' .agents/skills/b/SKILL.md"] }),
    run({ cmd: "sed -n '100,200p' .agents/skills/b/SKILL.md" }),
    run({ cmd: "cat new.md > .agents/skills/a/SKILL.md; ls .agents/skills/a/SKILL.md" }),
    turn("3"),
    run({ cmd: 'cat ".agents/skills/b/SKILL.md"' }),
    turn("4"),
    custom("exec", 'await tools.exec_command({cmd:"pwd\\ncat \\".agents/skills/b/SKILL.md\\""})'),
    custom("apply_patch", "+ cmd: 'cat .agents/skills/a/SKILL.md'"),
    turn("5"),
    custom("exec", "tools.exec_command({ 'cmd': `head -99 .agents/skills/b/SKILL.md` })"),
  );
  add({
    "~/.codex/sessions/2026/02/03/rollout-1.jsonl": rollout,
    "~/.codex/archived_sessions/rollout-1.jsonl": rollout,
  });
  await library.importUsage(["codex"]);
  expect(await loadsOf(library)).toEqual({ a: 1, b: 4 });
  await expect(library.importUsage(["cursor"])).rejects.toMatchObject({ code: "history-unknown" });
});

test("gives a load to the namesake that the agent itself would take", async () => {
  const { library } = shelve({
    ...skillsAt(".claude/skills/a", "~/.agents/skills/a", "~/.claude/skills/a"),
    "~/.claude/projects/p/one.jsonl": jsonl(call("t1", "a")),
  });
  await library.importUsage(["claude-code,codex"]);
  expect((await library.read()).stats().mostUsed).toMatchObject([{ scope: "user", loads: 1 }]);
});

test("counts a project's skills for that project, and the user's everywhere", async () => {
  const { library, root, home } = shelve(skillsAt("skills/a", "~/.agents/skills/b"));
  await library.load("a");
  await library.load("b");
  const other = openLibrary(
    openWorkspace({ cwd: write(`${root}/other`, skillsAt("skills/a")), home, env: {} }),
  );
  expect(await loadsOf(other)).toEqual({ a: 0, b: 1 });
  other.close();
});
