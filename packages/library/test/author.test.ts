import { basename } from "node:path";
import { checkVersion, chooseExports, migrateSkills, validateSkills } from "@skillberth/library";
import { expect, test } from "vitest";
import { place } from "../../../test/support/place.js";
import { tracked } from "../../../test/support/sandbox.js";
import { differing, MIXED_LIBRARY } from "../../../test/support/strangers.js";

const names = (items: { path: string }[]) => items.map(({ path }) => basename(path));

function mixed() {
  const box = place(MIXED_LIBRARY);
  const before = tracked(box.project);
  return { ...box, changed: () => differing(before, tracked(box.project)) };
}

test.each([[[]], [["skills"]], [["mine", "cloned", "linked"]]])(
  "of %j, only the own skill is fixed or migrated",
  async (paths) => {
    const fixing = mixed();
    const fixed = await validateSkills(fixing.workspace, { paths, fix: true });
    expect(fixed.skills).toHaveLength(3);
    expect(names(fixed.leftAlone).sort()).toEqual(["cloned", "linked"]);
    expect(fixing.changed()).toEqual(["skills/mine/SKILL.md"]);

    const { workspace, changed } = mixed();
    const { skipped } = await migrateSkills(workspace, { paths, to: "standard", author: "Team" });
    expect(names(skipped).sort()).toEqual(["cloned", "linked"]);
    expect(changed()).toEqual(["skills/mine/SKILL.md"]);
  },
);

test("a clone is refused by its name, and changed when its own path is given", async () => {
  const { workspace, changed } = mixed();
  await expect(
    migrateSkills(workspace, { paths: ["cloned"], to: "standard" }),
  ).rejects.toMatchObject({ code: "not-own-skill" });
  await validateSkills(workspace, { paths: ["skills/cloned"], fix: true });
  expect(changed()).toEqual(["skills/cloned/SKILL.md"]);
});

test("of a library's skills, only the own ones are signed", async () => {
  const { workspace, pathOf } = mixed();
  expect((await chooseExports(workspace, { all: true })).paths).toHaveLength(3);
  const { paths, skipped } = await chooseExports(workspace, { all: true, signed: true });
  expect([paths, names(skipped)]).toEqual([[pathOf("skills/mine")], ["cloned", "linked"]]);
  for (const word of ["cloned", "linked", "skills/cloned", "skills/linked"]) {
    await expect(chooseExports(workspace, { paths: [word], signed: true })).rejects.toMatchObject({
      code: "not-own-skill",
    });
  }
  const outside = await chooseExports(workspace, { paths: ["vendor/linked"], signed: true });
  expect(outside.paths).toEqual([pathOf("vendor/linked")]);
});

test("a clone is not compared with a registry as if it could be published", async () => {
  await expect(checkVersion(mixed().workspace, "cloned")).rejects.toMatchObject({
    code: "not-own-skill",
  });
});
