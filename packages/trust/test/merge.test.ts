// Policy files through real merges and rebases.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  addBans,
  addTrust,
  exportReviews,
  recordReview,
  removeBans,
  revokeReviews,
} from "@skillberth/trust";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commit, git, write } from "../../../test/support/sandbox.js";
import { policies, RELEASED, subject } from "./support.js";

type Change = () => unknown;

function repository(config: Record<string, string> = {}) {
  const box = policies();
  const { project, workspace, scope, load } = box;
  const file = (name: string) => join(scope.stateDir, `${name}.json`);
  commit(project, { "README.md": "" });
  for (const [key, value] of Object.entries(config)) git(project, "config", key, value);
  let branches = 0;

  /** Makes each change on a branch and joins the two. Gives the paths in conflict. */
  const diverge = async (ours: Change, theirs: Change, how = "merge") => {
    const side = `side-${branches++}`;
    commit(project, {});
    git(project, "checkout", "-b", side);
    await theirs();
    commit(project, {});
    git(project, "checkout", "main");
    await ours();
    commit(project, {});
    try {
      git(project, how, side);
      return "";
    } catch (error) {
      return git(project, "diff", "--name-only", "--diff-filter=U") || String(error);
    }
  };
  return {
    ...box,
    file,
    diverge,
    released: (name: string) => cpSync(join(RELEASED, `${name}.json`), file(name)),
    approve: async (name: string, more = {}) => {
      const request = { reason: "read", reviewer: "reviewer", ...more };
      await recordReview(await load(), subject({ name }), request, box);
    },
    revoke: (name: string) => revokeReviews(scope, name, { workspace }),
    ban: (...names: string[]) =>
      addBans(
        workspace,
        scope,
        names.map((name) => ({ name, reason: "Bad" })),
      ),
    unban: (name: string) => removeBans(workspace, scope, [{ name }]),
    reviewed: async () => (await load()).reviews.map(({ review }) => review.name).sort(),
    banned: async () => (await load()).bans.flatMap(({ entry }) => entry.name ?? []).sort(),
  };
}

describe.each(["merge", "rebase"])("reviews in a %s", (how) => {
  test("of other skills, and of the same bytes by two people, are all kept", async () => {
    const { diverge, approve, reviewed } = repository();
    const by = (reviewer: string, other: string) => async () => {
      await approve("both", { reviewer });
      await approve("twin");
      await approve(other);
    };
    expect(await diverge(by("first", "a"), by("second", "b"), how)).toBe("");
    expect(await reviewed()).toEqual(["a", "b", "both", "both", "twin"]);
  });

  test("that both sides renew replace the first", async () => {
    const { diverge, approve, load } = repository();
    await approve("demo");
    const until = (expires: string) => () => approve("demo", { expires });
    expect(await diverge(until("2031-01-01"), until("2031-02-02"), how)).toBe("");
    const expiries = (await load()).reviews.map(({ review }) => review.expires);
    expect(expiries.sort()).toEqual(["2031-01-01", "2031-02-02"]);
  });

  test("stay revoked though the other side renews them, until they are approved again", async () => {
    const { diverge, approve, revoke, judge } = repository();
    await approve("demo");
    const renew = () => approve("demo", { expires: "90d" });
    expect(await diverge(() => revoke("demo"), renew, how)).toBe("");
    expect((await judge(subject())).reason).toContain("was revoked on 2030-06-15");
    await approve("demo");
    expect((await judge(subject())).class).toBe("trusted");
    await revoke("demo");
    expect((await judge(subject())).class).toBe("untrusted");
  });
});

