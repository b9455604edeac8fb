import fs from "node:fs";
import { join } from "node:path";
import { openLibrary } from "@skillberth/library";
import { openWorkspace } from "@skillberth/workspace";
import { describe, expect, onTestFinished, test } from "vitest";
import { firstRelease } from "../../../test/support/first-release.js";
import { place, skillsAt } from "../../../test/support/place.js";
import { snapshot, write } from "../../../test/support/sandbox.js";

const FILES = skillsAt("skills/a", ".claude/skills/theirs");

function libraryAt({ surroundings }: ReturnType<typeof place>, cwd: string) {
  const library = openLibrary(openWorkspace({ ...surroundings, cwd }));
  onTestFinished(() => library.close());
  return library;
}

function rename({ root, project }: ReturnType<typeof place>) {
  const moved = join(root, "renamed");
  fs.renameSync(project, moved);
  return moved;
}

const deleteFolder = (path: string) => fs.rmSync(path, { recursive: true });

describe("a project whose folder is renamed", () => {
  test("keeps its counts, annotations and snapshots, and a newcomer gets none", async () => {
    const box = place(FILES);
    const library = libraryAt(box, box.project);
    await library.load("a");
    await library.annotate("theirs", { category: "ops" });
    const { firstSeen } = (await library.read()).get("a");
    const moved = rename(box);
    const after = libraryAt(box, moved);
    expect((await after.read()).get("a")).toMatchObject({ loads: 1, firstSeen });
    await after.load("a");

    write(box.project, { ...FILES, ".skillberth/config.json": "{}", "skills/a/other.md": "" });
    const newcomer = libraryAt(box, box.project);
    expect((await newcomer.read()).get("a").loads).toBe(0);
    expect((await newcomer.read()).get("theirs").category).toBeNull();
    await newcomer.sync();

    expect((await after.read()).get("a").loads).toBe(2);
    expect((await after.read()).get("theirs").category).toBe("ops");
    const before = snapshot(join(moved, "skills"));
    deleteFolder(join(moved, "skills"));
    await after.restore("a");
    expect(snapshot(join(moved, "skills"))).toEqual(before);
  });

  test("is not what a copy is: that one leaves the original's snapshot and count alone", async () => {
    const box = place(FILES);
    const library = libraryAt(box, box.project);
    await library.load("a");
    const before = snapshot(box.pathOf("skills"));
    const copy = join(box.root, "copy");
    fs.cpSync(box.project, copy, { recursive: true });
    write(copy, { "skills/a/other.md": "" });
    await libraryAt(box, copy).load("a");
    await libraryAt(box, copy).sync();

    deleteFolder(box.pathOf("skills"));
    await library.restore("a");
    expect(snapshot(box.pathOf("skills"))).toEqual(before);
    expect((await library.read()).get("a").loads).toBe(1);
  });
});

test("reading writes nothing in a project, and loading makes no plain folder one", async () => {
  const box = place(FILES);
  await libraryAt(box, box.project).read();
  expect(snapshot(box.project)).toEqual(FILES);

  const plain = write(join(box.root, "plain"), FILES);
  const library = libraryAt(box, plain);
  await library.load("a");
  await library.sync();
  expect(fs.readdirSync(plain).sort()).toEqual([".claude", "skills"]);
  expect((await library.read()).get("a").loads).toBe(1);
});

test("a snapshot outlasts the cache", async () => {
  const box = place(FILES);
  const library = libraryAt(box, box.project);
  await library.sync();
  fs.rmSync(box.pathOf("~/.skillberth/cache"), { recursive: true, force: true });
  deleteFolder(box.pathOf("skills"));
  expect(await library.deleted()).toMatchObject([{ name: "a", to: box.pathOf("skills/a") }]);
  await library.restore("a");
  expect(snapshot(box.project)).toMatchObject(FILES);
});

describe("what the first release stored", () => {
  test.each(["where it was", "after a move"])("opens whole %s", async (when) => {
    const box = firstRelease();
    const skills = snapshot(box.pathOf("skills"));
    for (const folder of ["ops", "_workflows"]) deleteFolder(box.pathOf(`skills/${folder}`));
    await libraryAt(box, box.project).load("notes");
    const project = when === "after a move" ? rename(box) : box.project;

    const library = libraryAt(box, project);
    expect((await library.sync({ restore: true })).deleted).toMatchObject([
      { name: "deploy", status: "restored" },
      { name: "flow", status: "restored" },
    ]);
    expect(snapshot(join(project, "skills"))).toEqual(skills);
    const catalogue = await library.read();
    expect(["deploy", "notes"].map((name) => catalogue.get(name).loads)).toEqual([2, 2]);
    expect(catalogue.get("theirs").category).toBe("ops");
    expect(library.warnings).toEqual([]);

    const kept = Object.keys(snapshot(box.pathOf("~/.skillberth/snapshots")));
    expect(kept.filter((path) => path.endsWith("snapshot.json"))).toHaveLength(3);
    expect(kept.filter((path) => path.endsWith(".tree"))).toHaveLength(3);
  });
});
