import { createHash } from "node:crypto";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { openLibrary } from "@skillberth/library";
import { describe, expect, it } from "vitest";
import { commit, git, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { checkInstalled, planImport, planRemove, readLock } from "../src/index.js";
import { codesOf, done, project, REVIEWED } from "./support.js";

const ENTRY = skillMd("demo");
const computedHash = createHash("sha256").update("SKILL.md").update(ENTRY).digest("hex");
const FOREIGN = JSON.stringify({
  version: 1,
  skills: { demo: { source: "../source", sourceType: "local", computedHash } },
});

describe("import", () => {
  it("adopts a hand-installed skill where it lies, but only with a review", async () => {
    const box = project();
    box.edit("demo", { "SKILL.md": ENTRY });
    write(box.project, { "skills/own/SKILL.md": skillMd("own"), ".claude/skills/notes/a.md": "" });
    const refused = await done(planImport([], box.options));
    expect(codesOf(refused)).toEqual({ demo: "untrusted" });
    expect(refused.warnings.join()).toContain("notes has no SKILL.md");
    await done(planImport([], { ...box.options, ...REVIEWED }));
    expect(box.lock()).toEqual({
      demo: expect.objectContaining({
        source: expect.objectContaining({ kind: "adopted" }),
        agents: ["claude-code"],
      }),
    });
    expect((await box.update()).unchanged).toMatchObject([{ reason: "no-source" }]);
  });

  it("keeps another installer's links and its user's edits through an update", async () => {
    const box = project({ "demo/SKILL.md": ENTRY });
    write(box.project, {
      "skills-lock.json": FOREIGN,
      ".agents/skills/demo/SKILL.md": ENTRY,
      ".agents/skills/demo/mine.md": "m",
      ".claude/skills/demo": { link: "../../.agents/skills/demo" },
    });
    const before = snapshot(box.project);
    await done(planImport([], box.options));
    expect(snapshot(box.project)).toMatchObject(before);
    expect(await checkInstalled(box.options)).toMatchObject([{ status: "edited" }]);

    write(box.source, { "demo/new.md": "n" });
    await box.update();
    expect(fs.lstatSync(box.at(".claude/skills/demo")).isSymbolicLink()).toBe(true);
    expect(Object.keys(box.installed("demo"))).toEqual(["SKILL.md", "mine.md", "new.md"]);

    await done(planRemove(["demo"], { ...box.options, agents: ["universal"], overwrite: true }));
    expect(Object.keys(box.installed("demo"))).toEqual(["SKILL.md", "new.md"]);
  });

  it("finds the commit that was installed, though the source has moved on and the copy is edited", async () => {
    const box = project({}, { trusted: false });
    const sourceUrl = pathToFileURL(box.source).href;
    commit(box.source, { "s/SKILL.md": skillMd("demo", { body: "older\n" }) });
    const installed = commit(box.source, { "s/SKILL.md": ENTRY });
    commit(box.source, { "s/new.md": "n" });
    const demo = { sourceType: "git", sourceUrl, skillPath: "s/SKILL.md", computedHash };
    write(box.project, { "skills-lock.json": JSON.stringify({ version: 1, skills: { demo } }) });
    box.edit("demo", { "SKILL.md": `${ENTRY}mine\n` });

    const [refused] = (await planImport([], box.options)).failures;
    expect(refused?.error.hint).toMatch(/import demo --approve --digest .*trust add file:/);
    box.policy("sources", { sources: [sourceUrl] });
    await done(planImport([], box.options));
    expect(box.lock().demo?.source.resolved).toBe(installed);
    await box.update();
    expect(box.installed("demo")).toEqual({ "SKILL.md": `${ENTRY}mine\n`, "new.md": "n" });
  });

  it("puts back the metadata.json and executable bits that the other installer loses", async () => {
    const files = { "SKILL.md": ENTRY, "metadata.json": "{}", "run.sh": { executable: "x" } };
    const box = project(files);
    const hash = createHash("sha256").update(`metadata.json{}run.shxSKILL.md${ENTRY}`);
    write(box.project, { "skills-lock.json": FOREIGN.replace(computedHash, hash.digest("hex")) });
    box.edit("demo", { "SKILL.md": ENTRY, "run.sh": "x", "node_modules/a.js": "a" });
    await done(planImport([], box.options));
    expect(box.installed("demo")).toEqual({ ...files, "node_modules/a.js": "a" });
    expect(await checkInstalled(box.options)).toMatchObject([{ status: "current" }]);
  });

  it("installs what the other lock names and no folder holds", async () => {
    const box = project({ "demo/SKILL.md": ENTRY });
    write(box.project, { "skills-lock.json": FOREIGN });
    expect((await done(planImport([], box.options))).changes[0]?.warnings).toEqual([]);
    expect(box.installed("demo", ".agents")).toEqual({ "SKILL.md": ENTRY });
  });

  it("reads the user's lock, whose hash is a git tree's", async () => {
    const box = project();
    const files = { "s/SKILL.md": ENTRY, "s/a/b.sh": { executable: "x" }, "s/a.md": "y" };
    commit(box.source, files);
    const sourceUrl = pathToFileURL(box.source).href;
    const skillFolderHash = git(box.source, "rev-parse", "HEAD:s");
    const demo = { sourceType: "git", sourceUrl, skillPath: "s/SKILL.md", skillFolderHash };
    write(box.home, {
      ".agents/.skill-lock.json": JSON.stringify({ version: 3, skills: { demo } }),
      ".agents/skills/demo/SKILL.md": `${ENTRY}edited\n`,
      ".skillberth/sources.json": JSON.stringify({ sources: [sourceUrl] }),
    });
    const options = { ...box.options, scope: box.options.workspace.user };
    await done(planImport([], options));
    expect(readLock(options.scope).get("demo")?.source).toMatchObject({ kind: "git", path: "s" });
    expect(await checkInstalled(options)).toMatchObject([{ status: "edited" }]);
  });

  it("does not read a corrupt lock as an empty one", async () => {
    const box = project();
    write(box.project, { "skills-lock.json": "<<<<<<< HEAD" });
    await expect(planImport([], box.options)).rejects.toMatchObject({
      code: "foreign-lock-corrupt",
    });
    const library = openLibrary(box.options.workspace);
    await library.read().finally(() => library.close());
    expect([...library.warnings]).toEqual([
      expect.stringContaining("skills-lock.json cannot be read"),
    ]);
  });
});