describe("a reviews.json", () => {
  test("loses a revoked review, which stays revoked if a branch brings it back", async () => {
    const { diverge, released, revoke, approve, reviewed, file } = repository();
    released("reviews");
    expect(
      await diverge(
        () => revoke("beta"),
        () => approve("new"),
      ),
    ).toBe("");
    expect(readFileSync(file("reviews"), "utf8")).not.toContain("beta");
    released("reviews");
    expect(await reviewed()).toEqual(["alpha", "deploy", "gamma", "new"]);
  });

  test.each(["merge", "diff3"])(
    "with %s markers keeps what was added and not what was taken out",
    async (style) => {
      const box = repository({ "merge.conflictStyle": style });
      const { diverge, released, reviewed, load, workspace, scope, put } = box;
      released("reviews");
      const { reviews } = JSON.parse(readFileSync(box.file("reviews"), "utf8"));
      const save = (list: object[]) => () =>
        put("project", { reviews: JSON.stringify({ formatVersion: 1, reviews: list }, null, 2) });
      const added = (name: string) => ({
        ...reviews[0],
        name,
        digest: subject({ name }).tree.digest,
      });
      const ours = save([...reviews.slice(0, 2), added("ours")]);
      expect(await diverge(ours, save(reviews.toSpliced(3, 0, added("theirs"))))).toMatch(
        "reviews.json",
      );

      const expected = ["alpha", "beta", "ours", "theirs"];
      expect(await reviewed()).toEqual(expected);
      expect((await load()).warnings).toEqual([expect.stringContaining("conflict markers")]);
      await exportReviews(workspace, scope);
      expect([await reviewed(), (await load()).warnings]).toEqual([expected, []]);
    },
  );
});

describe.each([
  ["merge", {}],
  ["rebase", {}],
  ["merge", { "core.autocrlf": "true" }],
  ["merge", { "merge.conflictStyle": "diff3" }],
])("bans in a %s with %j", (how, config) => {
  test("are kept when each side makes the first, and the next write is valid JSON", async () => {
    const { diverge, ban, banned, file } = repository(config);
    expect(
      await diverge(
        () => ban("a"),
        () => ban("b", "c"),
        how,
      ),
    ).toBe("");
    expect(await banned()).toEqual(["a", "b", "c"]);
    await ban("a");
    expect(JSON.parse(readFileSync(file("blacklist"), "utf8")).entries).toHaveLength(3);
  });

  test("give valid JSON from then on, wherever they sort", async () => {
    const { diverge, ban, banned, file } = repository(config);
    await ban("m");
    expect(
      await diverge(
        () => ban("a", "y"),
        () => ban("b", "z"),
        how,
      ),
    ).toBe("");
    expect(JSON.parse(readFileSync(file("blacklist"), "utf8")).entries).toHaveLength(5);
    expect(await banned()).toEqual(["a", "b", "m", "y", "z"]);
  });

  test("are kept when both sides start from a file of release 0.1", async () => {
    const { diverge, released, ban, banned, load } = repository(config);
    released("blacklist");
    expect(
      await diverge(
        () => ban("a"),
        () => ban("z"),
        how,
      ),
    ).toBe("");
    expect(await banned()).toEqual(["a", "old", "other@latest", "pdf-tools", "z"]);
    expect((await load()).bans).toHaveLength(9);
  });
});

test("no run of bans, lifts and merges drops a ban", async () => {
  const side = fc.record({
    add: fc.subarray([..."abcdefgh"], { maxLength: 3 }),
    lift: fc.subarray([..."abcdefgh"], { maxLength: 4 }),
  });
  const { diverge, ban, unban, banned } = repository();
  for (const [ours, theirs] of fc.sample(fc.tuple(side, side), { seed: 7, numRuns: 10 })) {
    const before = await banned();
    const apply =
      ({ add, lift }) =>
      async () => {
        await ban(...add);
        for (const name of lift) if (before.includes(name)) await unban(name);
      };
    expect(await diverge(apply(ours), apply(theirs))).toBe("");
    const kept = before.filter((name) => ![...ours.lift, ...theirs.lift].includes(name));
    const added = [...ours.add, ...theirs.add].filter((name) => !before.includes(name));
    expect(await banned()).toEqual(expect.arrayContaining([...kept, ...added]));
  }
});

