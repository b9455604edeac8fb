// What a plan asks of a person while it is made, and what is never chosen for them.
import { type Answer, approveSource, type Refused } from "@skillberth/review";
import { EMPTY_LOCK, toStoredLock } from "@skillberth/standing";
import { expect, test } from "vitest";
import { keygenApprover } from "../../../test/support/approvers.js";
import { skillMd, snapshot, tracked, write } from "../../../test/support/sandbox.js";
import { findInCatalogues, type LockEntry, type OfferedSkill } from "../src/index.js";
import { codesOf, project, versioned } from "./support.js";

const untrusted = (files: Record<string, string>) => project(files, { trusted: false });

/** Gives one answer to all, and notes what was asked in each round. */
function reviewer(answer: Answer) {
  const rounds: string[][] = [];
  const review = async (refused: Refused[]) => {
    rounds.push(
      refused.map(({ name, dependencyOf }) => [dependencyOf ?? [], name].flat().join(">")),
    );
    return new Map(refused.map(({ digest }) => [digest, answer]));
  };
  return { rounds, review };
}

test("a dependency is asked about in its turn, and gets a review of its own", async () => {
  const box = untrusted({
    "app/SKILL.md": versioned("app", "1.0.0", { needs: { base: "^1" } }),
    "base/SKILL.md": versioned("base", "1.0.0"),
  });
  const { rounds, review } = reviewer({ reason: "Read it" });
  await box.install({ skills: ["app"], review });
  expect(rounds).toEqual([["app"], ["app>base"]]);
  expect(Object.keys(box.lock())).toEqual(["app", "base"]);
  const reviews = Object.values(snapshot(box.at(".skillberth/reviews")));
  expect(reviews.map((text) => String(text).includes("dependencyOf"))).toEqual([false, false]);
});

test("an answer does not cover bytes that changed while it was given", async () => {
  const box = untrusted({ "x/SKILL.md": skillMd("x") });
  const swap = () => write(box.source, { "x/SKILL.md": skillMd("x", { body: "Swapped.\n" }) });
  const shown: Refused[] = [];
  const review = async (refused: Refused[]) => {
    shown.push(...refused);
    swap();
    return new Map([[shown[0]?.digest as string, { reason: "Read it" }]]);
  };
  await box.install({ review });
  expect(JSON.stringify(box.installed("x"))).not.toContain("Swapped");
});

test("nobody is asked about what their review could not let in", async () => {
  const { rounds, review } = reviewer({ reason: "Read it" });
  const [banned, guarded] = [0, 1].map(() => untrusted({ "x/SKILL.md": skillMd("x") }));
  banned.policy("blacklist", { entries: [{ name: "x", reason: "Bad" }] });
  guarded.policy("sources", { approvers: [keygenApprover("lead").listed] });
  expect(codesOf(await banned.install({ review }))).toEqual({ x: "blacklisted" });
  expect((await guarded.install({ review })).requests).toHaveLength(1);
  expect(rounds).toEqual([]);
});

test("a declined skill leaves no request", async () => {
  const box = untrusted({ "x/SKILL.md": skillMd("x") });
  expect(codesOf(await box.install(reviewer("declined")))).toEqual({ x: "review-declined" });
  expect(tracked(box.project)).toEqual({});
});

const NAMESAKES = {
  "x/SKILL.md": skillMd("x", { body: "First.\n" }),
  "more/x/SKILL.md": skillMd("x", { body: "Second.\n" }),
  ".claude/skills/built/SKILL.md": skillMd("built", { body: "For one.\n" }),
  ".cursor/skills/built/SKILL.md": skillMd("built", { body: "For another.\n" }),
};

test.each([
  ["x", "First."],
  ["more/x", "Second."],
])("the picker's word for the namesake at %s means it alone", async (path, body) => {
  const box = project(NAMESAKES);
  const choose = async (offered: OfferedSkill[]) =>
    offered.filter((it) => it.path === path).map(({ choice, name }) => choice ?? name);
  await box.install({ skills: [], choose });
  expect(box.installed("x")["SKILL.md"]).toContain(body);
});

test("approving a name takes its builds, and never different skills", async () => {
  const box = untrusted(NAMESAKES);
  const approve = (...skills: string[]) =>
    approveSource(box.source, { reason: "Read it" }, { ...box.options, skills });
  await expect(approve("built", "x")).rejects.toMatchObject({ code: "name-collision" });
  expect(tracked(box.project)).toEqual({});
  expect(await approve("built")).toHaveLength(2);
  expect(await approve("more/x")).toHaveLength(1);
  expect(await approve("./x", "more/x")).toHaveLength(2);
});

test("an entry that the lock's reader would refuse is not written", async () => {
  const box = project({ "x/SKILL.md": skillMd("x") });
  await box.install();
  const entry = box.lock().x as LockEntry;
  for (const fault of [{ targets: [] }, { agents: ["nobody"] }, { folder: "../x" }]) {
    expect(() =>
      toStoredLock({ ...EMPTY_LOCK, lock: new Map([["x", { ...entry, ...fault }]]) }),
    ).toThrow(/cannot record/);
  }

  const odd = write(`${box.source}/a\tb`, { "SKILL.md": skillMd("odd") });
  const before = snapshot(box.project);
  await expect(box.install({}, odd)).rejects.toThrow(/control character/);
  expect(snapshot(box.project)).toEqual(before);
});

test("find ranks what marketplaces and sets offer, and names what it could not read", async () => {
  const box = project({
    "pdf/SKILL.md": skillMd("pdf"),
    "pdf-forms/SKILL.md": skillMd("pdf-forms"),
    "other/SKILL.md": skillMd("other"),
    ".claude-plugin/marketplace.json": JSON.stringify({
      name: "shop",
      plugins: [{ name: "far", description: "PDF kit", source: { source: "github", repo: "a/b" } }],
    }),
  });
  write(box.root, {
    "team/a-pdf/SKILL.md": skillMd("a-pdf"),
    "team/b-pdf/SKILL.md": skillMd("b-pdf"),
    "set.json": JSON.stringify({ name: "s", sources: [{ source: "./team", skills: ["a-pdf"] }] }),
  });
  box.policy("config", { marketplaces: ["../source", "../gone"], sets: ["../set.json"] });
  await box.install({ skills: ["pdf"] });
  const { skills, unread } = await findInCatalogues("pdf", box.options);
  expect(skills).toMatchObject([
    { name: "pdf", presence: "installed" },
    { name: "a-pdf", catalogue: "../set.json" },
    { name: "pdf-forms", presence: undefined },
    { name: "far", kind: "plugin", install: { skill: "plugin:far" } },
  ]);
  expect(unread).toMatchObject([{ catalogue: "../gone" }]);
});
