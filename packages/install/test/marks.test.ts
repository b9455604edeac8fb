import fs from "node:fs";
import { join } from "node:path";
import { checkInstalled, planInstall, planUpdate } from "@skillberth/install";
import { deprecateReleases, searchRegistry, yankRelease } from "@skillberth/registry";
import { audit } from "@skillberth/review";
import { expect, test } from "vitest";
import { bench } from "../../registry/test/support.js";
import { done, project } from "./support.js";

/** A user who has `demo@^1` from a registry that also holds 2.0.0 and `heir`. */
async function installed() {
  const [author, user] = [bench(), project()];
  const registry = join(author.root, "registry");
  author.author("heir", "1.0.0");
  for (const version of ["1.0.0", "2.0.0"]) {
    author.author("demo", version);
    await author.publish({ registry });
  }
  user.policy("sources", { sources: [registry] });
  await done(planInstall("demo@^1", { ...user.options, registry, agents: ["claude-code"] }));
  return { ...user, registry, publishing: { ...author.options, registry } };
}

test("a deprecation reaches its users, fails nothing, and can be taken back", async () => {
  const { options, publishing } = await installed();
  const deprecation = { message: "Too slow.", successor: "heir" };
  const deprecate = (given: typeof deprecation | null) =>
    deprecateReleases({ name: "demo", deprecation: given }, publishing);
  await expect(deprecate({ ...deprecation, successor: "hier" })).rejects.toMatchObject({
    code: "skill-missing",
  });
  expect((await deprecate(deprecation)).changed).toEqual(["1.0.0", "2.0.0"]);
  expect((await deprecate(deprecation)).changed).toEqual([]);

  const message = "demo@1.0.0 is deprecated in favour of heir: Too slow.";
  expect((await planUpdate([], options)).warnings).toEqual([message]);
  expect(await checkInstalled(options)).toMatchObject([{ deprecated: deprecation }]);
  expect((await searchRegistry("demo", publishing)).skills[0]?.deprecated).toEqual(deprecation);
  expect(await audit(options.workspace, { strict: true })).toMatchObject({
    passed: true,
    skills: [
      { issues: [{ kind: "deprecated", message, hint: expect.stringContaining("install heir") }] },
    ],
  });
  await deprecate(null);
  expect((await planUpdate([], options)).warnings).toEqual([]);
});

test("a yank is told although a higher version has followed, and no answer is no pass", async () => {
  const { options, publishing, registry } = await installed();
  await yankRelease({ name: "demo", version: "1.0.0", reason: "Loses data" }, publishing);
  expect(await checkInstalled(options)).toMatchObject([{ central: "2.0.0", yanked: "Loses data" }]);

  fs.rmSync(join(registry, "releases/demo"), { recursive: true });
  for (const strict of [false, true]) {
    expect(await audit(options.workspace, { strict })).toMatchObject({
      passed: !strict,
      skills: [{ issues: [{ kind: "unreadable" }] }],
    });
  }
});

test.each([
  ["^1", ["1.0.0"], "Move to 2.0.0 with `skillberth update demo --latest`.", { latest: true }],
  ["*", ["2.0.0"], "`skillberth update demo --allow-downgrade`.", { allowDowngrade: true }],
  ["*", ["1.0.0", "2.0.0"], "Drop it with `skillberth remove demo`.", null],
])("audit names the way off a yanked demo@%s, without %j", async (range, yanked, words, flags) => {
  const { options, publishing, registry } = await installed();
  await done(planInstall(`demo@${range}`, { ...options, registry, agents: ["claude-code"] }));
  for (const version of yanked) {
    await yankRelease({ name: "demo", version, reason: "Loses data" }, publishing);
  }
  expect(await audit(options.workspace)).toMatchObject({
    skills: [{ issues: [{ kind: "yanked", hint: expect.stringContaining(words) }] }],
  });
  if (flags === null) return;
  await done(planUpdate(["demo"], { ...options, ...flags }));
  expect((await audit(options.workspace, { strict: true })).passed).toBe(true);
});