describe("two entries typed on several lines", () => {
  const FIRST = { name: "first", reason: "Bad" };
  const pretty = (...entries: object[]) => JSON.stringify({ formatVersion: 1, entries }, null, 2);
  const [named, sourced] = [subject({ origin: null }), subject({ name: "other" })];

  test.each([
    ["merge", { name: "demo", reason: "Bad" }, { source: "acme/skills", reason: "Bad" }],
    ["rebase", { name: "demo", reason: "Bad" }, { source: "acme/skills", reason: "Bad" }],
    ["merge", { name: "demo", reason: "One" }, { source: "acme/skills", reason: "Two" }],
    ["merge", { name: "demo", reason: "Bad" }, { name: "other", reason: "Bad" }],
    ["merge", { name: "demo" }, { source: "acme/skills" }],
  ])("both hold after a %s of %j and %j", async (how, ours, theirs) => {
    const { diverge, ban, put, judge, load } = repository();
    await ban("first");
    put("project", { blacklist: pretty(FIRST) });
    const adding = (entry: object) => () => put("project", { blacklist: pretty(FIRST, entry) });
    expect(await diverge(adding(ours), adding(theirs), how)).toBe("");
    expect((await load()).warnings).toEqual([expect.stringContaining("a merge ran together")]);

    expect((await ban("later")).warnings).toHaveLength(1);
    expect([(await judge(named)).code, (await judge(sourced)).code]).toEqual([
      "blacklisted",
      "blacklisted",
    ]);
    expect((await load()).warnings).toEqual([]);
  });

  test("both hold where git left conflict markers", async () => {
    const { diverge, put, judge } = repository();
    put("project", { blacklist: pretty(FIRST) });
    const adding = (entry: object) => () =>
      put("project", { blacklist: pretty(FIRST, { ...entry, reason: "Bad" }) });
    const conflict = await diverge(adding({ name: "demo" }), adding({ source: "acme/skills" }));
    expect(conflict).toMatch("blacklist.json");
    expect([(await judge(named)).code, (await judge(sourced)).code]).toEqual([
      "blacklisted",
      "blacklisted",
    ]);
  });

  test("are not seen in one narrow ban, which is pointed out only under a union merge", async () => {
    const { ban, put, judge, load, scope } = repository();
    await ban("first");
    put("project", { blacklist: pretty(FIRST, { name: "demo", source: "acme/skills" }) });
    expect([(await judge(subject())).code, (await judge(sourced)).code]).toEqual([
      "blacklisted",
      "untrusted",
    ]);
    expect((await load()).warnings).toEqual([expect.stringContaining("line 8")]);
    rmSync(join(scope.stateDir, ".gitattributes"));
    expect((await load()).warnings).toEqual([]);
  });
});

test("a team's own attributes are kept", async () => {
  const { ban, scope } = repository();
  const attributes = () => readFileSync(join(scope.stateDir, ".gitattributes"), "utf8");
  write(scope.stateDir, { ".gitattributes": "*.json text" });
  await ban("a");
  expect(attributes()).toMatch(/^\*\.json text\n.*\n\/blacklist\.json merge=union\n$/);
  write(scope.stateDir, { ".gitattributes": "blacklist.json merge=text\n" });
  await ban("b");
  expect(attributes()).toBe("blacklist.json merge=text\n");
});

test("a conflict in sources.json says what to do", async () => {
  const { diverge, workspace, scope, load } = repository();
  const trust = (source: string) => () => addTrust(workspace, scope, source);
  expect(await diverge(trust("acme/one"), trust("acme/two"))).toMatch("sources.json");
  await expect(load()).rejects.toMatchObject({
    code: "sources-corrupt",
    message: expect.stringContaining("line 5 has a merge conflict marker"),
    hint: expect.stringContaining("keep the restrictions of both sides"),
  });
});
