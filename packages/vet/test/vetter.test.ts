import fs from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createVetter } from "@skillberth/vet";
import { expect, it } from "vitest";
import { REPOSITORY, scratch, snapshot } from "../../../test/support/sandbox.js";
import { threadReports } from "../../../test/support/threads.js";
import { treeOf } from "./support.js";

const tree = treeOf({ "a.sh": "jq ." });

it("reuses a report for the same digest and rules, and remakes a damaged one", async () => {
  const cacheDir = scratch();
  const report = await createVetter({ cacheDir }).vet(tree);
  const entry = join(cacheDir, Object.keys(snapshot(cacheDir))[0] as string);
  const marked = { ...report, capabilities: [] };
  fs.writeFileSync(entry, JSON.stringify({ formatVersion: 1, report: marked }));
  expect(await createVetter({ cacheDir }).vet(tree)).toEqual(marked);

  const teamRules = [
    { id: "mine", pattern: "absent", severity: "note" as const, message: "Found." },
  ];
  expect(await createVetter({ cacheDir, teamRules }).vet(tree)).toEqual(report);
  for (const damaged of [
    '{"formatVersion":1,"rep',
    JSON.stringify({ formatVersion: 2, report: marked }),
  ]) {
    fs.writeFileSync(entry, damaged);
    expect(await createVetter({ cacheDir }).vet(tree)).toEqual(report);
  }
});

it("reads the stored sample of a cached report", async () => {
  const cacheDir = scratch();
  await createVetter({ cacheDir }).vet(tree);
  const entry = join(cacheDir, Object.keys(snapshot(cacheDir))[0] as string);
  fs.copyFileSync(join(REPOSITORY, "test/samples/vet-cache.json"), entry);
  expect((await createVetter({ cacheDir }).vet(tree)).findings).toMatchObject([{ rule: "sample" }]);
});

it("works when the cache cannot be written", async () => {
  const cacheDir = join(scratch({ file: "" }), "file");
  expect((await createVetter({ cacheDir }).vet(tree)).verdict).toBe("pass");
});

it.skipIf(availableParallelism() < 2)(
  "does the work itself when its thread cannot start, and says so",
  async () => {
    // From source there is no built worker to load.
    const closed = threadReports();
    const vetter = createVetter({ cacheDir: null });
    const trees = Array.from({ length: 12 }, (_, index) =>
      treeOf({ "a.txt": `${index} `.repeat(80_000) }),
    );
    const reports = await Promise.all(trees.map((one) => vetter.vet(one)));
    await vetter.close();
    expect(reports.map(({ digest }) => digest)).toEqual(trees.map(({ digest }) => digest));
    expect(closed).toMatchObject([{ answered: 0, fault: { code: "MODULE_NOT_FOUND" } }]);
  },
);
