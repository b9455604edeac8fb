import fs from "node:fs";
import { join } from "node:path";
import { readLockFile } from "@skillberth/standing";
import { parseVersionTag } from "@skillberth/versions";
import { describe, expect, test } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import { mergeLocks } from "../../standing/src/lock/merge.js";
import { checkSources, type Plan, planImport, planRemove, planRestore } from "../src/index.js";
import { codesOf, done, project } from "./support.js";
import { upstream } from "./upstream.js";

function following(policy: object = {}) {
  const box = project();
  const repo = upstream(box.root);
  const setPolicy = (more: object) => box.policy("sources", { sources: [repo.url], ...more });
  setPolicy(policy);
  return {
    ...box,
    repo,
    setPolicy,
    add: (suffix = "", skills = ["*"]) => box.install({ skills, follow: true }, repo.url + suffix),
    body: (name: string) => String(box.installed(name)["SKILL.md"]).trimEnd().split("\n").at(-1),
    outdated: () => checkSources(box.options),
  };
}

const reasonsOf = ({ unchanged }: Plan) =>
  Object.fromEntries(unchanged.map(({ name, reason }) => [name, reason]));

describe("git tags", () => {
  test.each([
    ["v1.2.0", "", "1.2.0"],
    ["1.2.0-rc.1", "", "1.2.0-rc.1"],
    ["2026-03-01", "", "2026-03-01"],
    ["@acme/deploy@1.2.0", "@acme/deploy", "1.2.0"],
    ["3d-print--v1.2.0", "3d-print", "1.2.0"],
    ["skills/oauth2/v1.2", "skills/oauth2", "1.2"],
    ["stable", undefined, undefined],
  ])("%s", (name, prefix, version) => {
    const tag = parseVersionTag(name);
    expect([tag?.prefix, tag?.version]).toEqual([prefix, version]);
  });

  test("a tag is kept to, the newer one is shown, and --latest goes there", async () => {
    const { repo, add, body, outdated, update, lock } = following();
    repo.release({ a: "one" }, ["v1.9.0"]);
    await add("#v1.9.0");
    repo.release({ a: null, "moved/a": "two" }, ["v1.10.0"]);
    repo.release({ "moved/a": "three" }, ["v2.0.0-rc.1", "2026.1.1", "other@3.0.0"]);

    expect((await outdated()).skills).toMatchObject([
      { local: "v1.9.0", central: "v1.10.0", status: "behind", outOfRange: true },
    ]);
    expect(reasonsOf(await update())).toEqual({ a: "out-of-range" });
    await update({ latest: true });
    expect(body("a")).toBe("two");
    expect(lock().a.source).toMatchObject({ ref: "v1.10.0", path: "skills/moved/a" });
  });

  test("a range moves within itself, restores exactly, and is widened by --latest", async () => {
    const { repo, add, body, update, lock, options, drop, at, cache } = following();
    repo.release({ a: "one" }, ["v1.0.0"]);
    await add("#^1.0");
    repo.release({ a: "two" }, ["1.1.0"]);
    repo.release({ a: "three" }, ["v2.0.0"]);
    drop(at(".claude"), cache);
    await done(planRestore({ ...options, frozen: true }));
    expect(body("a")).toBe("one");

    await update();
    expect([body("a"), lock().a.source]).toMatchObject(["two", { ref: "^1.0", tag: "1.1.0" }]);
    await update({ latest: true });
    expect([body("a"), lock().a.source]).toMatchObject(["three", { ref: "^2.0.0", tag: "v2.0.0" }]);
    await expect(add("#>=3 <4")).rejects.toMatchObject({ hint: expect.stringContaining("v2.0.0") });
  });

  test("a branch that is spelled like a range is the branch", async () => {
    const { repo, add, body, outdated } = following();
    repo.release({ a: "branch" });
    repo.git(["branch", "1.x"]);
    repo.release({ a: "tag" }, ["v1.5.0"]);
    await add("#1.x");
    expect([body("a"), (await outdated()).skills[0].status]).toEqual(["branch", "current"]);
  });

  test("each skill follows its own tags, and the others the repository's", async () => {
    const { repo, add, body, update, lock } = following();
    repo.release({ a: "a1", b: "b1", c: "c1" }, ["a@1.0.0", "b--v1.0.0", "v1.0.0"]);
    repo.release({ a: "a2", b: "unreleased", c: "unreleased" }, ["a@1.1.0"]);
    await add("#^1");
    expect(["a", "b", "c"].map(body)).toEqual(["a2", "b1", "c1"]);

    repo.release({ a: "unreleased", b: "b2" }, ["b--v1.2.0"]);
    await update();
    expect(["a", "b", "c"].map(body)).toEqual(["a2", "b2", "c1"]);
    await add("#a@~1.0", ["a"]);
    expect([body("a"), lock().a.source.tag]).toEqual(["a1", "a@1.0.0"]);
  });

  test("a tag that has moved is said to, until the update is taken", async () => {
    const { repo, add, outdated, update } = following();
    repo.release({ a: "one", b: "same" }, ["v1.0.0"]);
    await add("#v1.0.0");
    repo.release({ a: "swapped" }, ["v1.0.0"]);
    const movedTag = { name: "v1.0.0", to: repo.git(["rev-parse", "HEAD"]) };
    expect((await outdated()).skills).toMatchObject([{ movedTag }, { movedTag }]);
    expect((await update()).changes[0].warnings).toEqual([expect.stringContaining("has moved")]);
    expect((await outdated()).skills.map((skill) => skill.movedTag)).toEqual([
      undefined,
      undefined,
    ]);
    repo.release({ a: "again" }, ["v1.0.0"]);
    expect((await add("#v1.0.0")).changes[0].warnings).toEqual([
      expect.stringContaining("has moved"),
    ]);
  });
});

