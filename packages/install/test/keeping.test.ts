// What is kept for a project follows it, and pruning takes none of it.
import fs from "node:fs";
import { join } from "node:path";
import { createFile, createTree } from "@skillberth/bundle";
import { audit, restoreQuarantined } from "@skillberth/review";
import { getTree, holdTree, listArrivals, putTree, readStored } from "@skillberth/standing";
import { openWorkspace, pruneStore, type Scope } from "@skillberth/workspace";
import { describe, expect, it } from "vitest";
import { skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { planDisable, planEnable, planRemove, planRestore, planRollback } from "../src/index.js";
import { done, LINES, project, REVIEWED } from "./support.js";

const DAY_MS = 24 * 60 * 60_000;

async function edited() {
  const box = project({ "demo/SKILL.md": skillMd("demo"), "demo/a.md": LINES });
  await box.install();
  box.edit("demo", { "mine.md": "m", "node_modules/x.js": "x" });
  const open = (root: string) => {
    const workspace = openWorkspace({ ...box.surroundings, cwd: root });
    const options = { workspace, scope: workspace.project as Scope };
    return { root, options, demo: () => snapshot(join(root, ".claude/skills/demo")) };
  };
  const move = () => {
    fs.renameSync(box.project, join(box.root, "renamed"));
    return open(join(box.root, "renamed"));
  };
  const pruneAfter = (days: number) => {
    const now = () => new Date(Date.now() + days * DAY_MS);
    pruneStore({ ...box.options.workspace, now });
  };
  return { ...box, mine: box.installed("demo"), open, move, pruneAfter };
}

describe("after the project's folder is renamed", () => {
  it("enable brings the edit back", async () => {
    const box = await edited();
    await done(planDisable(["demo"], box.options));
    const moved = box.move();
    await done(planEnable(["demo"], moved.options));
    expect(moved.demo()).toEqual(box.mine);
    expect(fs.existsSync(box.project)).toBe(false);
  });

  it("rollback does, with no cache and no source", async () => {
    const box = await edited();
    await done(planRemove(["demo"], { ...box.options, overwrite: true }));
    box.drop(box.cache, box.source);
    const moved = box.move();
    await done(planRollback("demo", moved.options));
    expect(moved.demo()).toEqual(box.mine);
  });

  it("and so does a restore from quarantine", async () => {
    const box = await edited();
    await audit(box.options.workspace, { quarantine: true });
    expect(box.installed("demo")).toEqual({});
    const moved = box.move();
    await restoreQuarantined(moved.options.workspace, "demo");
    expect(moved.demo()).toEqual(box.mine);
  });

  it("a receipt names a source inside it where that lies now", async () => {
    const box = await edited();
    write(box.at("team"), { "SKILL.md": skillMd("inner") });
    box.policy("sources", { sources: [box.at("team")] });
    await box.install({}, box.at("team"));
    const { root, options } = box.move();
    const ids = [...listArrivals(options.workspace).values()].flat().map((it) => it.origin.id);
    expect(ids.sort()).toEqual([join(root, "team"), box.source]);
  });

  it("edits that no marker leads to are named", async () => {
    const box = await edited();
    await done(planDisable(["demo"], box.options));
    box.drop(box.at(".skillberth/local"));
    const { changes } = await done(planEnable(["demo"], box.move().options));
    const folder = /copy them from (.*)\.$/.exec(changes[0]?.warnings[0] ?? "")?.[1] ?? "";
    expect(snapshot(join(folder, "0"))).toEqual(box.mine);
  });
});

it.each(["copy", "original"])(
  "a copied project gets the edit back, the %s first",
  async (first) => {
    const box = await edited();
    await done(planDisable(["demo"], box.options));
    fs.cpSync(box.project, join(box.root, "copy"), { recursive: true });
    const both = [box.open(join(box.root, "copy")), box.open(box.project)];
    const [one, other] = first === "copy" ? both : both.reverse();
    await done(planEnable(["demo"], one.options));
    expect([one.demo(), other.demo()]).toEqual([box.mine, {}]);
    await done(planEnable(["demo"], other.options));
    expect(other.demo()).toEqual(box.mine);
  },
);

it("a project that was moved aside keeps its edit from the clone that took its place", async () => {
  const box = await edited();
  await done(planDisable(["demo"], box.options));
  const aside = box.move();
  const filter = (path: string) => !path.endsWith("local");
  fs.cpSync(aside.root, box.project, { recursive: true, filter });
  await done(planEnable(["demo"], box.open(box.project).options));
  await done(planEnable(["demo"], aside.options));
  expect(aside.demo()).toEqual(box.mine);
});

it("the user's disabled edits follow a home folder that was moved", async () => {
  const box = project({ "demo/SKILL.md": skillMd("demo") });
  const userAt = (home: string) => {
    const workspace = openWorkspace({ cwd: home, home, env: { HOME: home } });
    return { workspace, scope: workspace.user };
  };
  await box.install({ ...userAt(box.home), ...REVIEWED });
  write(box.home, { ".claude/skills/demo/mine.md": "m" });
  await done(planDisable(["demo"], userAt(box.home)));
  const moved = join(box.root, "elsewhere");
  fs.renameSync(box.home, moved);
  await done(planEnable(["demo"], userAt(moved)));
  expect(fs.readFileSync(join(moved, ".claude/skills/demo/mine.md"), "utf8")).toBe("m");
});

it("edits that were disabled on another machine are said to be there", async () => {
  const box = await edited();
  await done(planDisable(["demo"], box.options));
  box.drop(join(box.home, ".skillberth/backups"));
  const { changes } = await done(planEnable(["demo"], box.options));
  expect(changes[0].warnings).toEqual([expect.stringMatching(/disabled here with edits/)]);
});

it("edits that came back do not come back again, and hide no earlier version", async () => {
  const box = await edited();
  write(box.source, { "demo/new.md": "n" });
  await box.update();
  await done(planDisable(["demo"], box.options));
  await done(planEnable(["demo"], box.options));
  await done(planRollback("demo", box.options));
  expect(box.installed("demo")).toEqual(box.mine);
  await done(planRestore(box.options));
  expect(box.installed("demo")).toEqual(box.mine);
});

describe("pruning", () => {
  const loose = createTree([createFile("SKILL.md", skillMd("loose"))]);

  it("takes a tree that nothing names after 30 days, but not from its holder", async () => {
    const box = await edited();
    const { workspace } = box.options;
    putTree(workspace, loose);
    holdTree(workspace, loose, join(box.root, "holder"));
    box.pruneAfter(29);
    expect(getTree(workspace, loose.digest)).not.toBeNull();
    box.pruneAfter(31);
    expect(getTree(workspace, loose.digest)).toBeNull();
    expect(readStored(join(box.root, "holder"), loose.digest)?.tree.digest).toBe(loose.digest);
  });

  it("follows an install by itself", async () => {
    const box = await edited();
    putTree(box.options.workspace, loose);
    const workspace = { ...box.options.workspace, now: () => new Date(Date.now() + 31 * DAY_MS) };
    await box.install({ workspace, agents: ["codex"] });
    expect(getTree(workspace, loose.digest)).toBeNull();
  });

  it("spares what was placed when only the receipt still names it", async () => {
    const box = await edited();
    const baseline = box.lock().demo?.digest ?? "";
    box.drop(box.at(".skillberth/lock.json"), join(box.cache, "in-use"));
    box.pruneAfter(31);
    expect(getTree(box.options.workspace, baseline)).not.toBeNull();
  });

  it("spares the baseline of a project that is out of reach, and what a pulled lock names", async () => {
    const box = await edited();
    const baseline = box.lock().demo?.digest ?? "";
    const { workspace } = box.options;
    putTree(workspace, loose);
    write(box.project, { ".skillberth/lock.json": `<<<<<<< ours\n"${loose.digest}"\n` });
    box.pruneAfter(31);
    expect(getTree(workspace, loose.digest)).not.toBeNull();
    box.move();
    box.pruneAfter(400);
    expect(getTree(workspace, baseline)).not.toBeNull();
  });
});
