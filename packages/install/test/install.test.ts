import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { rawZip } from "../../../test/support/raw-zip.js";
import { skillMd, snapshot, tracked, write } from "../../../test/support/sandbox.js";
import {
  applyPlan,
  assessSource,
  ownershipOf,
  planInstall,
  planRemove,
  planRollback,
} from "../src/index.js";
import { codesOf, done, project, REVIEWED } from "./support.js";

const DEMO = {
  "demo/SKILL.md": skillMd("demo"),
  "demo/run.sh": { executable: "#!/bin/sh\necho hi\n" },
  "demo/.config/all.bin": Uint8Array.from({ length: 256 }, (_, byte) => byte),
};

describe("install", () => {
  it("copies every byte and executable bit, and names what it leaves out", async () => {
    const box = project(DEMO);
    const expected = snapshot(join(box.source, "demo"));
    write(box.source, { "demo/__pycache__/a.pyc": "x", "demo/gone": { link: "nowhere" } });
    const { changes } = await box.install();
    expect(box.installed("demo")).toEqual(expected);
    expect(changes[0]?.content?.omitted.map(({ path }) => path)).toEqual(["__pycache__", "gone"]);
    expect(box.lock().demo).toMatchObject({
      source: { kind: "folder", location: "../source", path: "demo" },
      executable: ["run.sh"],
      agents: ["claude-code"],
      mode: "copy",
    });
  });

  it("says first what an agent that reads the folder will make of the skill", async () => {
    const box = project({ ...DEMO, "demo/examples/x/SKILL.md": skillMd("x") });
    write(box.project, { ".opencode/opencode.json": "{}" });
    const { changes } = await box.install();
    expect(changes[0]?.warnings).toEqual([
      "opencode will also load what lies inside it: x (examples/x/SKILL.md).",
    ]);
  });

  it("changes nothing when repeated", async () => {
    const box = project({ ...DEMO, "other/SKILL.md": skillMd("other") });
    await box.install();
    const before = snapshot(box.root);
    expect((await box.install()).changes).toEqual([]);
    expect(snapshot(box.root)).toEqual(before);
  });

  it("decides each skill of a batch on its own", async () => {
    const box = project({ ...DEMO, "bad/SKILL.md": skillMd("bad") });
    box.policy("blacklist", { entries: [{ name: "bad" }] });
    expect(codesOf(await box.install(REVIEWED))).toEqual({ bad: "blacklisted" });
    expect(fs.readdirSync(box.at(".claude/skills"))).toEqual(["demo"]);
  });

  it("records a review only for the bytes that were vouched for", async () => {
    const box = project(DEMO, { trusted: false });
    expect(codesOf(await box.install())).toEqual({ demo: "untrusted" });
    const other = { approve: { ...REVIEWED.approve, digest: `sha256:${"0".repeat(64)}` } };
    expect(codesOf(await box.install(other))).toEqual({ demo: "digest-mismatch" });
    expect(Object.keys(tracked(box.project))).toEqual([expect.stringContaining("requests/demo-")]);
    await box.install(REVIEWED);
    expect(Object.values(snapshot(box.at(".skillberth/reviews"))).join()).toContain(
      box.lock().demo?.digest,
    );
  });

  it("installs nothing of a source that has one damaged skill", async () => {
    const box = project({ ...DEMO, "z/SKILL.md": skillMd("z"), "z/out": { link: "../../home" } });
    const before = snapshot(box.project);
    await expect(box.install()).rejects.toMatchObject({ code: "link-leaves-source" });
    expect(snapshot(box.project)).toEqual(before);
  });

  it("writes nothing for a dry run, whose plan cannot be applied; nor can a copied one", async () => {
    const box = project(DEMO, { trusted: false });
    const before = snapshot(box.root);
    const plan = await planInstall(box.source, { ...box.options, ...REVIEWED, dryRun: true });
    expect(plan.changes[0]?.written).toEqual([box.at(".agents/skills/demo")]);
    expect(snapshot(box.root)).toEqual(before);
    await expect(applyPlan(plan)).rejects.toThrow("not a plan");
    const real = await planInstall(box.source, { ...box.options, ...REVIEWED });
    await expect(applyPlan({ ...real })).rejects.toThrow("not a plan");
  });

  it("installs the bytes that were judged, and stops if the target changed meanwhile", async () => {
    const box = project(DEMO);
    const options = { ...box.options, agents: ["claude-code"] };
    const [first, second] = [
      await planInstall(box.source, options),
      await planInstall(box.source, options),
    ];
    write(box.source, { "demo/SKILL.md": "swapped" });
    await applyPlan(first);
    expect(box.installed("demo")["SKILL.md"]).toBe(skillMd("demo"));
    await expect(applyPlan(second)).rejects.toMatchObject({ code: "plan-stale" });
  });

  it.each([
    ["beside OS litter", { "__MACOSX/demo/._SKILL.md": "x", "demo/SKILL.md": skillMd("demo") }],
    ["at the root", { "SKILL.md": skillMd("demo") }],
    [
      "as BACH exports it",
      { "manifest.json": '{"bach_version":"2"}', "skill/demo.md": skillMd("demo") },
    ],
  ])("takes a zipped skill %s", async (_, files) => {
    const entries = Object.entries(files).map(([name, content]) => ({ name, content }));
    const box = project({ "demo.skill": rawZip(entries) });
    await box.install(REVIEWED, join(box.source, "demo.skill"));
    expect(box.installed("demo")).toEqual({ "SKILL.md": skillMd("demo") });
  });

  it("streams an assessment of each skill, a damaged one included", async () => {
    const box = project({ ...DEMO, "a/SKILL.md": skillMd("a"), "a/out": { link: "/" } });
    const seen = [];
    for await (const it of assessSource(box.source, box.options)) {
      seen.push([it.name, it.error ? it.error.code : it.decision.class]);
    }
    expect(seen).toEqual([
      ["a", "link-leaves-source"],
      ["demo", "trusted"],
    ]);
  });
});

