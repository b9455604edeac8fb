import { applyPlan, planDisable, planRemove } from "@skillberth/install";
import { audit } from "@skillberth/review";
import { expect, onTestFinished, test } from "vitest";
import { skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { project } from "../../install/test/support.js";
import { openLibrary } from "../src/index.js";

async function installed(...names: string[]) {
  const box = project(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillMd(name)])));
  await box.install();
  const library = openLibrary(box.options.workspace);
  onTestFinished(() => library.close());
  const hintFor = (name: string) =>
    library.restore(name).catch(({ code, hint }) => `${code}: ${hint}`);
  return { ...box, library, hintFor };
}

test("restoring a skill that is not own names the way back that fits, and changes nothing", async () => {
  const box = await installed("banned", "gone", "off", "removed", "well");
  const { options, hintFor } = box;
  await applyPlan(await planDisable(["off"], options));
  await applyPlan(await planRemove(["removed"], options));
  box.drop(box.at(".claude/skills/gone"));
  box.policy("blacklist", { entries: [{ name: "banned", reason: "Bad" }] });
  await audit(options.workspace, { quarantine: true });
  const before = snapshot(box.project);

  expect(await hintFor("banned")).toContain("`skillberth audit --restore banned`");
  expect(await hintFor("gone")).toContain("missing. `skillberth install` puts");
  expect(await hintFor("off")).toContain("`skillberth enable off`");
  expect(await hintFor("removed")).toContain("removed. `skillberth rollback removed`");
  expect(await hintFor("well")).toMatch(/^skill-not-found: well is installed.*install --overwrite/);
  expect(await hintFor("other")).toContain("with `skillberth restore`");
  expect(snapshot(box.project)).toEqual(before);
});

test("a damaged lock is a warning there, not the answer", async () => {
  const { project, library, hintFor } = await installed("one");
  write(project, { ".skillberth/lock.json": "{" });
  expect(await hintFor("one")).toMatch(/^skill-not-found/);
  expect(library.warnings.join()).toContain("lock.json");
});
