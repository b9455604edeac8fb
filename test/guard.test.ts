// Replays what the real agents sent (see test/agents/guard.agents.ts) through the command lines
// that stand in their settings.
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { type Guarded, guardedProject, lineOf, runHook } from "./support/guarded.js";
import { REPOSITORY, write } from "./support/sandbox.js";

const AGENTS = ["claude-code", "codex", "gemini-cli", "opencode", "github-copilot"];
const RECORDINGS = join(REPOSITORY, "test/samples/hooks");

function recorded({ agent, project, home }: Guarded, part: string) {
  const file = join(RECORDINGS, `${agent}-${part}.jsonl`);
  if (!fs.existsSync(file)) return [];
  return fs
    .readFileSync(file, "utf8")
    .replace(/(?<=["' ])\/(project|home)\b/g, (_, top) => (top === "home" ? home : project))
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The recorded shell call, with another command. */
function shellCall(box: Guarded, command: string) {
  const text = JSON.stringify(recorded(box, "tools").find((it) => /"cd /.test(JSON.stringify(it))));
  return JSON.parse(text.replace(/"cd [^"]*"/, () => JSON.stringify(command))).input;
}

const program = (script: string) => ({ skillberth: { executable: `#!/bin/sh\n${script}\n` } });

describe.runIf(process.platform !== "win32")("the line in the settings", () => {
  test.each(AGENTS)("of %s lets only reviewed bytes through, and fails closed", async (agent) => {
    const box = await guardedProject(agent);
    const calls = recorded(box, "tools");
    const replay = ({ gate, input }, run = {}) => runHook(box, gate, input, run).refusal;
    const refusedSkill = (call) => /refused the skill (\w+)/.exec(replay(call) ?? "")?.[1] ?? null;

    const expected = [null, "edited", "copied", "banned", "copied", "copied", null];
    expect(calls.slice(0, 7).map(refusedSkill)).toEqual(expected);
    const typed = recorded(box, "typed").map(refusedSkill);
    expect(typed).toEqual(["gemini-cli", "github-copilot"].includes(agent) ? [] : [null, "copied"]);
    await box.approve("edited");
    expect(replay(calls.at(-1))).toBeNull();

    const crashing = write(join(box.root, "crashing"), program("exit 1"));
    const ordinary = ["npm test", "cat skills/mine/SKILL.md"].map((it) => shellCall(box, it));
    for (const path of [[], [crashing]]) {
      for (const call of [calls[0], calls[5], ...recorded(box, "typed")]) {
        expect(replay(call, { path })).toContain("install the skillberth package");
      }
      for (const input of ordinary) expect(replay({ gate: "files", input }, { path })).toBeNull();
    }
  });

  test("survives junk and a hang, and starts nothing for an ordinary command", async () => {
    const box = await guardedProject("claude-code");
    for (const junk of ["", "null", '{"tool_input": {"skill": 1}}']) {
      expect(runHook(box, "skill", junk).status).toBe(2);
    }
    expect(runHook(box, "files", "skills, but not JSON").status).toBe(0);

    const hanging = write(join(box.root, "hanging"), program("exec sleep 600"));
    const line = lineOf(box, "skill").replace("sleep 20", "sleep 1");
    expect(runHook(box, "skill", "{}", { path: [hanging], line }).refusal).toMatch(
      /did not answer/,
    );

    box.add({ short: { link: box.dirOf("copied") }, "one.md": { link: "short/notes.md" } });
    const path = [write(join(box.root, "telling"), program(`echo '{"reason": "asked"}'`))];
    const isAsked = (command: string) =>
      runHook(box, "files", shellCall(box, command), { path }).refusal === "asked";
    expect(["git status", "ls src/*.ts | wc -l"].filter(isAsked)).toEqual([]);
    const roundabout = ["sh short/scripts/run.sh", "cat one.md", "cat .claude/*/cop*/notes.md"];
    expect(roundabout.filter(isAsked)).toEqual(roundabout);
  });

  test("finds the project's own Skillberth from a subfolder, and the user's prefers PATH", async () => {
    const box = await guardedProject("codex");
    await box.run(["guard", "install", "-a", "codex", "-g"]);
    write(join(box.project, "node_modules/.bin"), program(`echo '{"reason": "local"}'`));
    const cwd = write(join(box.project, "apps/a b"), {});
    const ask = (run) => runHook(box, "prompt", { prompt: "$copied" }, { cwd, ...run }).refusal;
    const line = lineOf(box, "prompt", box.workspace.user);
    expect([ask({}), ask({ line, path: [] })]).toEqual(["local", "local"]);
    expect(ask({ line })).toContain("refused the skill copied");
  });

  test("is what OpenCode's plugin runs", async () => {
    const box = await guardedProject("opencode");
    vi.stubEnv("PATH", box.bin + delimiter + box.env.PATH).stubEnv("HOME", box.home);
    try {
      const source = fs.readFileSync(box.pathOf(".opencode/plugins/skillberth-guard.js"), "utf8");
      const file = join(write(box.root, { "plugin.mjs": source }), "plugin.mjs");
      const { SkillberthGuard } = await import(pathToFileURL(file).href);
      const { "tool.execute.before": before } = await SkillberthGuard({ directory: box.project });
      const use = (name: string) =>
        before({ tool: "skill", sessionID: "s", callID: name }, { args: { name } });
      await use("reviewed");
      await expect(use("copied")).rejects.toThrow(/^Skillberth refused the skill copied/);
    } finally {
      vi.unstubAllEnvs();
    }
  });

  test("the commands install it, prove it, settle a refusal and remove it", async () => {
    const box = await guardedProject("claude-code", null);
    const { run, json, bin, env, pathOf } = box;
    const onPath = { env: { PATH: bin + delimiter + env.PATH } };
    const install = ["guard", "install", "-a", "claude-code"];

    const preview = await run([...install, "--dry-run"]);
    expect(preview.stdout).toMatch(/settings\.json \(added\).*3 skills would be refused today/s);
    expect((await run(["guard", "status"])).status).toBe(1);

    const shown = (await run([...install, "--warn"])).stdout;
    expect(shown).toContain("sh -c '… skillberth guard hook claude-code skill --warn …'");
    expect([shown, preview.stdout].map((text) => text.includes("ask=$(cat)"))).toEqual([
      false,
      true,
    ]);
    const [, { gate, input }] = recorded(box, "tools");
    expect(runHook(box, gate, input)).toMatchObject({ status: 0, refusal: null });
    expect((await json(["guard", "status"], onPath)).data).toMatchObject({
      passed: true,
      hooks: [{ agent: "claude-code", mode: "warn", wouldRun: true }],
      recorded: [{ outcome: "warned", name: "edited", times: 1 }],
    });

    await run([...install, "--switch-off"]);
    const lacking = await run(["guard", "status"], { env: { PATH: "/usr/bin:/bin" } });
    expect([lacking.status, lacking.stdout]).toEqual([1, expect.stringMatching(/gets no answer/)]);

    expect((await json(["guard", "check", "edited"])).status).toBe(3);
    const [, step] = /`skillberth (approve .*)`/.exec(runHook(box, gate, input).refusal);
    expect((await run(step.split(" "))).stderr).toContain("edited is no longer switched off");
    expect((await run(["guard", "check", "edited"])).status).toBe(0);

    await run(["guard", "remove"]);
    expect(fs.readdirSync(pathOf(".claude"))).toEqual(["skills"]);
  });
});
