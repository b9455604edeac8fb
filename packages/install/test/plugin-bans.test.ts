import { checkSkill } from "@skillberth/guard";
import { type BanRequest, blockSkills } from "@skillberth/review";
import { expect, test } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import { audit, planRestore } from "../src/index.js";
import { codesOf, done, project } from "./support.js";

const manifest = (version: string) => ({
  "kit/.claude-plugin/plugin.json": JSON.stringify({ name: "kit", version }),
});

async function installed(more = {}) {
  const box = project({
    ...manifest("1.0.0"),
    "kit/skills/inside/SKILL.md": skillMd("inside"),
    "outside/SKILL.md": skillMd("outside"),
    ...more,
  });
  const { options } = box;
  await box.install();
  const ban = (request: BanRequest) =>
    blockSkills(
      { ...request, reason: "No" },
      { ...options, plugins: true, skills: ["plugin:kit"] },
    );
  const banned = async () => {
    const { skills } = await audit(options.workspace);
    return skills.filter(({ trust }) => trust === "blacklisted").map(({ name }) => name);
  };
  return { ...box, ban, banned };
}

test.each<[string, BanRequest]>([
  ["bytes", { path: "../source" }],
  ["name", { name: "plugin:kit" }],
  ["bare name and version", { name: "kit", versions: "<2" }],
  ["name and source", { name: "plugin:kit", source: "../source/kit" }],
])("a later ban of a plugin's %s holds on what was installed out of it", async (_, request) => {
  const { ban, banned, options, update, drop, cache, at } = await installed();
  const restore = async () => codesOf(await done(planRestore({ ...options, frozen: true })));
  expect(await banned()).toEqual([]);
  await ban(request);

  expect([await restore(), codesOf(await update())]).toEqual(
    Array(2).fill({ inside: "blacklisted" }),
  );
  // As on a teammate's machine, where only the lock knows of the plugin.
  drop(cache);
  expect(await banned()).toEqual(["inside"]);
  const { skills } = await checkSkill(options.workspace, "inside", { agents: ["claude-code"] });
  expect(skills).toMatchObject([
    { code: "blacklisted", reason: expect.stringContaining("plugin:kit") },
  ]);
  drop(at(".claude"));
  expect(await restore()).toEqual({ inside: "blacklisted" });
});

test("a plugin's new version changes the lock only where that ends a ban", async () => {
  const { ban, banned, source, update, install } = await installed();
  write(source, manifest("2.0.0"));
  expect([(await update()).changes, (await install()).changes]).toEqual([[], []]);
  await ban({ name: "plugin:kit", versions: "1" });
  expect(await banned()).toEqual(["inside"]);
  await update();
  expect(await banned()).toEqual([]);
});

test("a large plugin is not read for one skill's sake, and is known by its name", async () => {
  const files = Array.from({ length: 201 }, (_, at) => [`kit/src/${at}.txt`, ""]);
  const { lock, ban, banned } = await installed(Object.fromEntries(files));
  expect(lock().inside.plugins).toEqual([{ name: "kit", version: "1.0.0" }]);
  await ban({ name: "plugin:kit" });
  expect(await banned()).toEqual(["inside"]);
});
