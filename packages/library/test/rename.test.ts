import { expect, test } from "vitest";
import { shelve } from "../../../test/support/place.js";
import { skillMd, snapshot } from "../../../test/support/sandbox.js";

const FILES = {
  "skills/pilot/SKILL.md": skillMd("pilot").replaceAll("\n", "\r\n"),
  "skills/pilot/chart.md": "Depths\n",
  "skills/captain/SKILL.md": skillMd("captain", { header: "dependencies:\n  skills: [pilot]" }),
  "skills/_workflows/rounds.md": skillMd("rounds"),
  "skills/cargo/notes.txt": "No skill\n",
  "elsewhere/tug/SKILL.md": skillMd("tug"),
  ".claude/skills/tug": { link: "../../elsewhere/tug" },
};

test("a rename changes the header's name and the folder, and says what still asks for the old one", async () => {
  const { library, pathOf } = shelve(FILES);
  const { warnings } = await library.rename(pathOf("skills/pilot/SKILL.md"), "guide");
  expect(warnings).toEqual(["captain still asks for pilot."]);
  expect(snapshot(pathOf("skills/guide"))).toEqual({
    "SKILL.md": FILES["skills/pilot/SKILL.md"].replace("name: pilot", "name: guide"),
    "chart.md": "Depths\n",
  });
  await library.rename(pathOf("skills/_workflows/rounds.md"), "patrol");
  expect((await library.read()).get("patrol").entry).toBe(pathOf("skills/_workflows/patrol.md"));
  expect(await library.deleted()).toEqual([]);
});

test.each([
  ["skills/pilot", "../out", "name-invalid"],
  ["skills/pilot", "rounds", "name-taken"],
  ["skills/pilot", "cargo", "name-taken"],
  [".claude/skills/tug", "barge", "not-renamable"],
])("%s is not renamed to %s", async (folder, name, code) => {
  const { library, pathOf } = shelve(FILES);
  const files = () => ["skills", "elsewhere"].map((top) => snapshot(pathOf(top)));
  const before = files();
  await expect(library.rename(pathOf(`${folder}/SKILL.md`), name)).rejects.toMatchObject({ code });
  expect(files()).toEqual(before);
});

test("use follows a rename, but not that of a namesake which never had it", async () => {
  const { library, pathOf } = shelve({
    "skills/pilot/SKILL.md": skillMd("pilot"),
    "skills/twin/SKILL.md": skillMd("pilot", { body: "The other\n" }),
    ".claude/skills/drifter/SKILL.md": skillMd("drifter"),
  });
  await library.load("pilot");
  await library.annotate("drifter", { category: "sea" });
  await library.rename(pathOf("skills/twin/SKILL.md"), "twin");
  await library.rename(pathOf("skills/pilot/SKILL.md"), "guide");
  await library.rename(pathOf(".claude/skills/drifter/SKILL.md"), "raft");
  const catalogue = await library.read();
  expect(["guide", "twin"].map((name) => catalogue.get(name).loads)).toEqual([1, 0]);
  expect(catalogue.get("raft").category).toBe("sea");
});