describe("the whole source", () => {
  test("additions are offered under policy, and a deletion is the user's to settle", async () => {
    const { repo, add, outdated, update, lock, policy } = following();
    repo.release({ "team/a": "a", "team/b": "b", "other/x": "x" });
    await add("#:skills/team");
    repo.release({ "team/b": null, "team/c": "c", "team/bad": "bad", "other/y": "y" });
    policy("blacklist", { entries: [{ name: "bad", reason: "No" }] });

    const { skills, added } = await outdated();
    expect(added.map(({ name }) => name)).toEqual(["bad", "c"]);
    expect(skills[1]).toMatchObject({ name: "b", deleted: true });
    expect((await update({}, ["a"])).changes).toEqual([]);
    const plan = await update();
    expect(codesOf(plan)).toEqual({ bad: "blacklisted" });
    expect(plan.unchanged[1].advice).toMatchObject([
      "Drop it with ",
      { action: "remove" },
      expect.any(String),
      { action: "pin" },
      ".",
    ]);
    expect(lock().c).toMatchObject({ agents: ["claude-code"], allOf: "skills/team" });

    await update({ decline: ["bad"], prune: true });
    expect(Object.keys(lock())).toEqual(["a", "c"]);
    expect((await outdated()).added).toEqual([]);
  });

  test("a renamed skill arrives once however often it is copied, and takes no other's name", async () => {
    const { repo, add, install, update, lock, source, policy } = following();
    policy("sources", { sources: [repo.url, source] });
    write(source, { "mine/SKILL.md": skillMd("mine") });
    await install();
    repo.release({ old: "text" }, ["v1.0.0"]);
    await add("#v1.0.0");
    repo.release({ old: null, renamed: "text", "copy/renamed": "text", mine: "theirs" }, [
      "v2.0.0",
    ]);

    const { failures, warnings } = await update({ latest: true, prune: true });
    expect([failures, warnings]).toEqual([[], [expect.stringContaining("name is taken")]]);
    expect(Object.keys(lock())).toEqual(["mine", "renamed"]);
    expect([lock().mine.source.kind, lock().renamed.source.ref]).toEqual(["folder", "v2.0.0"]);
  });

  test("a skill that was removed, or was never asked for, does not come back", async () => {
    const { repo, add, update, lock, options } = following();
    repo.release({ a: "a", b: "b" });
    await add("", ["a"]);
    expect((await update()).changes).toEqual([]);
    await add();
    await done(planRemove(["b"], options));
    await update();
    expect([Object.keys(lock()), readLockFile(options.scope).declined]).toEqual([
      ["a"],
      [[repo.url, "b"]],
    ]);

    const base = readLockFile(options.scope);
    const declining = (...names: string[]) => ({
      ...base,
      declined: names.map((name) => [repo.url, name] as const),
    });
    const merged = mergeLocks({ base, local: declining("b", "c"), incoming: declining("d") });
    expect(merged.declined).toEqual(declining("c", "d").declined);
    await add("", ["b"]);
    expect(readLockFile(options.scope).declined).toEqual([]);
  });

  test("skills are selected by source, in any spelling", async () => {
    const { repo, add, install, update, lock, options, source } = following();
    write(source, { "SKILL.md": "---\nname: local\ndescription: Local.\n---\n" });
    repo.release({ a: "a", "deep/b": "b" });
    await add();
    await install({ approve: { reason: "Read", reviewer: "tester" } });
    expect(reasonsOf(await update({ source: "../source" }))).toEqual({ local: "current" });
    await done(planRemove([], { ...options, source: `${repo.url}/.git#:skills/deep` }));
    expect(Object.keys(lock())).toEqual(["a", "local"]);
    await expect(update({ source: "acme/none" })).rejects.toMatchObject({ code: "not-installed" });
  });

  test("200 skills from 10 repositories ask each once", async () => {
    const { root, repo, add, options, lock, policy } = following();
    const bodies = (body: string) =>
      Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`s${index}`, body]));
    repo.release(bodies("one"), ["v1.0.0"]);
    await add();
    const copies = Array.from({ length: 9 }, (_, index) => `copy${index}`).flatMap(
      (copy, index) => {
        fs.cpSync(repo.folder, join(root, copy), { recursive: true });
        const moved = {
          location: repo.url.replace(/upstream$/, copy),
          ref: ["main", "^1", "v1.0.0"][index % 3],
        };
        return Object.entries(lock()).map(([name, entry]) => [
          `${copy}-${name}`,
          { ...entry, name, source: { ...entry.source, ...moved } },
        ]);
      },
    );
    policy("lock", { formatVersion: 1, skills: { ...lock(), ...Object.fromEntries(copies) } });
    repo.release(bodies("two"));

    const trace = join(root, "trace");
    const workspace = { ...options.workspace, env: { ...options.workspace.env, GIT_TRACE: trace } };
    const { skills } = await checkSources({ ...options, workspace });
    const trips = (command: string) =>
      fs.readFileSync(trace, "utf8").split(`built-in: git ${command}`).length - 1;
    expect([skills.length, skills.filter(({ status }) => status === "behind").length]).toEqual([
      200, 20,
    ]);
    expect(trips("ls-remote")).toBe(10);
    // With nothing cached: one for a commit's trees, and the files in a batch or two.
    expect(trips("fetch")).toBeLessThanOrEqual(40);
  });
});

