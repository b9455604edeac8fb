// Policy files as earlier releases wrote them, and as people name and type them.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  addBans,
  decide,
  exportReviews,
  policyPaths,
  recordReview,
  removeBans,
  reviewGroundsOf,
  reviewsOf,
  revokeReviews,
  saveReviews,
} from "@skillberth/trust";
import { projectAt } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import { write } from "../../../test/support/sandbox.js";
import { NOW, policies, RELEASED, reviewsFile, subject } from "./support.js";

const skill = subject();
const [review] = reviewsFile(skill).reviews;
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

describe("what release 0.1 wrote", () => {
  const released = () => {
    const box = policies();
    cpSync(RELEASED, box.folders.project, { recursive: true });
    return box;
  };
  const stored = (name: string) => JSON.parse(read(RELEASED, `${name}.json`));

  test("opens whole", async () => {
    const { load, project } = released();
    const policy = await load();
    expect(policy.reviews.map((rule) => rule.review)).toEqual(stored("reviews").reviews);
    const { entries } = stored("blacklist");
    expect(policy.bans.map(({ entry }) => entry)).toEqual(
      entries.with(2, { ...entries[2], name: "old", versions: "1.0.0" }),
    );
    expect(policy.sources.slice(0, 2)).toMatchObject([
      { id: join(project, "team") },
      { id: "github.com/acme/skills", subpath: "stable" },
    ]);
    expect(policy.keys).toMatchObject(stored("sources").keys);
    expect(policy.warnings).toEqual([
      expect.stringContaining("other@latest is not a skill's name"),
    ]);
  });

  test("keeps every ban through an edit, and is what an export writes", async () => {
    const { workspace, scope, root } = released();
    await addBans(workspace, scope, [{ name: "new" }]);
    await removeBans(workspace, scope, [{ name: "new" }]);
    expect(JSON.parse(read(scope.stateDir, "blacklist.json"))).toEqual(stored("blacklist"));
    await exportReviews(workspace, scope, { file: join(root, "out.json") });
    expect(read(root, "out.json")).toBe(read(RELEASED, "reviews.json"));
  });
});

test("the stored samples of a review, its revocation and a later review open", async () => {
  const { load, folders } = policies();
  cpSync(join(RELEASED, "../reviews"), join(folders.project, "reviews"), { recursive: true });
  const { reviews, revocations } = await load();
  expect(reviews).toMatchObject([{ review: { reason: "Read it again" } }]);
  expect(revocations).toMatchObject([{ revocation: { reason: "Second thoughts" } }]);
});

describe("another project's reviews", () => {
  test.each([
    { importReviews: ["../org/.skillberth/reviews.json"] },
    { importReviews: ["../org/.skillberth/reviews"] },
    { importReviews: ["../org"] },
    { extends: "../org" },
  ])("are seen as they are now by %j", async (sources) => {
    const { folders, judge, load } = policies({ project: { sources } });
    const other = projectAt(folders.org);
    await saveReviews(other, [review]);
    const { class: trust, steps } = await judge(skill);
    expect(trust).toBe("trusted");
    const cited = steps.find(({ check }) => check === "review").cite.file;
    const policy = await load();
    expect(policyPaths(policy)).toContain(join(other.stateDir, "reviews"));
    expect(reviewGroundsOf(policy, { digests: [skill.tree.digest] }, NOW).paths).toEqual([cited]);
    await revokeReviews(other, "demo");
    expect((await judge(skill)).class).toBe("untrusted");
  });

  test("come by URL as exported, with nothing that was revoked or replaced", async () => {
    const { workspace, scope } = policies();
    const other = { ...review, name: "other", digest: subject({ name: "other" }).tree.digest };
    await saveReviews(scope, [review, other]);
    await exportReviews(workspace, scope);
    await saveReviews(scope, [{ ...review, expires: "2031-01-02T10:00:00.000Z" }]);
    await revokeReviews(scope, "other");
    const { file } = await exportReviews(workspace, scope);
    expect((await exportReviews(workspace, scope)).changed).toBe(false);

    const { load } = policies({
      project: { sources: { importReviews: ["https://example.com/r"] } },
    });
    const { reviews } = await load(false, { fetch: async () => readFileSync(file) });
    expect(reviews.map((rule) => rule.review)).toEqual([{ ...review, expires: "2031-01-01" }]);
  });

  test("are not exported over a file of another kind", async () => {
    const { workspace, scope, project } = policies();
    const file = join(write(project, { "notes.md": "Mine" }), "notes.md");
    await expect(exportReviews(workspace, scope, { file })).rejects.toThrow("notes.md");
    expect(read(file)).toBe("Mine");
  });
});

