import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createFile, createTree } from "@skillberth/bundle";
import { listOwnSkills } from "@skillberth/discover";
import { testSkill } from "@skillberth/forge";
import { planInstall, planRestore, planUpdate } from "@skillberth/install";
import { publishSkills, yankRelease } from "@skillberth/registry";
import { approveSource, audit } from "@skillberth/review";
import { loadConfig } from "@skillberth/workspace";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import { done, project, REVIEWED } from "../../install/test/support.js";
import { mate } from "../../install/test/team.js";
import { summarise, withEndingsOf } from "../src/index.js";

const TESTED = "## Verification test\n\n```sh\ntrue\n```\n";
const DEMO = {
  "demo/SKILL.md": skillMd("demo", { header: "version: 1.0.0", body: TESTED }),
  "demo/run.sh": { executable: "echo hi\n" },
};
const BLOCKED = { "SKILL.md": skillMd("wipe"), "wipe.sh": "rm -rf ~/\n" };

function box(files = DEMO, settings = {}) {
  const made = project(files, settings);
  const { workspace } = made.options;
  const issues = async (options = {}) =>
    (await audit(workspace, options)).skills.flatMap(({ name, issues }) =>
      issues.map(({ kind, severity }) => `${name} ${kind}${severity === "notice" ? "?" : ""}`),
    );
  const add = (more) => write(made.project, more);
  return { ...made, workspace, issues, add, views: mate(made.project, made.home, "").views };
}

describe("audit", () => {
  test("fails on a blocked skill that was copied by hand, until its finding is accepted", async () => {
    const { edit, issues, options } = box();
    const folder = edit("wipe", BLOCKED);
    expect(await issues()).toEqual(["wipe blocked"]);
    await approveSource(folder, { ...REVIEWED.approve, accept: ["wide-delete"] }, options);
    expect(await issues({ strict: true })).toEqual([]);
  });

  test("lists a harmless one with its verdict, and fails on it only when strict", async () => {
    const { edit, issues, workspace } = box();
    edit("hand", { "SKILL.md": skillMd("hand") });
    expect(await audit(workspace)).toMatchObject({
      passed: true,
      skills: [
        { state: "unmanaged", trust: "untrusted", verdict: "pass", agents: ["claude-code"] },
      ],
    });
    expect(await issues({ strict: true })).toEqual(["hand not-permitted"]);
  });

  test.each([
    ".agents/skills/_archive/bad",
    ".agents/skills/host/examples/bad",
    ".agents/skills/host/node_modules/pack/bad",
    ".agents/skills/.venv/bad",
    ".opencode/skill/bad",
    "apps/web/.claude/skills/bad",
  ])("finds a banned skill in %s", async (folder) => {
    const { add, issues, policy } = box();
    add({
      [`${folder}/SKILL.md`]: skillMd("bad"),
      ".agents/skills/host/SKILL.md": skillMd("host"),
    });
    policy("blacklist", { entries: [{ name: "bad" }] });
    expect(await issues()).toEqual(["bad blacklisted"]);
  });

  test("lets a skill inside another share its trust only where the digest covers it", async () => {
    const { install, issues, at } = box({ ...DEMO, "demo/examples/in/SKILL.md": skillMd("in") });
    await install({ agents: ["codex"], skills: ["demo"] });
    expect(await issues({ strict: true })).toEqual([]);
    write(at(".agents/skills/demo/node_modules/out"), { "SKILL.md": skillMd("out") });
    expect(await issues({ strict: true })).toEqual(["out not-permitted"]);
  });

  test("judges a project below this one by its own lock and policy", async () => {
    const { add, at, home, source, workspace } = box(DEMO, { trusted: false });
    add({ "apps/web/.skillberth/sources.json": JSON.stringify({ sources: [source] }) });
    const { options } = mate(at("apps/web"), home, "");
    await done(planInstall(source, { ...options, agents: ["claude-code"] }));
    expect(await audit(workspace, { strict: true })).toMatchObject({
      passed: true,
      skills: [{ state: "in-step", trust: "trusted" }],
    });
  });

  test("shows a yanked release, and fails on it when strict", async () => {
    const { add, options, issues, workspace, root, policy } = box();
    const registry = join(root, "registry");
    add({ "skills/demo/SKILL.md": DEMO["demo/SKILL.md"] });
    const publishing = { ...options, config: loadConfig(workspace), registry };
    await publishSkills(listOwnSkills(options.scope), publishing);
    policy("sources", { sources: [registry] });
    await done(planInstall("demo", { ...options, registry, agents: ["claude-code"] }));
    expect(await issues({ strict: true })).toEqual([]);
    await yankRelease({ name: "demo", version: "1.0.0", reason: "Broken" }, publishing);
    for (const strict of [false, true]) {
      expect(await audit(workspace, { strict })).toMatchObject({
        passed: !strict,
        skills: [
          { state: "own" },
          { issues: [{ kind: "yanked", message: "demo@1.0.0 was yanked: Broken" }] },
        ],
      });
    }
  });
});