describe("names", () => {
  it.each(["../../evil", "/tmp/evil", "..", "a\\\\..\\\\b", "C:/evil"])(
    "refuses %s",
    async (name) => {
      const box = project({ "x/SKILL.md": `---\nname: "${name}"\ndescription: d\n---\n` });
      await expect(box.install()).rejects.toMatchObject({ code: "name-unsafe" });
      expect(fs.existsSync(box.at(".claude"))).toBe(false);
    },
  );

  it.each([
    ["My Skill", "My Skill"],
    ["git:commit", "git-commit"],
    ["CI/CD", "ci-cd"],
    [".git", "git"],
    ["nul", "nul-skill"],
    ["__proto__", "__proto__"],
  ])("installs %s as %s, with a warning", async (name, folder) => {
    const box = project({ "x/SKILL.md": `---\nname: "${name}"\ndescription: d\n---\n` });
    expect((await box.install()).changes[0]?.warnings).toHaveLength(1);
    expect(Object.keys(box.lock())).toEqual([folder]);
    expect(fs.readdirSync(box.at(".claude/skills"))).toEqual([folder]);
  });

  it("stops at a namesake from another source, whose alias can be updated", async () => {
    const box = project(DEMO);
    const other = write(join(box.root, "other"), { "SKILL.md": skillMd("demo", { body: "B\n" }) });
    await box.install();
    const { failures } = await box.install(REVIEWED, other);
    expect(failures[0]?.error.message).toMatch(/\.\.\/source.*\.\.\/other/);
    await box.install({ ...REVIEWED, alias: "second" }, other);
    write(other, { "new.md": "new" });
    await box.update(REVIEWED);
    expect(box.installed("second")["new.md"]).toBe("new");
    expect(box.installed("demo")["new.md"]).toBeUndefined();
  });

  it("takes none of the namesakes in one source when they differ, even in letter case", async () => {
    const same = skillMd("demo");
    const box = project({ "a/SKILL.md": same, "b/SKILL.md": same, "c/SKILL.md": skillMd("Demo") });
    const plan = await box.install();
    expect([plan.changes.length, codesOf(plan)]).toEqual([0, { demo: "name-collision" }]);
  });
});

describe("the user's files", () => {
  it("replaces an unmanaged folder only with overwrite, and rollback brings it back", async () => {
    const box = project(DEMO);
    box.edit("demo", { "SKILL.md": "mine", ".git/HEAD": "ref" });
    const mine = box.installed("demo");
    expect(codesOf(await box.install())).toEqual({ demo: "unmanaged-in-the-way" });
    await expect(box.install({ overwrite: true }, join(box.root, "absent"))).rejects.toThrow();
    expect(box.installed("demo")).toEqual(mine);

    await box.install({ overwrite: true });
    expect(box.installed("demo")).toEqual(snapshot(join(box.source, "demo")));
    await done(planRollback("demo", box.options));
    expect([box.installed("demo"), box.lock()]).toEqual([mine, {}]);
  });

  it("removes an edited skill only with overwrite, and rollback brings the edits back", async () => {
    const box = project(DEMO);
    await box.install();
    box.edit("demo", { "notes.md": "mine" });
    expect(codesOf(await box.install())).toEqual({ demo: "local-edits" });
    expect(codesOf(await done(planRemove(["demo"], box.options)))).toEqual({ demo: "local-edits" });
    await done(planRemove(["demo"], { ...box.options, overwrite: true }));
    expect([box.installed("demo"), box.lock()]).toEqual([{}, {}]);
    await done(planRollback("demo", box.options));
    expect(box.installed("demo")["notes.md"]).toBe("mine");
  });

  it("does not install a folder onto itself", async () => {
    const box = project();
    const folder = box.edit("demo", { "SKILL.md": skillMd("demo") });
    const plan = await box.install({ ...REVIEWED, overwrite: true }, folder);
    expect(codesOf(plan)).toEqual({ demo: "source-is-target" });
  });

  it("does not let a project's policy fill the user's folder through a link", async () => {
    const box = project(DEMO);
    write(join(box.home, ".claude/skills"), {});
    write(box.project, { ".claude": { link: join(box.home, ".claude") } });
    expect(codesOf(await box.install())).toEqual({ demo: "target-outside-project" });
  });
});

