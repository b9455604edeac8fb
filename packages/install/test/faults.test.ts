import fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it } from "vitest";
import { heal, inject, WRITES } from "../../../test/support/faults.js";
import { scratch, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import {
  applyPlan,
  planDisable,
  planEnable,
  planInstall,
  planRemove,
  planRestore,
  planRollback,
  planUpdate,
  recover,
} from "../src/index.js";
import { done, LINES, project } from "./support.js";

afterEach(heal);

async function edited() {
  const box = project({ "demo/SKILL.md": skillMd("demo"), "demo/a.md": LINES });
  await box.install();
  box.edit("demo", { "mine.md": "m", "node_modules/x.js": "x" });
  write(box.source, { "demo/a.md": "new" });
  return box;
}

describe("at each write in turn", () => {
  it.each([
    ["a crash", "update"],
    ["a full disk", "rollback"],
  ])("%s in a merging %s leaves all old or all new", async (fault, operation) => {
    const box = await edited();
    if (operation === "rollback") await box.update();
    const plan = () =>
      operation === "update" ? planUpdate([], box.options) : planRollback("demo", box.options);
    const start = join(scratch(), "start");
    fs.cpSync(box.root, start, { recursive: true });
    const [old, oldSkill] = [snapshot(box.project), box.installed("demo")];
    await done(plan());
    const [fresh, freshSkill] = [snapshot(box.project), box.installed("demo")];

    const outcomes = new Set<boolean>();
    for (let at = 1, calls = at; calls >= at - 1; at++) {
      box.drop(box.root);
      fs.cpSync(start, box.root, { recursive: true });
      const planned = await plan();
      calls = 0;
      // After a crash nothing more is written, not even to clean up.
      inject(WRITES, () => (fault === "a crash" ? ++calls >= at : ++calls === at) && "ENOSPC");
      await applyPlan(planned).catch(() => {});
      heal();
      expect([oldSkill, freshSkill, {}]).toContainEqual(box.installed("demo"));

      // The crashed process is this one, so its ticket would look alive.
      box.drop(box.at(".skillberth/lock.mutex"));
      await recover(box.options.workspace);
      const after = Object.entries(snapshot(box.project)).filter(
        ([path]) => fault === "a crash" || !path.includes("-staging-"),
      );
      expect([old, fresh]).toContainEqual(Object.fromEntries(after));
      const isNew = box.installed("demo")["a.md"] === freshSkill["a.md"];
      outcomes.add(isNew);
      await done(isNew ? planRollback("demo", box.options) : plan());
      expect(box.installed("demo")).toEqual(isNew ? oldSkill : freshSkill);
    }
    expect(outcomes.size).toBe(2);
  });
});

it("updates and rolls back when the agent's folder is a file system of its own", async () => {
  const box = await edited();
  const before = box.installed("demo");
  const isInside = (path: unknown) => String(path).startsWith(box.at(".claude/skills/"));
  inject(["renameSync"], (from, to) => isInside(from) !== isInside(to) && "EXDEV");
  await box.update();
  expect(box.installed("demo")).toEqual({ ...before, "a.md": "new" });
  await done(planRollback("demo", box.options));
  expect(box.installed("demo")).toEqual(before);
  expect(fs.readdirSync(box.at(".claude/skills"))).toEqual(["demo"]);
});

it("keeps the new copy, with a warning, when leftovers cannot be deleted", async () => {
  const box = await edited();
  const plan = await planUpdate([], box.options);
  inject(["rmSync"], (path) => /-staging-\w+$/.test(String(path)) && "EBUSY");
  expect((await applyPlan(plan)).warnings[0]).toContain("could not be deleted");
  expect(box.installed("demo")["a.md"]).toBe("new");
});

it.each([
  ["junction", "link", ["dir"]],
  ["copy", "copy", ["dir", "junction"]],
])("falls back to a %s when links are refused, and records %s", async (used, mode, refused) => {
  const box = project({ "SKILL.md": skillMd("demo") });
  const plan = await planInstall(box.source, { ...box.options, mode: "link" });
  inject(["symlinkSync"], (_target, _path, type) => refused.includes(String(type)) && "EPERM");
  expect((await applyPlan(plan)).skills.get("demo")?.fallbacks).toMatchObject([{ used }]);
  expect(box.lock().demo?.mode).toBe(mode);
  expect(box.installed("demo", ".agents")).toEqual({ "SKILL.md": skillMd("demo") });
});

it("enables an edited skill behind a junction, where symbolic links are refused", async () => {
  const box = project({ "SKILL.md": skillMd("demo") });
  inject(["symlinkSync"], (_target, _path, type) => type !== "junction" && "EPERM");
  await done(planInstall(box.source, { ...box.options, mode: "link" }));
  write(box.at(".agents/skills/demo"), { "mine.md": "m" });
  await done(planDisable(["demo"], box.options));
  const { skills } = await applyPlan(await planEnable(["demo"], box.options));
  expect(skills.get("demo")?.fallbacks).toMatchObject([{ used: "junction" }]);
  expect(box.installed("demo", ".agents")).toEqual({ "SKILL.md": skillMd("demo"), "mine.md": "m" });
});

it.each(["a copy stands in for it", "it is missing"])(
  "removes one agent where links are refused, and another's link is due because %s",
  async (state) => {
    const box = project({ "SKILL.md": skillMd("demo") });
    const agents = ["claude-code", "codex"];
    await done(planInstall(box.source, { ...box.options, agents, mode: "link" }));
    fs.unlinkSync(box.at(".claude/skills/demo"));
    inject(["symlinkSync"], () => "EPERM");
    if (state !== "it is missing") await done(planRestore(box.options));

    await done(planRemove(["demo"], { ...box.options, agents: ["codex"] }));
    expect(box.lock().demo?.agents).toEqual(["claude-code"]);
    expect(box.installed("demo")).toEqual({ "SKILL.md": skillMd("demo") });
    expect(fs.existsSync(box.at(".agents/skills/demo"))).toBe(false);
  },
);