describe("a ban of name@versions", () => {
  const codes = ({ judge }: ReturnType<typeof policies>) =>
    Promise.all(
      ["1.0.0", "2.0.0"].map(async (version) => (await judge(subject({ version }))).code),
    );

  test.each(["demo@1.0.0", "Demo@v1.0.0", "demo@^1", "demo@>=1 <2", "demo @ 1.x"])(
    "%s bans those versions, asked for or typed into the file",
    async (name) => {
      const asked = policies();
      await addBans(asked.workspace, asked.scope, [{ name }]);
      for (const box of [asked, policies({ project: { blacklist: { entries: [{ name }] } } })]) {
        expect(await codes(box)).toEqual(["blacklisted", "untrusted"]);
        expect((await addBans(box.workspace, box.scope, [{ name }])).entries).toEqual([]);
        await removeBans(box.workspace, box.scope, [{ name }]);
        expect(await codes(box)).toEqual(["untrusted", "untrusted"]);
      }
    },
  );

  test("still catches a skill that calls itself so", async () => {
    const { judge } = policies({ project: { blacklist: { entries: [{ name: "demo@1.0.0" }] } } });
    expect((await judge(subject({ name: "demo@1.0.0" }))).code).toBe("blacklisted");
  });

  test.each([
    ...["demo@latest", "demo@", "demo==1.0.0", "demo 1.0.0", "demo:1.0", "demo@>2 <1"],
    ...["./skills/demo", "acme/skills@demo", "one,two", "demo.zip", skill.tree.digest, "\u200b"],
  ])("%s could not match, and is refused", async (name) => {
    const { workspace, scope, load } = policies();
    await expect(addBans(workspace, scope, [{ name }])).rejects.toMatchObject({ kind: "usage" });
    expect((await load()).bans).toEqual([]);
  });
});

describe("a file that is nearly named as policy", () => {
  test.each([
    ["Blacklist.json", "blacklist.json"],
    ["blacklist.json.txt", "blacklist.json"],
    ["blocklist.json", "blacklist.json"],
    ["black-list.json", "blacklist.json"],
    ["blacklist.yaml", "blacklist.json, written as JSON"],
    ["blacklist", "blacklist.json"],
    ["blacklist (1).json", "blacklist.json"],
    ["source.json", "sources.json"],
    ["soruces.JSON", "sources.json"],
    ["reviews.jsonc", "reviews.json"],
    ["Reviews/demo.json", "reviews"],
    ["reviews/demo.json.txt", "reviews/demo.json"],
    ["reviews/demo.JSON", "reviews/demo.json"],
    ["reviews/demo-0123456789ab", "reviews/demo-0123456789ab.json"],
    ["reviews/Blacklist.json", "blacklist.json"],
  ])("%s stops the command in every layer", async (name, meant) => {
    for (const layer of ["project", "user", "org"] as const) {
      const box = policies({ project: { sources: { extends: "../org" } } });
      write(box.folders.org, {
        [meant.startsWith("sources") ? "blacklist.json" : "sources.json"]: "{}",
      });
      write(box.folders[layer], { [name]: "{}" });
      await expect(box.load()).rejects.toMatchObject({
        kind: "unsafe",
        code: "policy-misnamed",
        hint: expect.stringContaining(join(box.folders[layer], meant)),
      });
    }
  });

  test("stops an edit, unless the policy imports it", async () => {
    const { workspace, scope, put, load } = policies({
      project: { blocklist: { entries: [{ name: "a" }] } },
    });
    const block = () => addBans(workspace, scope, [{ name: "b" }]);
    await expect(block()).rejects.toMatchObject({ code: "policy-misnamed" });
    put("project", { sources: { importBlacklists: ["./.skillberth/blocklist.json"] } });
    await block();
    expect((await load()).bans).toHaveLength(2);
  });

  test("is told from ordinary files and leftovers", async () => {
    const { folders, load } = policies({ project: { blacklist: { entries: [{ name: "demo" }] } } });
    const names = [
      ...["blacklist.json.orig", "blacklist.json~", ".blacklist.json.swp", "#blacklist.json#"],
      ...[
        ".#blacklist.json",
        "._blacklist.json",
        "blacklist_BACKUP_41.json",
        "blacklist copy.json",
      ],
      ...["blacklist.json.bak", "blacklist.schema.json", "sources.md", "resources.json"],
      ...["previews.json", "reviewers.json", "config.json", "lock.json", "sources/notes.json"],
      ...["reviews/README.md", "reviews/.DS_Store", "reviews/notes.txt", "reviews/a.json.orig"],
    ];
    write(folders.project, Object.fromEntries(names.map((name) => [name, "x"])));
    expect((await load()).bans).toHaveLength(1);
  });
});

