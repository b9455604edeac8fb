import fs from "node:fs";
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { expect, test } from "vitest";
import { shelve, skillsAt } from "../../../test/support/place.js";
import { REPOSITORY } from "../../../test/support/sandbox.js";

const ANNOTATIONS = "~/.skillberth/annotations.json";
const ENTRY = "skills/sample/SKILL.md";

/** A specimen, with its paths moved into the test's project. */
function specimen(name: string, project = "") {
  const text = fs.readFileSync(join(REPOSITORY, "test/samples/library", name), "utf8");
  return text.replace(/"\/project\/(.*?)"/g, (_, path) => JSON.stringify(join(project, path)));
}

function withSnapshot(edit = (record: string) => record) {
  const box = shelve();
  const keys = [box.pathOf("skills"), box.pathOf(ENTRY)].map((path) => sha256(path).slice(0, 16));
  const folder = `~/.skillberth/snapshots/${keys.join("/")}`;
  const record = specimen("snapshot.json", box.project);
  box.add({
    [`${folder}/snapshot.json`]: edit(record),
    [`${folder}/${JSON.parse(record).digest.slice(7, 23)}/SKILL.md`]:
      specimen("snapshot-entry.txt"),
  });
  return box;
}

const FAULTS: [string, (text: string) => string][] = [
  ["corrupt", (text) => text.slice(0, 40)],
  ["too-new", (text) => text.replace('"formatVersion": 1', '"formatVersion": 9')],
];

test("annotations of version 1 still apply, and a waiting one is still written", async () => {
  const { library, add, project, pathOf } = shelve(skillsAt(".claude/skills/theirs"));
  add({
    [ENTRY]: specimen("snapshot-entry.txt"),
    [ANNOTATIONS]: specimen("annotations.json", project),
  });
  expect((await library.read()).get("theirs")).toMatchObject({
    active: false,
    category: "ops",
    priority: 3,
    tags: ["slow"],
    triggerPhrases: ["ship it"],
  });
  await library.sync();
  expect(fs.readFileSync(pathOf(ENTRY), "utf8")).toContain("category: docs");
});

test.each(FAULTS)("annotations that are %s are not read as none", async (fault, edit) => {
  const { library } = shelve({ [ANNOTATIONS]: edit(specimen("annotations.json")) });
  await expect(library.read()).rejects.toMatchObject({ code: `annotations-${fault}` });
});

test("a snapshot of version 1 still restores its skill", async () => {
  const { library, pathOf } = withSnapshot();
  await library.sync({ restore: true });
  expect(fs.readFileSync(pathOf(ENTRY), "utf8")).toBe(specimen("snapshot-entry.txt"));
});

test.each(FAULTS)("a snapshot that is %s is reported", async (_, edit) => {
  const { library } = withSnapshot(edit);
  expect((await library.sync({ restore: true })).deleted).toEqual([]);
  expect(library.warnings).toEqual([expect.stringContaining("snapshot.json")]);
});
