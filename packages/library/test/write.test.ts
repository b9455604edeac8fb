import fs from "node:fs";
import { sha256 } from "@skillberth/bundle";
import { describe, expect, test } from "vitest";
import { shelve, skillsAt } from "../../../test/support/place.js";
import { skillMd, snapshot, tracked } from "../../../test/support/sandbox.js";

const hashOf = async (library, name: string) => (await library.read()).get(name).hash;

describe("save", () => {
  test("makes a skill in its type's place, and edits one where it lies", async () => {
    const { library, project } = shelve(skillsAt("skills/ops/old"));
    const flow = skillMd("flow", { header: "type: workflow" });
    const edited = skillMd("old", { body: "New." });
    expect(await library.save({ name: "flow", content: flow, seen: null })).toMatchObject({
      created: { type: "workflow" },
    });
    await library.save({ name: "old", content: edited, seen: await hashOf(library, "old") });
    await library.save({
      name: "old",
      file: "data/a.bin",
      content: Buffer.from([0, 255]),
      seen: null,
    });
    expect(tracked(project)).toEqual({
      "skills/_workflows/flow.md": flow,
      "skills/ops/old/SKILL.md": edited,
      "skills/ops/old/data/a.bin": "\0\xff",
    });
  });

  test("finds a file whose name the disk spells with combining marks", async () => {
    const { library, pathOf } = shelve({
      ...skillsAt("skills/a"),
      "skills/a/cafe\u0301.md": "old",
    });
    await library.save({ name: "a", file: "caf\u00e9.md", content: "new", seen: sha256("old") });
    expect(fs.readFileSync(pathOf("skills/a/cafe\u0301.md"), "utf8")).toBe("new");
  });

  test("lets one of two writers win, and shows the other what it wrote", async () => {
    const { library, open, pathOf } = shelve(skillsAt("skills/a"));
    const seen = await hashOf(library, "a");
    const results = await Promise.all(
      ["One.", "Two."].map((body) =>
        open().save({ name: "a", content: skillMd("a", { body }), seen }),
      ),
    );
    expect(results.map(({ status }) => status).sort()).toEqual(["conflict", "updated"]);
    expect(results.find(({ status }) => status === "conflict").content).toBe(
      fs.readFileSync(pathOf("skills/a/SKILL.md"), "utf8"),
    );
  });

  test.each([
    ["name-invalid", { name: "../up" }],
    ["name-invalid", { name: "Upper" }],
    ["name-taken", { name: "ops" }],
    ["name-mismatch", { name: "new", content: skillMd("other") }],
    ["header-missing", { name: "new", content: "# Only a body" }],
    ["not-own-skill", { name: "hand" }],
    ["not-own-skill", { name: "linked" }],
    ["path-invalid", { name: "a", file: "../../x.md" }],
    ["path-invalid", { name: "a", file: "out/x.md" }],
    ["path-invalid", { name: "a", file: ".git/config" }],
    ["path-invalid", { name: "a", file: "docs/Notes.md" }],
    ["path-invalid", { name: "a", file: "Docs/more.md" }],
    ["path-invalid", { name: "a", file: "docs" }],
    ["path-invalid", { name: "a", file: "docs/notes.md/x" }],
    ["path-invalid", { name: "a", file: "lost" }],
  ])("refuses with %s: %j", async (code, request) => {
    const { library, project } = shelve({
      ...skillsAt("skills/ops/a", ".claude/skills/hand", "vendor/linked"),
      "skills/linked": { link: "../vendor/linked" },
      "skills/ops/a/out": { link: "../../../vendor" },
      "skills/ops/a/lost": { link: "../../../absent" },
      "skills/ops/a/docs/notes.md": "",
    });
    const before = snapshot(project);
    await expect(
      library.save({ content: skillMd(request.name), seen: null, ...request }),
    ).rejects.toMatchObject({ code });
    expect(snapshot(project)).toEqual(before);
  });
});