describe("the waiting time", () => {
  const WEEK = { minimumReleaseAgeDays: 7 };

  test("a branch is taken as it was, and never further back than what is installed", async () => {
    const { repo, add, body, update, outdated, setPolicy } = following(WEEK);
    repo.release({ a: "old", b: "same" }, [], 30);
    repo.release({ a: "young", fresh: "young" }, [], 3);
    const first = await add();
    expect([body("a"), codesOf(first)]).toEqual(["old", { fresh: "release-too-young" }]);
    expect(reasonsOf(await update())).toEqual({ a: "waiting", b: "current", fresh: "waiting" });
    expect((await outdated()).skills[0]).toMatchObject({ status: "current", waiting: {} });

    setPolicy({ ...WEEK, minimumReleaseAgeExclude: [repo.url] });
    await update();
    setPolicy(WEEK);
    repo.release({ a: "younger" }, [], 1);
    expect(reasonsOf(await update())).toMatchObject({ a: "waiting", fresh: "current" });
    expect(body("a")).toBe("young");
  });

  test("a new tag on an old commit waits too, and a young one is refused by name", async () => {
    const { repo, add, body, options } = following(WEEK);
    repo.release({ a: "one" }, ["v1.0.0"], 30);
    repo.release({ a: "two" }, [], 20);
    repo.git(["tag", "--annotate", "--message=Release", "v1.1.0"], 1);
    await add("#^1");
    expect(body("a")).toBe("one");
    expect(codesOf(await add("#v1.1.0"))).toEqual({ a: "release-too-young" });

    options.workspace.now = () => new Date(Date.now() + 7 * 24 * 60 * 60 * 1000);
    await add("#^1");
    expect(body("a")).toBe("two");
  });

  test("a young skill that another installer has put here is adopted with its source", async () => {
    const { repo, options, edit, lock, project: root } = following(WEEK);
    repo.release({ a: "old" }, [], 30);
    repo.release({ a: "young" }, [], 1);
    edit("a", { "SKILL.md": skillMd("a", { body: "young\n" }) });
    const a = { source: repo.url, sourceUrl: repo.url, sourceType: "git" };
    write(root, { "skills-lock.json": JSON.stringify({ version: 1, skills: { a } }) });
    await done(planImport([], options));
    expect(lock().a.source.resolved).toBe(repo.git(["rev-parse", "HEAD"]));
  });

  test("a project cannot lift the user's, and a restore does not wait", async () => {
    const { repo, add, body, home, options, drop, at, cache } = following();
    repo.release({ a: "young" }, [], 1);
    await add();
    write(home, { ".skillberth/sources.json": JSON.stringify(WEEK) });
    drop(at(".claude"), cache);
    await done(planRestore(options));
    expect(body("a")).toBe("young");

    await done(planRemove(["a"], options));
    const lifted = { sources: [repo.url], minimumReleaseAgeExclude: [repo.url] };
    write(at(".skillberth"), {
      "sources.json": JSON.stringify({ ...lifted, minimumReleaseAgeDays: 0 }),
    });
    expect(codesOf(await add())).toEqual({ a: "release-too-young" });
  });
});
