// A registry as the first release wrote it. Every later release must still read it and add to it.
import fs from "node:fs";
import { join } from "node:path";
import { searchRegistry } from "@skillberth/registry";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../test/support/sandbox.js";
import { bench, failure } from "./support.js";

test("the stored sample of a folder registry is searched, read and published to", async () => {
  const { root, options, load, author, publish } = bench();
  const registry = join(root, "registry");
  fs.cpSync(join(REPOSITORY, "test", "samples", "registry"), registry, { recursive: true });

  const { skills } = await searchRegistry("sample", { ...options, registry });
  expect(skills).toMatchObject([{ name: "demo", version: "1.1.0" }]);
  expect((await load("demo", { registry })).tree.files).toMatchObject([
    { path: "CHANGELOG.md" },
    { path: "SKILL.md" },
    { path: "run.sh", executable: true },
  ]);
  await expect(load("demo@1.0.0", { registry })).rejects.toMatchObject(
    failure("release-yanked", /Superseded/),
  );

  author("demo", "1.2.0");
  expect(await publish({ registry })).toMatchObject([{ status: "published" }]);
  expect((await load("demo@~1.1", { registry })).header.version).toBe("1.1.0");
});