describe("annotate", () => {
  test("writes to an own skill's header, and keeps the rest of the file", async () => {
    const text = skillMd("a", { header: "# Keep me" }).replaceAll("\n", "\r\n");
    const { library, pathOf } = shelve({ "skills/a/SKILL.md": text });
    const changes = {
      active: false,
      category: "ops: night",
      priority: 2,
      triggerPhrases: ["ship, now"],
    };
    expect(await library.annotate("a", changes)).toMatchObject({ status: "written" });
    expect((await library.read()).get("a")).toMatchObject({ ...changes, warnings: [] });
    expect(fs.readFileSync(pathOf("skills/a/SKILL.md"), "utf8")).toMatch(
      /# Keep me\r\n.*---\r\n# a\r\n$/s,
    );
    await library.annotate("a", { category: null, active: true });
    expect((await library.read()).get("a")).toMatchObject({
      category: null,
      active: true,
      priority: 2,
    });
    await expect(library.annotate("a", { priority: "high" })).rejects.toMatchObject({
      code: "changes-invalid",
    });
  });

  test("leaves other skills' bytes alone, and outlasts the database", async () => {
    const { library, open, project, pathOf } = shelve(skillsAt(".claude/skills/a"));
    const before = snapshot(project);
    expect(await library.annotate("a", { triggerPhrases: ["zebra"] })).toMatchObject({
      status: "recorded",
    });
    await library.sync();
    library.close();
    fs.rmSync(pathOf("~/.skillberth/library.db"));
    expect(await (await open().read()).search("zebra")).toHaveLength(1);
    expect(tracked(project)).toEqual(before);
  });

  test.each([
    ["index", "mine"],
    ["file", "theirs"],
  ])("reports a change on both sides until the %s is preferred", async (prefer, category) => {
    const { library, add, pathOf } = shelve(skillsAt("skills/a"));
    const seen = await hashOf(library, "a");
    const theirs = skillMd("a", { header: "category: theirs", body: "Edited." });
    add({ "skills/a/SKILL.md": theirs });
    expect(await library.annotate("a", { category: "mine" }, seen)).toMatchObject({
      status: "conflict",
    });
    expect((await library.sync()).headers).toMatchObject([{ status: "conflict" }]);
    expect(fs.readFileSync(pathOf("skills/a/SKILL.md"), "utf8")).toBe(theirs);
    await library.sync({ prefer });
    expect((await library.read()).get("a").category).toBe(category);
    expect((await library.load("a")).body).toBe("Edited.");
    expect((await library.sync()).headers).toEqual([]);
  });
});

describe("sync --restore", () => {
  const files = {
    ...skillsAt("skills/ops/a", ".claude/skills/hand"),
    "skills/ops/a/run.sh": { executable: "echo" },
    "skills/_workflows/flow.md": skillMd("flow"),
  };

  test("brings back deleted own skills whole, even without the database", async () => {
    const { library, add, pathOf } = shelve(files);
    await library.read();
    add({ "skills/ops/a/late.txt": "Added since." });
    await library.sync();
    const before = snapshot(pathOf("skills"));
    library.close();
    for (const path of ["skills", ".claude", "~/.skillberth/library.db"])
      fs.rmSync(pathOf(path), { recursive: true });
    expect((await library.sync()).deleted).toMatchObject([
      { name: "a", status: "missing" },
      { name: "flow", status: "missing" },
    ]);
    expect(await library.sync({ restore: true })).toMatchObject({ skills: 2 });
    expect(snapshot(pathOf("skills"))).toEqual(before);
  });

  test("replaces no file that is still there", async () => {
    const { library, add, pathOf } = shelve(files);
    await library.read();
    add({ "skills/ops/a/run.sh": "newer" });
    fs.rmSync(pathOf("skills/ops/a/SKILL.md"));
    await library.sync({ restore: ["a"] });
    expect(snapshot(pathOf("skills/ops/a"))).toEqual({
      "SKILL.md": skillMd("a"),
      "run.sh": { executable: "newer" },
    });
  });

  test("takes no moved, archived or forgotten skill for deleted", async () => {
    const { library, pathOf } = shelve({ ...files, ...skillsAt("skills/gone") });
    await library.read();
    fs.renameSync(pathOf("skills/ops/a"), pathOf("skills/a"));
    await library.archive("flow");
    fs.rmSync(pathOf("skills/gone"), { recursive: true });
    await library.sync({ forget: ["gone"] });
    expect((await library.sync({ restore: true })).deleted).toEqual([]);
    await expect(library.sync({ restore: ["gone"] })).rejects.toMatchObject({
      code: "snapshot-missing",
    });
  });

  test("refuses a snapshot that has changed", async () => {
    const { library, add, pathOf } = shelve(skillsAt("skills/a"));
    await library.read();
    const copy = Object.keys(snapshot(pathOf("~/.skillberth/snapshots"))).find((path) =>
      path.endsWith(".tree"),
    );
    add({ [`~/.skillberth/snapshots/${copy}`]: "rot" });
    fs.rmSync(pathOf("skills/a"), { recursive: true });
    expect((await library.sync({ restore: true })).deleted).toMatchObject([
      { status: "missing", error: { code: "snapshot-corrupt" } },
    ]);
  });
});

test("archive and restore never delete or overwrite, and the count survives", async () => {
  const version = (body: string) => ({ "skills/_agents/a/SKILL.md": skillMd("a", { body }) });
  const { library, add, pathOf } = shelve({
    ...version("First."),
    ...skillsAt(".claude/skills/hand"),
  });
  await library.load("a");
  await library.archive("a");
  expect((await library.read()).find("a")).toBeNull();
  add(version("Second."));
  await expect(library.restore("a")).rejects.toMatchObject({ code: "name-taken" });
  expect(await library.archive("a")).toMatchObject({ to: pathOf("skills/_archive/_agents/a~2") });

  await library.restore("a");
  expect(snapshot(pathOf("skills"))).toEqual({
    "_agents/a/SKILL.md": skillMd("a", { body: "Second." }),
    "_archive/_agents/a/SKILL.md": skillMd("a", { body: "First." }),
  });
  expect((await library.read()).get("a").loads).toBe(1);
  await expect(library.archive("hand")).rejects.toMatchObject({ code: "not-own-skill" });
});