test.each([false, true])(
  "a lost executable bit is drift, which install mends (edited: %s)",
  async (isEdited) => {
    const { install, edit, issues, installed, options, at, views } = box();
    await install();
    if (isEdited) edit("demo", { "mine.md": "m" });
    const before = installed("demo");
    fs.chmodSync(at(".claude/skills/demo/run.sh"), 0o644);
    expect([await issues(), (await views())[0].state]).toEqual([["demo drift"], "edited"]);
    await done(planRestore(options));
    expect(installed("demo")).toEqual(before);
  },
);

test("a bit that was set by hand outlives an update, and only overwrite clears it", async () => {
  const { install, update, installed, options, at, source, issues } = box({
    ...DEMO,
    "demo/b.sh": "b",
  });
  await install();
  fs.chmodSync(at(".claude/skills/demo/b.sh"), 0o755);
  write(source, { "demo/new.md": "n" });
  await update();
  expect(installed("demo")).toMatchObject({ "b.sh": { executable: "b" }, "new.md": "n" });
  await done(planRestore({ ...options, overwrite: true }));
  expect(await issues()).toEqual([]);
});

describe("an installed own skill", () => {
  async function installedOwn() {
    const made = box();
    made.add({
      "skills/demo/SKILL.md": skillMd("demo", { body: "See [the guide](../../docs/guide.md).\n" }),
      "docs/guide.md": "First\n",
    });
    await done(planInstall("demo", { ...made.options, agents: ["claude-code", "codex"] }));
    return made;
  }

  test("is one skill in three places, and says when a copy has fallen behind", async () => {
    const { views, add, at, issues, options } = await installedOwn();
    const copy = {
      state: "in-step",
      trust: "gold",
      shadowed: false,
      copyOf: at("skills/demo/SKILL.md"),
    };
    const current = [{ state: "own" }, { ...copy, behind: false }, { ...copy, behind: false }];
    expect(await views()).toMatchObject(current);
    add({ "docs/guide.md": "Second\n" });
    expect(await views()).toMatchObject([{}, { ...copy, behind: true }, { ...copy, behind: true }]);
    expect(await issues()).toEqual(["demo behind?", "demo behind?"]);
    await done(planUpdate([], options));
    expect(await views()).toMatchObject(current);
  });

  test("is gold on a machine that never installed it, and only while its folder is own", async () => {
    const { views, add, drop, home } = await installedOwn();
    const trusts = async () => (await views()).map(({ trust }) => trust);
    drop(join(home, ".skillberth"));
    expect(await trusts()).toEqual(["gold", "gold", "gold"]);
    add({ "skills/demo/.git/HEAD": "" });
    expect(await trusts()).toEqual(["untrusted", "untrusted", "untrusted"]);
  });
});

describe("test and show agree", () => {
  test.each([
    ["an installed copy", "trusted", () => {}],
    ["an edited one", "untrusted", ({ edit }) => edit("demo", { "mine.md": "m" })],
    ["one with CRLF", "trusted", ({ edit }) => edit("demo", { "run.sh": "echo hi\r\n" })],
    ["one whose lock is gone", "trusted", ({ drop, at }) => drop(at(".skillberth/lock.json"))],
    ["one whose source is no longer listed", "untrusted", ({ policy }) => policy("sources", {})],
    [
      "a banned source",
      "blacklisted",
      ({ policy, source }) => policy("blacklist", { entries: [{ source }] }),
    ],
  ])("on %s", async (_, expected, change) => {
    const made = box();
    await made.install();
    change(made);
    const tested = await testSkill(made.workspace, "demo", { dryRun: true }).then(
      ({ trust }) => trust,
      ({ code }) => code,
    );
    expect([tested, (await made.views())[0].trust]).toEqual([expected, expected]);
  });
});

