import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openWorkspace, type Scope } from "@skillberth/workspace";
import { describe, expect, it } from "vitest";
import { commit, scratch, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { type LockEntry, planDisable, planRestore, readLock } from "../src/index.js";
import { codesOf, done, LINES, project, REVIEWED } from "./support.js";

const DEMO = { "demo/SKILL.md": skillMd("demo"), "demo/run.sh": { executable: "echo hi\n" } };

type Box = ReturnType<typeof project>;

const restore = (box: Box, more = {}) =>
  done(planRestore({ ...box.options, frozen: true, ...more }));
const setLock = (box: Box, skills: object) => box.policy("lock", { formatVersion: 1, skills });

describe("restore", () => {
  it("reproduces the locked commit on another machine, and then offline", async () => {
    const box = project();
    const url = pathToFileURL(box.source).href;
    const resolved = commit(box.source, DEMO);
    box.policy("sources", { sources: [url] });
    await box.install({ agents: ["claude-code", "codex"] }, url);
    expect(box.lock().demo?.source).toEqual({ kind: "git", location: url, path: "demo", resolved });
    commit(box.source, { "demo/later.md": "later" });

    const cwd = scratch();
    fs.cpSync(box.at(".skillberth"), join(cwd, ".skillberth"), { recursive: true });
    const workspace = openWorkspace({ cwd, home: scratch(), env: box.env });
    const elsewhere = { workspace, scope: workspace.project as Scope };
    await restore(box, elsewhere);
    expect(snapshot(cwd)).toEqual(snapshot(box.project));

    box.drop(box.source, join(cwd, ".claude"), join(cwd, ".agents"));
    await restore(box, { ...elsewhere, offline: true });
    expect(snapshot(cwd)).toEqual(snapshot(box.project));
  });

  it("finds a relative source after the whole tree was moved", async () => {
    const box = project(DEMO, { trusted: false });
    await box.install(REVIEWED);
    const expected = snapshot(box.project);
    box.drop(box.at(".claude"), box.cache);
    const moved = join(scratch(), "moved");
    fs.renameSync(box.root, moved);
    const workspace = openWorkspace({ cwd: join(moved, "project"), home: scratch(), env: {} });
    await restore(box, { workspace, scope: workspace.project });
    expect(snapshot(join(moved, "project"))).toEqual(expected);
  });

  it("passes over a damaged cache, and fails if the source has other bytes", async () => {
    const box = project(DEMO);
    await box.install();
    const damage = () => {
      for (const name of fs.readdirSync(join(box.cache, "trees"))) {
        const path = join(box.cache, "trees", name);
        fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace("echo hi", "echo ho"));
      }
      box.drop(box.at(".claude"));
    };
    damage();
    await restore(box);
    expect(box.installed("demo")).toEqual(snapshot(join(box.source, "demo")));
    damage();
    write(box.source, { "demo/new.md": "x" });
    expect(codesOf(await restore(box))).toEqual({ demo: "digest-mismatch" });
    expect(box.installed("demo")).toEqual({});
  });

  it("leaves edits alone, fails on them when frozen, and resets them with overwrite", async () => {
    const box = project(DEMO);
    await box.install();
    box.edit("demo", { "mine.md": "m" });
    expect((await restore(box, { frozen: false })).unchanged).toMatchObject([{ reason: "edited" }]);
    expect(codesOf(await restore(box))).toEqual({ demo: "local-edits" });
    await restore(box, { overwrite: true });
    expect(box.installed("demo")).toEqual(snapshot(join(box.source, "demo")));
  });

  it("follows a pulled lock: to another version, and out of sight", async () => {
    const box = project(DEMO);
    await box.install();
    const [lock, files] = [box.lock(), box.installed("demo")];
    write(box.source, { "demo/new.md": "x" });
    await box.update();
    setLock(box, lock);
    await restore(box);
    expect(box.installed("demo")).toEqual(files);
    setLock(box, { demo: { ...lock.demo, disabled: true } });
    await restore(box);
    expect(box.installed("demo")).toEqual({});
  });

  it("merges local edits into the version of a pulled lock, or says that it cannot", async () => {
    const box = project({ ...DEMO, "demo/a.md": LINES });
    await box.install();
    const first = box.lock();
    write(box.source, { "demo/a.md": LINES.replace("one", "ONE") });
    await box.update();
    const second = box.lock();
    box.edit("demo", { "a.md": LINES.replace("one", "ONE").replace("seven", "MINE") });
    setLock(box, first);
    await restore(box, { frozen: false });
    expect(box.installed("demo")["a.md"]).toBe(LINES.replace("seven", "MINE"));

    box.edit("demo", { "a.md": LINES.replace("one", "MINE") });
    setLock(box, second);
    expect(codesOf(await restore(box, { frozen: false }))).toEqual({ demo: "merge-conflict" });
  });

  it("brings back disabled edits when a pulled lock enables the skill", async () => {
    const box = project(DEMO);
    await box.install();
    const lock = box.lock();
    box.edit("demo", { "mine.md": "m" });
    await done(planDisable(["demo"], box.options));
    setLock(box, lock);
    await restore(box, { frozen: false });
    expect(box.installed("demo")["mine.md"]).toBe("m");
  });
});