describe("dates", () => {
  const withReview = (more: object) => policies({ project: { reviews: reviewsFile(skill, more) } });

  test.each([
    ["2026-12-20T10:00:00+02:00", "2026-12-20T08:00:00.000Z"],
    ["2026-12-20T01:00+0530", "2026-12-19T19:30:00.000Z"],
    ["2026-12-20 10:00", "2026-12-20T10:00:00.000Z"],
    ["2026-12-20 10:00:00.123456 UTC", "2026-12-20T10:00:00.123Z"],
    ["Sun, 20 Dec 2026 10:00:00 -0500", "2026-12-20T15:00:00.000Z"],
    ["Sun Dec 20 10:00:00 2026 +0200", "2026-12-20T08:00:00.000Z"],
    ["12/20/2026 12:30 AM", "2026-12-20T00:30:00.000Z"],
    ["2026/1/2", "2026-01-02"],
    ["20261220", "2026-12-20"],
    ["02.01.2026", "2026-01-02"],
    ["20/12/2026", "2026-12-20"],
    [" December 20th, 2026 ", "2026-12-20"],
  ])("%s is read in every field", async (typed, date) => {
    const { load, folders } = withReview({ date: typed, expires: typed });
    const revocation = { name: "other", digest: `sha256:${"0".repeat(64)}`, date: typed };
    write(folders.project, {
      "reviews/one.json": JSON.stringify({ formatVersion: 1, revocation }),
      "blacklist.json": JSON.stringify({ entries: [{ name: "other", date: typed }] }),
    });
    expect(await load()).toMatchObject({
      reviews: [{ review: { date, expires: date } }],
      revocations: [{ revocation: { date } }],
      bans: [{ entry: { date } }],
    });
  });

  test.each([
    ["01/02/2031", "the day or the month first"],
    ["2031/02/30", "not a date"],
    ["2031-01-01 25:00", "not a date"],
    ["soon", "not a date"],
  ])("%s is not guessed at", async (expires, cause) => {
    await expect(withReview({ expires }).load()).rejects.toMatchObject({
      kind: "unsafe",
      message: expect.stringMatching(`"expires" of reviews.0., .*${cause}`),
    });
  });

  test.each([
    ["2030-06-15", true],
    ["2030-06-15T13:00+02:00", false],
    ["2030-06-14T23:30-13:00", true],
  ])("at noon UTC on 15 June 2030, a review until %s holds: %s", async (expires, holds) => {
    expect(decide(await withReview({ expires }).load(), skill, NOW).allowed).toBe(holds);
    const box = policies();
    const request = { reason: "read", reviewer: "reviewer", expires };
    const recording = recordReview(await box.load(), skill, request, box);
    expect(
      await recording.then(
        () => true,
        ({ code }) => code,
      ),
    ).toBe(holds || "expiry-invalid");
  });

  test("order reviews as instants", async () => {
    const dated = (reason: string, date: string) => ({ ...review, reason, date });
    const reviews = [
      dated("earlier", "2026-12-20T10:00+05:00"),
      dated("later", "2026-12-20T06:00Z"),
    ];
    const policy = await policies({ project: { reviews: { formatVersion: 1, reviews } } }).load();
    expect(reviewsOf(policy, "demo").map(({ reason }) => reason)).toEqual(["later", "earlier"]);
  });
});
