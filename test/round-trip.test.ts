// Whatever files a skill holds, every route carries them unchanged.
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createFile, digestOf, readFolder, writeFiles, writeZip } from "@skillberth/bundle";
import { packBundle, prepareExport } from "@skillberth/export";
import { applyPlan, planInstall, readLock } from "@skillberth/install";
import { openWorkspace } from "@skillberth/workspace";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commit, sandbox, skillMd, snapshot } from "./support/sandbox.js";

const part = fc.string({
  unit: fc.constantFrom(..."aZ9 _-#%'&é说😀\uff5e"),
  minLength: 1,
  maxLength: 6,
});
const content = fc.oneof(
  fc.uint8Array({ maxLength: 300 }),
  fc.constantFrom("a\r\nb\r\n", "\ufeffa\n", "$Id$\n").map((text) => Buffer.from(text)),
);
const skillFiles = fc
  .array(fc.tuple(fc.constantFrom("", ".hidden/", "a/b c/"), part, content, fc.boolean()), {
    maxLength: 8,
  })
  .map((files) => [
    createFile("SKILL.md", skillMd("demo")),
    ...files.map(([folder, name, bytes, executable], index) =>
      createFile(`${folder}${name}${index}.dat`, Buffer.from(bytes), executable),
    ),
  ]);

/** Installs into a new project, and returns what arrived and the digest in its lock. */
async function installed(source: string) {
  const { surroundings, project } = sandbox();
  const workspace = openWorkspace(surroundings);
  const scope = workspace.project;
  const approve = { reason: "Made here", reviewer: "Test" };
  await applyPlan(
    await planInstall(source, { workspace, scope, agents: ["claude-code"], approve }),
  );
  const files = snapshot(join(project, ".claude/skills/demo"));
  return { files, digest: readLock(scope).get("demo")?.digest };
}

test("a folder, its ZIP, its commit and its bundle all install the same files under one digest", async () => {
  await fc.assert(
    fc.asyncProperty(skillFiles, async (files) => {
      const { root } = sandbox();
      const [repository, zip, bundle] = ["repository", "plain.zip", "bundle.zip"].map((name) =>
        join(root, name),
      );
      const folder = join(repository, "demo");
      writeFiles(files, folder);
      commit(repository, {});
      fs.writeFileSync(zip, await writeZip(files));
      fs.writeFileSync(bundle, await packBundle(await prepareExport(folder, { root: repository })));

      const expected = { files: snapshot(folder), digest: digestOf(files) };
      expect(readFolder(folder).digest).toBe(expected.digest);
      for (const source of [folder, zip, pathToFileURL(repository).href, bundle]) {
        expect(await installed(source), source).toEqual(expected);
      }
    }),
    { seed: 9, numRuns: 8 },
  );
});