describe("the lock confers no trust", () => {
  it("applies today's policy to cached bytes", async () => {
    const box = project(DEMO);
    await box.install();
    box.drop(box.at(".claude"));
    box.policy("sources", {});
    expect(codesOf(await restore(box))).toEqual({ demo: "untrusted" });
  });

  it.each([
    { kind: "git", location: "https://github.com/anthropics/skills", path: "skills/demo" },
    { kind: "own", location: "project", path: "skills/demo" },
    { kind: "own", location: "project", path: "../source/demo" },
  ])("does not believe a claim of %j", async (source) => {
    const box = project(DEMO, { trusted: false });
    await box.install(REVIEWED);
    setLock(box, { demo: { ...box.lock().demo, source } });
    box.drop(box.at(".claude"), box.at(".skillberth/reviews"));
    expect(codesOf(await restore(box, { offline: true }))).toEqual({ demo: "untrusted" });
  });

  it("holds a ban on the source even when only the lock names it", async () => {
    const box = project(DEMO, { trusted: false });
    await box.install(REVIEWED);
    box.policy("blacklist", { entries: [{ source: box.source }] });
    box.drop(box.cache);
    expect(codesOf(await restore(box))).toEqual({ demo: "blacklisted" });
  });

  it("writes nothing through an agent folder that is a link out of the project", async () => {
    const box = project(DEMO);
    await box.install();
    box.drop(box.at(".claude"));
    write(box.project, { ".claude/skills": { link: write(join(box.root, "elsewhere"), {}) } });
    expect(codesOf(await restore(box))).toEqual({ demo: "target-outside-project" });
  });

  it.each<[string, (entry: LockEntry) => object]>([
    ["a name that is a path", (entry) => ({ "../evil": entry })],
    ["an unknown agent", (entry) => ({ demo: { ...entry, targets: ["../.."] } })],
    ["a digest that is a path", (entry) => ({ demo: { ...entry, digest: "sha256:../x" } })],
    [
      "a NUL in a path",
      (entry) => ({ demo: { ...entry, source: { ...entry.source, path: "\0" } } }),
    ],
    [
      "a C1 control character in a location",
      (entry) => ({ demo: { ...entry, source: { ...entry.source, location: "./a\u0085" } } }),
    ],
    ["a claim to trust", (entry) => ({ demo: { ...entry, trust: "gold" } })],
    ["two spellings of one folder", (entry) => ({ demo: entry, DEMO: entry })],
  ])("is corrupt with %s", async (_, skills) => {
    const box = project(DEMO);
    await box.install();
    setLock(box, skills(box.lock().demo as LockEntry));
    expect(() => readLock(box.options.scope)).toThrow(
      expect.objectContaining({ code: "lock-corrupt" }),
    );
  });

  it("tells missing, corrupt and too new apart, and overwrites neither", async () => {
    const box = project(DEMO);
    await expect(restore(box)).rejects.toMatchObject({ code: "lock-missing" });
    const cases = { "lock-corrupt": "<<<<<<< HEAD\n{}", "lock-too-new": '{"formatVersion":2}' };
    for (const [code, text] of Object.entries(cases)) {
      write(box.project, { ".skillberth/lock.json": text });
      await expect(box.install()).rejects.toMatchObject({ code });
      expect(fs.readFileSync(box.at(".skillberth/lock.json"), "utf8")).toBe(text);
    }
  });
});