test("publishing takes nothing for own by default", async () => {
  const { add, options, workspace, root } = box();
  const versioned = (name: string) => skillMd(name, { header: "version: 1.0.0" });
  add({
    "skills/cloned/SKILL.md": versioned("cloned"),
    "skills/cloned/.git/HEAD": "",
    "skills/mine/SKILL.md": versioned("mine"),
  });
  const publishing = { workspace, config: loadConfig(workspace), registry: join(root, "registry") };
  expect((await publishSkills(listOwnSkills(options.scope), publishing)).skills).toMatchObject([
    { name: "cloned", status: "failed", error: { code: "untrusted" } },
    { name: "mine", status: "published" },
  ]);
});

test("a kept summary is used until something that it rests on changes", async () => {
  const { install, edit, workspace, at, policy, options, source } = box(DEMO, { trusted: false });
  await install(REVIEWED);
  fs.mkdirSync(at(".claude/skills/demo/empty"));
  const path = at(".claude/skills/demo");
  const read = async () => {
    let reads = 0;
    const onRead = () => reads++;
    const { summaries } = await summarise(workspace, [{ path, scope: "project" }], { onRead });
    const [{ state, trust }] = summaries;
    return `${state} ${trust}${reads === 0 ? ", kept" : ""}`;
  };
  const after = async (change: () => unknown) => {
    await change();
    // A file that changed a moment ago is never vouched for by its stamp.
    await sleep(50);
    return [await read(), await read()];
  };

  expect(await after(() => {})).toEqual(["in-step trusted", "in-step trusted, kept"]);
  expect((await after(() => edit("demo", { "empty/new.md": "n" })))[0]).toBe("edited untrusted");
  expect((await after(() => approveSource(path, REVIEWED.approve, options)))[0]).toBe(
    "edited trusted",
  );
  const unrelated = () => policy("config", { author: "Somebody" });
  expect((await after(unrelated))[0]).toBe("edited trusted, kept");
  const misspelled = () => policy("Blacklist", { entries: [] });
  expect((await after(misspelled))[0]).toBe("edited null");
  fs.rmSync(at(".skillberth/Blacklist.json"));
  const { mtime } = fs.statSync(join(path, "run.sh"));
  const sameSizeAndTime = () => {
    edit("demo", { "run.sh": "echo ho\n" });
    fs.utimesSync(join(path, "run.sh"), mtime, mtime);
  };
  expect((await after(sameSizeAndTime))[0]).toBe("edited untrusted");
  expect((await after(() => policy("lock", { formatVersion: 1, skills: {} })))[0]).toBe(
    "removed untrusted",
  );
  expect((await after(() => policy("blacklist", { entries: [{ source }] })))[0]).toBe(
    "removed blacklisted",
  );
});

test("a corrupt receipt is worked out again, with a warning, and a newer one stops", async () => {
  const { install, add, options, views } = box();
  await install();
  add({ ".skillberth/local/receipt.json": "{" });
  expect(await views()).toMatchObject([{ state: "in-step" }]);
  expect((await done(planRestore(options))).warnings.join()).toContain("receipt.json");
  expect((await planRestore(options)).warnings).toEqual([]);
  add({ ".skillberth/local/receipt.json": '{"formatVersion": 2}' });
  await expect(planRestore(options)).rejects.toMatchObject({ code: "receipt-too-new" });
});

test("any mix of line endings is found again from the digest, and nothing else is", () => {
  const file = fc.record({
    lines: fc.array(fc.constantFrom("a", "b"), { minLength: 1 }),
    was: fc.boolean(),
    is: fc.boolean(),
  });
  const treeOf = (files, key: string, extra = "") =>
    createTree(
      files.map((it, index) =>
        createFile(
          `${index}.md`,
          extra + it.lines.map((line) => line + (it[key] ? "\r\n" : "\n")).join(""),
        ),
      ),
    );
  fc.assert(
    fc.property(fc.array(file, { minLength: 1, maxLength: 8 }), (files) => {
      const locked = treeOf(files, "was");
      expect(withEndingsOf(treeOf(files, "is"), locked.digest)).toEqual(locked);
      expect(withEndingsOf(treeOf(files, "is", "x"), locked.digest)).toBeNull();
    }),
    { seed: 12, numRuns: 40 },
  );
});