describe("agents", () => {
  it.each([
    [["claude-code", "cursor", "opencode"], [".claude"]],
    [["codex", "cursor", "gemini-cli"], [".agents"]],
    [
      ["claude-code", "codex", "cursor"],
      [".agents", ".claude"],
    ],
  ])("serves %j from %j", async (agents, folders) => {
    const box = project(DEMO);
    await box.install({ agents });
    expect(fs.readdirSync(box.project)).toEqual([...folders, ".skillberth"]);
  });

  it("serves the configured agents, else those detected, else the shared folder", async () => {
    const box = project(DEMO);
    const agents = async () =>
      (await planInstall(box.source, box.options)).changes[0]?.after?.agents;
    expect(await agents()).toEqual(["universal"]);
    write(join(box.home, ".claude"), {});
    expect(await agents()).toEqual(["claude-code"]);
    box.policy("config", { agents: ["windsurf"] });
    expect(await agents()).toEqual(["windsurf"]);
  });

  it("keeps disk and lock in step as agents leave, even after a folder was deleted", async () => {
    const box = project(DEMO);
    await box.install({ agents: ["claude-code", "cursor"] });
    await done(planRemove(["demo"], { ...box.options, agents: ["claude-code"] }));
    expect(box.installed("demo")).toEqual({});
    expect(box.installed("demo", ".agents")).toEqual(snapshot(join(box.source, "demo")));
    expect(box.lock().demo?.agents).toEqual(["cursor"]);
    box.drop(box.at(".agents"));
    await done(planRemove(["demo"], { ...box.options, agents: ["cursor"] }));
    expect(box.lock()).toEqual({});
  });

  it("links each agent to one managed copy, and can turn that into copies", async () => {
    const box = project(DEMO);
    await box.install({ agents: ["claude-code", "codex"], mode: "link" });
    write(box.source, { "demo/new.md": "new" });
    await box.update();
    for (const agent of [".claude", ".agents"]) {
      expect(fs.readlinkSync(box.at(`${agent}/skills/demo`))).toBe("../../.skillberth/linked/demo");
      expect(box.installed("demo", agent)["new.md"]).toBe("new");
    }
    await box.install({ mode: "copy" });
    expect(fs.lstatSync(box.at(".agents/skills/demo")).isDirectory()).toBe(true);
    expect(snapshot(box.at(".skillberth/linked"))).toEqual({});
  });
});

describe("own skills", () => {
  const LIBRARY = {
    "skills/mine/SKILL.md": skillMd("mine", { body: "See [the guide](../../docs/guide.md).\n" }),
    "docs/guide.md": "Guide\n",
  };

  it("installs a bare name as it would be exported, as gold, but not for the user", async () => {
    const box = project();
    write(box.project, LIBRARY);
    expect((await box.install({}, "mine")).changes[0]?.content?.decision.class).toBe("gold");
    expect(Object.values(box.installed("mine"))).toContain("Guide\n");
    const scope = box.options.workspace.user;
    expect(codesOf(await box.install({ scope }, "mine"))).toEqual({ mine: "untrusted" });
  });

  it("warns when a plain copy would be broken, and gathers on request", async () => {
    const box = project(LIBRARY);
    expect((await box.install()).changes[0]?.warnings.join()).toContain("--self-contained");
    expect((await box.install({ selfContained: true })).changes[0]?.warnings).toEqual([]);
    write(box.source, { "docs/guide.md": "Newer\n" });
    await box.update();
    expect(Object.values(box.installed("mine"))).toContain("Newer\n");
  });

  it.each([
    ["a link that is broken at the source", "[a](../../docs/none.md)", ["*"], false],
    ["a path in the user's project", "`cat ../config/app.json`", ["*"], false],
    ["a neighbour that comes too", "[a](../other/SKILL.md)", ["*"], false],
    ["a neighbour that does not", "[a](../other/SKILL.md)", ["mine"], true],
    ["a folder of the source", "`ls ../../docs`", ["*"], true],
    ["a file of the plugin", "`cat $CLAUDE_PLUGIN_ROOT/docs/guide.md`", ["*"], true],
  ])("warns by what is really left behind: %s", async (_, body, skills, warns) => {
    const box = project({
      "skills/mine/SKILL.md": skillMd("mine", { body }),
      "skills/other/SKILL.md": skillMd("other"),
      "docs/guide.md": "Guide\n",
    });
    const { changes } = await box.install({ skills });
    expect(changes[0]?.warnings.join().includes("--self-contained")).toBe(warns);
  });

  it("counts nothing as own that was linked, cloned or installed into the library", async () => {
    const box = project(DEMO);
    write(box.project, {
      ...LIBRARY,
      "skills/linked": { link: join(box.source, "demo") },
      "skills/clone/.git/HEAD": "",
      "skills/clone/inner/SKILL.md": skillMd("inner"),
    });
    await box.install({ agents: ["openclaw"] });
    const owners = ["mine", "linked", "clone/inner", "demo"].map((name) =>
      ownershipOf(box.at(`skills/${name}`), box.options.workspace),
    );
    expect(owners).toEqual(["project", null, null, null]);
  });
});
