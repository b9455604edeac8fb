import { join } from "node:path";
import { readLockFile } from "@skillberth/standing";
import { describe, expect, test } from "vitest";
import { REPOSITORY, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { serve } from "../../../test/support/web.js";
import { mergeLocks } from "../../standing/src/lock/merge.js";
import { readSet } from "../src/follow/set-file.js";
import {
  audit,
  checkSources,
  planPin,
  planRemove,
  planRestore,
  type RestoreOptions,
} from "../src/index.js";
import { codesOf, done, project } from "./support.js";
import { upstream } from "./upstream.js";

function team() {
  const box = project({ "local/SKILL.md": skillMd("local"), "spare/SKILL.md": skillMd("spare") });
  const repo = upstream(box.root);
  box.policy("sources", { sources: [repo.url, box.source] });
  repo.release({ a: "a1", b: "b1" }, ["v1.0.0"]);
  const define = (...sources: object[]) =>
    write(box.root, { "set.json": `\uFEFF${JSON.stringify({ name: "backend", sources })}\r\n` });
  const restore = (more: Partial<RestoreOptions> = {}) =>
    done(planRestore({ ...box.options, ...more }));
  const follow = (set = "../set.json") => restore({ sets: [set], agents: ["claude-code"] });
  const tags = () => Object.entries(box.lock()).map(([name, { source }]) => [name, source.tag]);
  return { ...box, repo, define, restore, follow, tags };
}

describe("a set", () => {
  test("of format version 1 is read", async () => {
    const { parts } = await readSet("test/samples/set.json", REPOSITORY, project().options);
    expect(parts).toMatchObject([
      { source: { id: "github.com/acme/skills", ref: "^1.0" }, skills: null },
      { source: { kind: "registry", ref: "^2" }, skills: ["deploy"] },
    ]);
  });

  test("brings a project to it, and the lock fixes the result", async () => {
    const { repo, define, follow, restore, tags, lock, options, installed } = team();
    const local = { source: "./source", skills: ["local"] };
    define({ source: `${repo.url}#^1`, skills: ["a", "b"] }, local);
    await follow();
    expect(lock().local).toMatchObject({ set: "../set.json", agents: ["claude-code"] });

    repo.release({ a: "a2" }, ["v1.1.0"]);
    repo.release({ a: "a3" }, ["v2.0.0"]);
    expect((await restore()).changes).toEqual([]);

    define({ source: `${repo.url}#^2`, skills: ["a"] }, { ...local, skills: ["local", "spare"] });
    expect((await restore({ frozen: true })).changes).toEqual([]);
    expect((await checkSources(options)).sets).toMatchObject([
      { wanted: ["a", "spare"], dropped: ["b"] },
    ]);
    await restore();
    expect(tags()).toEqual([
      ["a", "v2.0.0"],
      ["local", undefined],
      ["spare", undefined],
    ]);
    expect([installed("b"), Object.keys(installed("spare"))]).toEqual([{}, ["SKILL.md"]]);
    expect((await checkSources(options)).sets).toEqual([]);
  });

  test("takes over what is installed, keeps to its range, and lets a project opt out", async () => {
    const { repo, define, follow, restore, install, update, tags, options, edit } = team();
    await install({ skills: ["a"] }, `${repo.url}#^1`);
    repo.release({ a: "a2", c: "c" }, ["v1.1.0"]);
    repo.release({ a: "a3" }, ["v2.0.0"]);
    define({ source: `${repo.url}#^1` });
    await follow();
    expect(tags()).toEqual([
      ["a", "v1.0.0"],
      ["b", "v1.1.0"],
      ["c", "v1.1.0"],
    ]);

    await done(planRemove(["c"], options));
    await update({ latest: true });
    expect(tags()).toEqual([
      ["a", "v1.1.0"],
      ["b", "v1.1.0"],
    ]);
    edit("b", { "notes.md": "Mine" });
    define({ source: `${repo.url}#^1`, skills: ["a", "c"] });
    expect(codesOf(await restore())).toEqual({ b: "local-edits" });
    expect(tags().map(([name]) => name)).toEqual(["a", "b"]);
  });

  test("gives the agents that are named to the skills that are there already", async () => {
    const { repo, define, follow, restore, install, lock, options, tags } = team();
    const agents = () => Object.entries(lock()).map(([name, it]) => `${name}: ${it.agents}`);
    await install({ skills: ["a"], agents: ["windsurf"] }, `${repo.url}#^1`);
    define({ source: `${repo.url}#^1`, skills: ["a", "b"] }, { source: "./source/local" });
    await follow();
    expect(agents()).toEqual(["a: claude-code,windsurf", "b: claude-code", "local: claude-code"]);

    repo.release({ a: "a2" }, ["v1.1.0"]);
    await done(planPin(["local"], {}, options));
    const { warnings } = await restore({ sets: ["../set.json"], agents: ["codex"] });
    expect(agents()).toEqual([
      "a: claude-code,codex,windsurf",
      "b: claude-code,codex",
      "local: claude-code",
    ]);
    expect(warnings).toEqual(["local was not added for codex. Install it by name."]);
    expect(tags()[0]).toEqual(["a", "v1.0.0"]);
    expect(Object.keys(snapshot(join(options.scope.root, ".agents/skills")))).toEqual([
      "a/SKILL.md",
      "b/SKILL.md",
    ]);
  });

  test.each([
    ["are all refused", ["local"]],
    ["are yet to come", []],
  ])("whose skills %s is followed all the same, until it is removed", async (_, skills) => {
    const { define, restore, update, policy, source, lock, options } = team();
    const part = (name: string) => ({ source: "./source", skills: [name] });
    const followed = () => [...readLockFile(options.scope).sets];
    const remove = (names: string[], set?: string) =>
      done(planRemove(names, { ...options, source: set }));
    policy("sources", {});
    define(...skills.map(part));
    await restore({ sets: ["../set.json"], agents: ["codex"] });
    expect([lock(), followed()]).toEqual([{}, [["../set.json", { agents: ["codex"] }]]]);

    policy("sources", { sources: [source] });
    define(part("local"));
    expect((await checkSources(options)).sets).toMatchObject([{ wanted: ["local"] }]);
    await restore();
    expect(lock()).toMatchObject({ local: { set: "../set.json", agents: ["codex"] } });

    await remove(["local"]);
    define(part("local"), part("spare"));
    await update({ source: "../set.json" });
    expect(Object.keys(lock())).toEqual(["spare"]);

    await remove(["spare"]);
    const { warnings } = await remove(["*"], "../set.json");
    expect(warnings).toEqual([expect.stringContaining("no longer followed")]);
    expect(readLockFile(options.scope)).toMatchObject({ sets: new Map(), declined: [] });
  });

  test("that one branch follows and another gives up, each stays so in a merge", () => {
    const following = (...sets: string[]) => ({
      lock: new Map(),
      sets: new Map(sets.map((set) => [set, { agents: ["codex"] }])),
      declined: [],
    });
    const sides = { base: following("a"), local: following("a", "b"), incoming: following("c") };
    expect(mergeLocks(sides).sets).toEqual(following("b", "c").sets);
  });

  test("gives no trust, and from the web cannot name a path", async () => {
    let source = "";
    const { url, stop } = await serve((request, response) => {
      const set = JSON.stringify({ name: "web", sources: [{ source }] });
      response.end(request.url === "/SKILL.md" ? skillMd("remote") : set);
    });
    const { follow, restore, lock, policy, drop, at, installed } = team();
    source = "./source";
    await expect(follow(`${url}/set.json`)).rejects.toMatchObject({ code: "set-corrupt" });
    source = `${url}/SKILL.md`;
    expect((await follow(`${url}/set.json`)).failures).toMatchObject([
      { error: { kind: "refused" } },
    ]);

    policy("sources", { sources: [source] });
    policy("config", { network: { retries: 0 } });
    await follow(`${url}/set.json?token=secret`);
    expect(lock().remote.set).toBe(`${url}/set.json`);
    stop();
    drop(at(".claude"));
    expect((await restore()).warnings).toEqual([expect.stringContaining("not held against")]);
    expect(Object.keys(installed("remote"))).toEqual(["SKILL.md"]);
  });
});

describe("any folder", () => {
  const folder = "tools/my, agent";

  test("is recorded, restored, audited and emptied like an agent's", async () => {
    const { install, restore, lock, options, at, drop, policy } = team();
    const held = () => Object.keys(snapshot(at(folder)));
    await install({ agents: [], folder });
    expect(lock().local.targets).toEqual([`./${folder}`]);
    drop(at("tools"));
    await restore({ frozen: true });
    expect(held()).toEqual(["local/SKILL.md", "spare/SKILL.md"]);

    write(at(folder), { "by-hand/SKILL.md": skillMd("by-hand") });
    const { skills } = await audit(options.workspace);
    expect(skills.map(({ name }) => name).sort()).toEqual(["by-hand", "local", "spare"]);
    await done(planRemove(["spare"], { ...options, folder }));
    policy("lock", { formatVersion: 1, skills: {} });
    await restore();
    expect(held()).toEqual(["by-hand/SKILL.md"]);
  });

  test("is never git's or Skillberth's, and a lock alone does not leave the project", async () => {
    const { install, restore, lock, policy, root } = team();
    for (const bad of [".", "..", ".GIT/hooks", ".skillberth/hooks"]) {
      await expect(install({ folder: bad })).rejects.toMatchObject({ code: "folder-unusable" });
    }
    await install({ skills: ["local"] });
    const entry = lock().local;
    const aim = (id: string) =>
      policy("lock", {
        formatVersion: 1,
        skills: { local: { ...entry, agents: [id], targets: [id] } },
      });
    aim("../outside");
    expect(codesOf(await restore())).toEqual({ local: "target-outside-project" });
    expect(snapshot(join(root, "outside"))).toEqual({});
    aim("./a/../.git/hooks");
    await expect(restore()).rejects.toMatchObject({ code: "lock-corrupt" });
  });
});
