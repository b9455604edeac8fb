// Files as the first release wrote them. Every later release must still open them.
import fs from "node:fs";
import { join } from "node:path";
import { PLACED_FORMAT, readStored } from "@skillberth/standing";
import { JOURNAL_FORMAT, readDocument } from "@skillberth/workspace";
import { expect, it } from "vitest";
import { REPOSITORY } from "../../../test/support/sandbox.js";
import { backupsFolder, listBackups } from "../src/backups.js";
import { project } from "./support.js";

const SAMPLES = join(REPOSITORY, "test", "samples", "install");

it("opens the stored sample of each format", () => {
  const box = project();
  const { workspace, scope } = box.options;
  fs.cpSync(join(SAMPLES, "lock.json"), box.at(".skillberth/lock.json"));
  const { demo } = box.lock();
  expect(demo).toMatchObject({ version: "1.0.0", executable: ["run.sh"], mode: "copy" });

  const stored = readStored(SAMPLES, demo?.digest ?? "");
  expect(stored?.tree.files.map(({ path }) => path)).toEqual(["SKILL.md", "run.sh"]);
  expect(stored?.arrivals).toMatchObject([{ name: "demo", origin: { kind: "git" } }]);

  const backup = join(backupsFolder(workspace, scope), "demo", "1", "backup.json");
  fs.cpSync(join(SAMPLES, "backup.json"), backup);
  expect(listBackups(workspace, scope, "demo")).toMatchObject([{ action: "remove", entry: demo }]);

  expect(readDocument(JOURNAL_FORMAT, join(SAMPLES, "journal.json"))?.moves).toHaveLength(1);
  const placed = readDocument(PLACED_FORMAT, join(SAMPLES, "placed.json"));
  expect(placed?.digests).toEqual({ demo: demo?.digest });
});
