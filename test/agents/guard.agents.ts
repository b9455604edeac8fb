// The guard, in the real agents. With UPDATE_RECORDINGS=1 it also writes down what each sent the hook.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { guardStatus } from "@skillberth/guard";
import { describe, expect, test } from "vitest";
import { approvalsNeededBy } from "../../packages/guard/src/adapters/codex.js";
import { bodyOf, EDIT, type Guarded, guardedProject, skillFiles } from "../support/guarded.js";
import { CLI, REPOSITORY, write } from "../support/sandbox.js";
import { DRIVERS, type Driver } from "./rig/drivers.js";
import { type Conversation, converse } from "./rig/run.js";

const READ_TOOLS = {
  "claude-code": (file_path: string) => ({ tool: "Read", input: { file_path } }),
  "gemini-cli": (file_path: string) => ({ tool: "read_file", input: { file_path } }),
  opencode: (filePath: string) => ({ tool: "read", input: { filePath } }),
  "github-copilot": (path: string) => ({ tool: "view", input: { path } }),
};

/** The other two pass a typed name to the model, which then calls the skill tool. */
const TYPED: Record<string, (name: string) => Partial<Conversation>> = {
  "claude-code": (name) => ({ prompt: `/${name}` }),
  codex: (name) => ({ prompt: `Use $${name} now` }),
  opencode: (name) => ({ args: ["--command", name] }),
};

/** Does what the user does in Codex's /hooks, in the scratch home. */
function approveCodexHooks({ add, pathOf, project }: Guarded, file = ".codex/hooks.json") {
  const approvals = approvalsNeededBy(pathOf(file)).map(
    ([key, hash]) => `[hooks.state."${key}"]\ntrusted_hash = "${hash}"\n`,
  );
  const trust = `[projects."${project}"]\ntrust_level = "trusted"\n`;
  add({ "~/.codex/config.toml": trust + approvals.join("") });
}

async function scene(driver: Driver, options = {}) {
  const box = await guardedProject(driver.id, options);
  if (driver.id === "codex") {
    approveCodexHooks(box, "global" in options ? "~/.codex/hooks.json" : undefined);
  }
  const use = (name: string) => driver.useSkill({ name, entry: join(box.dirOf(name), "SKILL.md") });
  const talk = (more: Partial<Conversation>) =>
    converse(driver, { home: box.home, cwd: box.project, path: [box.bin], ...more });
  return { ...box, use, talk };
}

/** Puts a program before the real one that notes each input. Returns what saves them. */
function recorder({ root, bin, home, project, agent }: Guarded, part: string) {
  const log = join(root, "inputs");
  const script = `#!/bin/sh\nask=$(cat); printf '{"gate":"%s","input":%s}\\n' "$4" "$ask" >> "${log}"
printf %s "$ask" | exec "${process.execPath}" "${CLI}" "$@"\n`;
  write(bin, { skillberth: { executable: script } });
  return () => {
    if (!process.env.UPDATE_RECORDINGS) return;
    const text = readFileSync(log, "utf8")
      .replaceAll(project, "/project")
      .replaceAll(home, "/home")
      .replaceAll(project.replace(/\W/g, "-"), "-project");
    writeFileSync(join(REPOSITORY, "test/samples/hooks", `${agent}-${part}.jsonl`), text);
  };
}

