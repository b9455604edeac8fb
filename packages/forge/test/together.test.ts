// Changes that belong together are made together, or not at all.
import fs from "node:fs";
import { bumpNamed } from "@skillberth/registry";
import { recover } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import { crash } from "../../../test/support/faults.js";
import { firstRelease } from "../../../test/support/first-release.js";
import { snapshot, tracked, write } from "../../../test/support/sandbox.js";
import {
  commitDraft,
  listDrafts,
  readHistory,
  recordRun,
  requireDraft,
  restoreSkill,
  retireSkill,
  reviewDraft,
  reviseSkill,
} from "../src/index.js";
import { edit, forged, project, refusal } from "./support.js";

const name = "pack-logs";
const REVISION = { name, failure: "It broke.", evidence: ["work.log"], step: "1" };
const events = (workspace) => readHistory(workspace).entries.map(({ event }) => event);

function commit(workspace, wanted: string) {
  const draft = requireDraft(workspace, wanted);
  const { digest } = reviewDraft(workspace, draft).tree;
  return commitDraft(workspace, draft, { digest, scoredBy: "Team" });
}

const CHANGES = {
  retire:
    async ({ workspace }) =>
    () =>
      retireSkill(workspace, { name }),
  bump:
    async ({ workspace }) =>
    () =>
      bumpNamed(name, { workspace, release: "minor", notes: ["New"] }),
  async restore({ workspace }) {
    await retireSkill(workspace, { name });
    return () => restoreSkill(workspace, { name });
  },
  async "forge commit"({ workspace, at }) {
    const { draft } = await reviseSkill(workspace, { ...REVISION, evidence: [at("work.log")] });
    write(draft.path, { "scripts/run.sh": "tar cJf logs.txz logs\n", "scripts/new.sh": "true\n" });
    return () => commit(workspace, name);
  },
};

test.each(Object.entries(CHANGES))(
  "%s, cut short at each change to the project in turn, leaves all as it was",
  async (_, prepare) => {
    const box = project(forged());
    const change = await prepare(box);
    const before = tracked(box.project);
    const isInProject = (path: unknown) =>
      String(path).startsWith(box.project) &&
      !/local|mutex/.test(String(path).slice(box.project.length));
    let crashes = 0;
    for (;;) {
      let seen = 0;
      const isLast = (...paths: unknown[]) => paths.some(isInProject) && seen++ === crashes;
      if (!(await crash(change, isLast))) break;
      crashes++;
      await recover(box.workspace);
      expect(tracked(box.project)).toEqual(before);
    }
    expect(crashes).toBeGreaterThan(2);
    expect(tracked(box.project)).not.toEqual(before);
  },
);

test("a skill whose tombstone cannot be written is not retired, in the ledger or on disk", async () => {
  const { workspace, at } = project({
    ...forged(),
    "skills/_archive/TOMBSTONES.md": { link: "../../work.log" },
  });
  const before = snapshot(at("skills"));
  await expect(retireSkill(workspace, { name })).rejects.toEqual(refusal("link-refused"));
  expect(snapshot(at("skills"))).toEqual(before);
  expect(events(workspace)).toEqual([]);
});

test("one restore brings back a retired skill and a deleted one", async () => {
  const { workspace, at } = project(forged());
  const before = snapshot(at(`skills/${name}`));
  await retireSkill(workspace, { name });
  await restoreSkill(workspace, { name });
  fs.rmSync(at(`skills/${name}`), { recursive: true });
  expect(await restoreSkill(workspace, { name })).toMatchObject({ to: at(`skills/${name}`) });
  expect(snapshot(at(`skills/${name}`))).toEqual(before);
  expect(events(workspace)).toEqual(["skill_retired", "skill_restored"]);
});

test("a revision may change a mode and turn a file into a folder, and leaves the rest", async () => {
  const { workspace, at } = project({
    ...forged(),
    [`skills/${name}/data`]: "one",
    [`skills/${name}/node_modules/kept.js`]: "kept",
  });
  const { draft } = await reviseSkill(workspace, { ...REVISION, evidence: [at("work.log")] });
  fs.rmSync(`${draft.path}/data`);
  write(draft.path, { "data/first": "one" });
  fs.chmodSync(`${draft.path}/scripts/run.sh`, 0o755);
  await commit(workspace, name);
  expect(snapshot(at(`skills/${name}`))).toMatchObject({
    "data/first": "one",
    "scripts/run.sh": { executable: "tar czf logs.tgz logs\n" },
    "node_modules/kept.js": "kept",
  });
});

describe("a skill that has become a clone", () => {
  test("is not committed to, retired or recorded", async () => {
    const { workspace, at } = project(forged());
    const { draft } = await reviseSkill(workspace, { ...REVISION, evidence: [at("work.log")] });
    write(at(`skills/${name}`), { ".git/HEAD": "" });
    for (const attempt of [
      () => commitDraft(workspace, draft, { digest: "", scoredBy: "Team" }),
      () => retireSkill(workspace, { name }),
      () => recordRun(workspace, { name, outcome: "success" }),
    ]) {
      await expect(attempt()).rejects.toEqual(refusal("not-own-skill"));
    }
  });
});

test("the first release's drafts, ledger and archive are carried on", async () => {
  const { workspace, pathOf } = firstRelease();
  const ledger = () => fs.readFileSync(pathOf(".skillberth/ledger.jsonl"), "utf8");
  const written = ledger();
  expect(listDrafts(workspace).map((draft) => draft.name)).toEqual(["notes", "rotate-certs"]);
  edit(pathOf(".skillberth/drafts/notes/SKILL.md"), "Run the script", "Fetch the script");
  await commit(workspace, "notes");
  await restoreSkill(workspace, { name: "legacy" });

  expect(ledger().startsWith(written)).toBe(true);
  expect(events(workspace).sort()).toEqual([
    "run_recorded",
    "skill_restored",
    "skill_retired",
    "skill_revised",
  ]);
  expect(snapshot(pathOf("skills"))).toMatchObject({
    "notes/SKILL.md": expect.stringContaining("Fetch the script"),
    "legacy/SKILL.md": expect.stringContaining("Converts old invoices"),
  });
});
