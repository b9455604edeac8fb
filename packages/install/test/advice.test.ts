// A failure may only advise repeating the request with an option that would settle it.
import fs from "node:fs";
import { join } from "node:path";
import { lockPath } from "@skillberth/standing";
import { expect, it } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import {
  listBackups,
  type Plan,
  planDisable,
  planRemove,
  planRestore,
  planRollback,
} from "../src/index.js";
import { codesOf, done, LINES, project, versioned } from "./support.js";

type Box = ReturnType<typeof project>;

const stepsOf = ({ failures }: Plan) =>
  failures[0].error.advice?.filter((part) => typeof part !== "string") ?? [];

const ARRIVALS: Record<string, (box: Box) => Promise<Plan>> = {
  "a new skill of a followed source": (box) => box.update(),
  "a dependency": (box) => {
    write(box.source, { "top/SKILL.md": versioned("top", "1.0.0", { needs: { base: "^1" } }) });
    return box.install({ skills: ["top"] });
  },
  "a set's member": (box) => {
    const set = {
      formatVersion: 1,
      name: "team",
      sources: [{ source: box.source, skills: ["base"] }],
    };
    write(box.project, { "team.json": JSON.stringify(set) });
    const sets = [box.at("team.json")];
    return done(planRestore({ ...box.options, sets, agents: ["claude-code"] }));
  },
};

it.each(Object.keys(ARRIVALS))("advises renaming %s in an install of its own", async (arrival) => {
  const box = project({ "first/SKILL.md": skillMd("first") });
  await box.install({ follow: true });
  write(box.source, { "base/SKILL.md": versioned("base", "1.0.0") });
  box.edit("base", { "SKILL.md": skillMd("base", { body: "Made by hand" }) });

  const [step] = stepsOf(await ARRIVALS[arrival](box));
  expect(step).toEqual({
    action: "install",
    subject: box.source,
    options: { scope: "project", skill: "base", as: { blank: "name" } },
  });
  await box.install({ skills: ["base"], alias: "theirs" });
  expect(codesOf(await ARRIVALS[arrival](box))).toEqual({});
  expect(box.installed("base")["SKILL.md"]).toContain("Made by hand");
  expect(box.lock().theirs).toMatchObject({ name: "base" });
  expect(await ARRIVALS[arrival](box)).toMatchObject({ changes: [], failures: [] });
});

it("advises choosing among new skills of one name, and then naming the second", async () => {
  const box = project({ "first/SKILL.md": skillMd("first") });
  await box.install({ follow: true });
  for (const team of ["red", "blue"]) {
    write(box.source, { [`${team}/base/SKILL.md`]: skillMd("base", { body: team }) });
  }
  const chosen = { scope: "project", skill: { blank: "path" } };
  expect(stepsOf(await box.update())).toEqual([
    { action: "install", subject: box.source, options: chosen },
    { action: "install", subject: box.source, options: { ...chosen, as: { blank: "name" } } },
  ]);
});

it("advises only an option for a skill that was named", async () => {
  const box = project({ "base/SKILL.md": skillMd("base") });
  box.edit("base", { "SKILL.md": skillMd("base", { body: "Made by hand" }) });
  const [step] = stepsOf(await box.install());
  expect(step).toEqual({ action: "repeat", options: { as: { blank: "name" } } });
});

it("does not advise overwriting to one who disables", async () => {
  const box = project({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
  await box.install();
  const pulled = fs.readFileSync(lockPath(box.options.scope));
  await done(planRemove(["b"], box.options));
  box.edit("b", { "SKILL.md": skillMd("b", { body: "Made by hand" }) });
  fs.writeFileSync(lockPath(box.options.scope), pulled);

  const plan = await planDisable(["b"], box.options);
  expect(codesOf(plan)).toEqual({ b: "unmanaged-in-the-way" });
  expect(stepsOf(plan)).toEqual([]);
});

it("settles a conflict in a rollback with the side that it advises choosing", async () => {
  const box = project({ "demo/SKILL.md": skillMd("demo"), "demo/a.md": LINES });
  await box.install();
  const first = box.lock().demo;
  write(box.source, { "demo/a.md": LINES.replace("one", "theirs") });
  await box.update();
  box.edit("demo", { "a.md": LINES.replace("one", "mine") });
  await done(planRemove(["demo"], { ...box.options, overwrite: true }));
  // As where a skill's copies were filled from different versions, and this is the older one.
  const [{ folder }] = listBackups(box.options.workspace, box.options.scope, "demo");
  const record = JSON.parse(fs.readFileSync(join(folder, "backup.json"), "utf8"));
  write(folder, { "backup.json": JSON.stringify({ ...record, placed: { 0: first } }) });

  await expect(planRollback("demo", box.options)).rejects.toMatchObject({
    code: "merge-conflict",
    hint: expect.stringContaining("--prefer local"),
  });
  await done(planRollback("demo", { ...box.options, prefer: "local" }));
  expect(box.installed("demo")["a.md"]).toBe(LINES.replace("one", "mine"));
});
