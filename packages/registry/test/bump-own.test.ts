import { bumpAll, bumpChanged, bumpNamed } from "@skillberth/registry";
import { expect, test } from "vitest";
import { skillMd, tracked, write } from "../../../test/support/sandbox.js";
import { differing, MIXED_LIBRARY } from "../../../test/support/strangers.js";
import { bench, failure } from "./support.js";

const steps = ({ skills }) => skills.map(({ name, from, to }) => `${name} ${from} ${to}`);

test.each(["cloned", "linked"])("a skill that was %s into skills/ is refused", async (name) => {
  const { options, project } = bench(MIXED_LIBRARY);
  const before = tracked(project);
  await expect(bumpNamed(name, { ...options, release: "patch" })).rejects.toMatchObject(
    failure("not-own-skill"),
  );
  expect(tracked(project)).toEqual(before);
});

test("all own skills are bumped, and one with no usable version gets its first", async () => {
  const { options, project } = bench({
    ...MIXED_LIBRARY,
    "skills/bare/SKILL.md": skillMd("bare"),
    "skills/wordy/SKILL.md": skillMd("wordy", { header: "version: latest" }),
    "skills/torn/SKILL.md": "---\nname: torn\n",
  });
  const before = tracked(project);
  const preview = await bumpAll({ ...options, release: "minor", dryRun: true });
  expect(tracked(project)).toEqual(before);

  const report = await bumpAll({ ...options, release: "minor" });
  expect(report).toEqual(preview);
  expect(steps(report)).toEqual(["bare null 0.1.0", "mine 1.0.0 1.1.0", "wordy latest 0.1.0"]);
  expect(report.failed).toMatchObject([{ name: "torn" }]);
  expect(report.skipped).toMatchObject([{ name: "cloned" }, { name: "linked" }]);
  expect(differing(before, tracked(project))).toEqual(
    ["bare", "mine", "wordy"].map((name) => `skills/${name}/SKILL.md`),
  );
});

test("a published skill that became a clone is named, and not bumped for its changes", async () => {
  const { options, project, author, publish } = bench();
  for (const name of ["kept", "swapped"]) author(name, "1.0.0");
  await publish({ ownershipOf: () => "project" });
  for (const name of ["kept", "swapped"]) author(name, "1.0.0", "Changed.");
  write(project, { "skills/swapped/.git/HEAD": "" });
  const report = await bumpChanged({ ...options, release: "patch" });
  expect(steps(report)).toEqual(["kept 1.0.0 1.0.1"]);
  expect(report).toMatchObject({ known: true, failed: [], skipped: [{ name: "swapped" }] });
});