describe.each(DRIVERS)("$id", (driver) => {
  const { id, shell } = driver;
  const read = READ_TOOLS[id] ?? ((path: string) => shell(`cat '${path}'`));

  test("only reviewed bytes reach the model, and an approval needs no restart", async () => {
    const box = await scene(driver);
    const { use, talk, approve, dirOf, folder } = box;
    const save = recorder(box, "tools");
    const run = await talk({
      script: [
        ...["reviewed", "edited", "copied", "banned"].map(use),
        read(join(dirOf("copied"), "notes.md")),
        shell(`cd ${folder}/copied/scripts && sh run.sh`),
        shell(`sh ${folder}/reviewed/scripts/run.sh`),
        shell("printf 'shell-%s' works"),
        () => approve("edited").then(() => use("edited")),
      ],
    });
    save();
    const [beforeApproval, afterApproval] = run.turns.slice(8);
    expect(run.status, run.stderr).toBe(0);
    expect(run.turns[1]).toContain(bodyOf("reviewed"));
    expect(beforeApproval).toMatch(/refused the skill edited because it was edited.*approve/);
    expect(beforeApproval).toContain("refused the skill copied because nobody has reviewed");
    expect(beforeApproval).toContain("refused the skill banned because it is banned");
    expect(beforeApproval).toContain("Script of the reviewed skill");
    expect(beforeApproval).toContain("shell-works");
    expect(beforeApproval).not.toContain(bodyOf("edited"));
    expect(afterApproval).toContain(EDIT);
    const withheld = [bodyOf("copied"), bodyOf("banned"), "Notes of the", "Script of the copied"];
    expect(withheld.filter(run.reached)).toEqual([]);

    // The transcripts tell of the same two uses.
    if (["claude-code", "codex"].includes(id)) await box.run(["usage", "import", "-a", id]);
    const { byAgent, mostUsed } = (await box.json(["stats"])).data;
    expect(mostUsed.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["edited", "reviewed"]),
    );
    expect(byAgent).toEqual({ [id]: 2 });
  });

  test.runIf(id in TYPED)("a typed name is held to the same", async () => {
    const box = await scene(driver);
    const save = recorder(box, "typed");
    expect((await box.talk(TYPED[id]("reviewed"))).reached(bodyOf("reviewed"))).toBe(true);
    expect((await box.talk(TYPED[id]("copied"))).reached(bodyOf("copied"))).toBe(false);
    save();
    const lacking = await box.talk({ ...TYPED[id]("copied"), path: [] });
    expect(lacking.reached(bodyOf("copied"))).toBe(false);
  });

  test("without Skillberth there is a message, no skill and a working shell", async () => {
    const { use, talk } = await scene(driver);
    const run = await talk({ path: [], script: [use("copied"), shell("printf 'shell-%s' works")] });
    expect(run.turns[1]).toContain("install the skillberth package");
    expect(run.turns[2]).toContain("shell-works");
    expect(run.reached(bodyOf("copied"))).toBe(false);
  });

  test("the user's hook works, and serves no refused text after a restore or a removal", async () => {
    const { use, talk, run: cli } = await scene(driver, { global: true });
    const restore = () => cli(["install", "--overwrite", "-y"]).then(() => use("edited"));
    const remove = () => cli(["audit", "--quarantine"]).then(() => use("banned"));
    const script = [use("reviewed"), use("edited"), restore, use("banned"), remove];
    const run = await talk({ script });
    expect(run.turns[1]).toContain(bodyOf("reviewed"));
    const holdsText = ["claude-code", "gemini-cli", "opencode"].includes(id);
    expect(run.turns[3]).toContain(holdsText ? "restart the agent" : bodyOf("edited"));
    expect([EDIT, bodyOf("banned")].filter(run.reached)).toEqual([]);
  });

  test.runIf(id === "claude-code")("nor does a session that keeps no transcript", async () => {
    const { use, talk, run: cli } = await scene(driver);
    const restore = () => cli(["install", "--overwrite", "-y"]).then(() => use("edited"));
    const run = await talk({
      args: ["--no-session-persistence"],
      script: [use("edited"), restore],
    });
    expect(run.turns[2]).toContain("restart the agent");
    expect(run.reached(EDIT)).toBe(false);
  });

  test("a hook that only warns lets a skill through, and records it", async () => {
    const { use, talk, workspace } = await scene(driver, { mode: "warn" });
    expect((await talk({ script: [use("copied")] })).reached(bodyOf("copied"))).toBe(true);
    const { recorded } = await guardStatus(workspace);
    expect(recorded).toMatchObject([{ outcome: "warned", agent: id, name: "copied", times: 1 }]);
  });

  test("started in a subfolder, it is guarded too", async () => {
    // Claude Code reads the project's settings only at its top, as `guard status` says.
    const { use, talk, project } = await scene(
      driver,
      id === "claude-code" ? { global: true } : {},
    );
    const run = await talk({ cwd: write(join(project, "below"), {}), script: [use("copied")] });
    expect(run.reached(bodyOf("copied"))).toBe(false);
  });

  test("a refused skill that is switched off is not listed", async () => {
    const box = await scene(driver);
    box.add(skillFiles(`~/${box.folder}/stray`, "stray"));
    await box.run(["guard", "install", "-a", id, "--switch-off"]);
    const names = driver.listing((await box.talk({})).turns[0]).map(({ name }) => name);
    expect(names).toContain("reviewed");
    expect(names).not.toContain("stray");
    expect(names.includes("copied")).toBe(id === "github-copilot");
  });

  test.runIf(["codex", "github-copilot"].includes(id))(
    "status is right about a hook that awaits approval",
    async () => {
      const box = await guardedProject(id);
      const env = { ...box.env, PATH: `${box.bin}:${box.env.PATH}` };
      const observe = async () => {
        const script = [
          driver.useSkill({ name: "copied", entry: `${box.dirOf("copied")}/SKILL.md` }),
        ];
        const setting = { home: box.home, cwd: box.project, path: [box.bin], script };
        const { passed } = await guardStatus({ ...box.workspace, env }, { agents: [id] });
        const run = await converse(driver, { ...setting, env: { COPILOT_ALLOW_ALL: undefined } });
        return { passed, refused: !run.reached(bodyOf("copied")) };
      };
      expect(await observe()).toEqual({ passed: false, refused: false });
      if (id === "codex") approveCodexHooks(box);
      else box.add({ "~/.copilot/config.json": JSON.stringify({ trustedFolders: [box.project] }) });
      expect(await observe()).toEqual({ passed: true, refused: true });
    },
  );

  test.runIf(id === "claude-code")("a plugin's skill, a header's name and a built-in", async () => {
    const { add, pathOf, use, talk } = await scene(driver);
    const [shop, installPath] = ["~/shop", "~/shop/kit"].map(pathOf);
    const source = { source: "directory", path: shop };
    const documents = {
      "~/shop/kit/.claude-plugin/plugin.json": { name: "kit" },
      "~/shop/.claude-plugin/marketplace.json": {
        name: "shop",
        owner: { name: "Shop" },
        plugins: [{ name: "kit", source: "./kit" }],
      },
      "~/.claude/plugins/known_marketplaces.json": {
        shop: { source, installLocation: shop, lastUpdated: "2026-01-01T00:00:00Z" },
      },
      "~/.claude/plugins/installed_plugins.json": {
        version: 2,
        plugins: { "kit@shop": [{ scope: "user", installPath }] },
      },
      "~/.claude/settings.json": { enabledPlugins: { "kit@shop": true } },
    };
    for (const [path, value] of Object.entries(documents)) add({ [path]: JSON.stringify(value) });
    add(skillFiles("~/shop/kit/skills/tool", "tool"));
    add(skillFiles(".claude/skills/folder", "headed"));
    const script = ["kit:tool", "headed", "simplify"].map(use);
    const run = await talk({ script });
    expect(run.turns[2]).toContain("refused the skill tool");
    expect(run.turns[2]).toContain("refused the skill folder");
    expect(run.turns[3]).toContain("Launching skill: simplify");
    expect([bodyOf("tool"), bodyOf("headed")].filter(run.reached)).toEqual([]);
  });
});
