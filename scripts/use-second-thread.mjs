// Run in a project that has @skillberth/vet or @skillberth/export installed, with that name as its
// argument. It fails unless the worker script in that package answers jobs.
import assert from "node:assert/strict";
import { subscribe } from "node:diagnostics_channel";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { resolve } from "node:path";

os.availableParallelism = () => 2;
syncBuiltinESMExports();

const skillMd = (index, body) => `---\nname: s${index}\ndescription: A skill.\n---\n${body}`;

const BATCHES = {
  async "@skillberth/vet"({ createVetter }) {
    const { createFile, createTree } = await import("@skillberth/bundle");
    const vetter = createVetter({ cacheDir: null });
    for (let index = 0; index < 10; index++) {
      const text = skillMd(index, "Some ordinary words.\n".repeat(7000));
      await vetter.vet(createTree([createFile("SKILL.md", text)]));
    }
    await vetter.close();
  },
  async "@skillberth/export"({ exportSkills }) {
    const { openWorkspace } = await import("@skillberth/workspace");
    const paths = Array.from({ length: 200 }, (_, index) => resolve("skills", `s${index}`));
    for (const [index, path] of paths.entries()) {
      fs.mkdirSync(path, { recursive: true });
      fs.writeFileSync(resolve(path, "SKILL.md"), skillMd(index, "Words.\n"));
    }
    const workspace = openWorkspace({ cwd: process.cwd(), home: os.homedir(), env: {} });
    for await (const { error } of exportSkills(workspace, { paths, dryRun: true }))
      assert.ifError(error);
  },
};

const reports = [];
subscribe("skillberth:thread:closed", (report) => reports.push(report));
const name = process.argv[2];
await BATCHES[name](await import(name));

assert.equal(reports.length, 1, "no thread was started");
assert.ifError(reports[0].fault);
assert.ok(reports[0].answered > 0, "the thread answered no job");
