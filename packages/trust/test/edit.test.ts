import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  addBans,
  addTrust,
  fingerprintOf,
  type ReviewRequest,
  recordReview,
  removeBans,
  removeTrust,
  reviewerOf,
  revokeReviews,
  type Subject,
} from "@skillberth/trust";
import { describe, expect, test } from "vitest";
import { REPOSITORY, snapshot, write } from "../../../test/support/sandbox.js";
import { blocking, KEY, policies, subject, treeOf } from "./support.js";

function reviewing(layers?: Parameters<typeof policies>[0]) {
  const box = policies(layers);
  const approve = async (skill: Subject, request: Partial<ReviewRequest> = {}, dryRun = false) =>
    recordReview(
      await box.load(),
      skill,
      { reason: "read", reviewer: "reviewer", ...request },
      { ...box, dryRun },
    );
  const text = (name: string) => readFileSync(join(box.folders.project, `${name}.json`), "utf8");
  const records = () => snapshot(join(box.folders.project, "reviews"));
  return { ...box, approve, text, records };
}

describe("reviews", () => {
  test("record who, why, when and what it could do, and never need repeating", async () => {
    const { approve, judge, records } = reviewing();
    const host = { kind: "host", value: "example.com", file: "run.sh", line: 1 } as const;
    const skill = subject({}, { capabilities: [host, { ...host, line: 2 }] });
    await approve(skill, { expires: "30d" });
    const first = records();
    expect(Object.keys(first)[0]).toMatch(`demo-${skill.tree.digest.slice(7, 19)}-`);
    expect(Object.values(first).map((text) => JSON.parse(text).review)).toEqual([
      {
        ...{ name: "demo", version: "1.2.0", digest: skill.tree.digest },
        ...{ source: "github.com/acme/skills", reviewer: "reviewer", reason: "read" },
        ...{ date: "2030-06-15T12:00:00.000Z", expires: "2030-07-15" },
        capabilities: [{ kind: "host", value: "example.com" }],
      },
    ]);
    expect((await approve(skill, { reason: "again" })).isNew).toBe(false);
    expect(records()).toEqual(first);
    expect((await judge({ ...skill, origin: null })).allowed).toBe(true);
  });

  test("name no path on this machine", async () => {
    const { approve, records, root } = reviewing();
    for (const id of [root, `file://${root}`]) {
      await approve(
        subject({ name: id.slice(0, 1), origin: { kind: "git", id, location: id, path: "" } }),
      );
    }
    expect(JSON.stringify(records())).toContain("sha256:");
    expect(JSON.stringify(records())).not.toContain(root);
  });

  test("written in parallel are all kept, sorted", async () => {
    const { approve, load } = reviewing();
    const names = ["f", "b", "e", "a", "d", "c"];
    await Promise.all(names.map((name) => approve(subject({ name }))));
    expect((await load()).reviews.map(({ review }) => review.name)).toEqual(names.toSorted());
  });

  test("accept a finding until the flagged code changes, for that skill only", async () => {
    const { approve, judge } = reviewing({ project: { sources: { sources: ["acme/skills"] } } });
    const version = (text: string, code: string, name = "demo") =>
      subject({ name, tree: treeOf({ "SKILL.md": text }) }, { findings: [blocking("wipe", code)] });
    await expect(approve(version("one", "a"), { accept: ["other"] })).rejects.toThrow(
      /wipe at run.sh:1/,
    );
    await approve(version("one", "a"), { accept: ["wipe"] });
    expect((await judge(version("two", "a"))).allowed).toBe(true);
    expect((await judge(version("two", "b"))).code).toBe("finding-blocks");
    expect((await judge(version("two", "a", "other"))).code).toBe("finding-blocks");
    expect((await approve(version("two", "a"))).review.accepted).toHaveLength(1);
  });

  test.each([
    [{ reason: " " }, "reason-missing"],
    [{ digest: "0".repeat(64) }, "digest-mismatch"],
    [{ digest: "sha256:abc" }, "policy-invalid"],
    [{ expires: "2030-06-14" }, "expiry-invalid"],
    [{ expires: "2031-02-30" }, "expiry-invalid"],
    [{ expires: "01/02/2031" }, "expiry-invalid"],
  ])("%j records nothing", async (request, code) => {
    const { approve, folders } = reviewing();
    await expect(approve(subject(), request)).rejects.toMatchObject({ code });
    expect(existsSync(join(folders.project, "reviews"))).toBe(false);
  });

  test("can be tried with a dry run, and revoked", async () => {
    const { approve, judge, scope } = reviewing();
    const skill = subject();
    expect((await approve(skill, {}, true)).decision.allowed).toBe(true);
    await expect(revokeReviews(scope, "demo")).rejects.toMatchObject({ code: "review-not-found" });
    for (const handle of ["Demo", skill.tree.digest, skill.tree.digest.slice(0, 19)]) {
      await approve(skill);
      expect(await revokeReviews(scope, handle)).toHaveLength(1);
      expect((await judge(skill)).allowed).toBe(false);
    }
  });

  test("are signed with git's user, else the login", () => {
    const { workspace, home } = policies();
    const loggedIn = { ...workspace, env: { ...workspace.env, USER: "login" } };
    expect(reviewerOf({ reason: "read", reviewer: " " }, loggedIn)).toBe("login");
    write(home, { ".gitconfig": "[user]\nname = From Git\n" });
    expect(reviewerOf({ reason: "read", reviewer: " " }, loggedIn)).toBe("From Git");
  });
});

test("sources and keys are stored once, portably and without credentials", async () => {
  const { workspace, scope, text, project } = reviewing({ project: { sources: { fixed: [] } } });
  const below = { ...workspace, cwd: join(project, "docs") };
  const typed = [
    "../vendor",
    "https://me:secret@git.example.com/a/b.git",
    "alias:team/repo",
    "Acme/Skills/x",
  ];
  for (const source of [...typed, KEY]) await addTrust(below, scope, source);
  expect((await addTrust(below, scope, "git@git.example.com:a/b")).changed).toBe(false);
  expect((await addTrust(below, scope, KEY, { class: "gold" })).changed).toBe(true);
  expect(JSON.parse(text("sources"))).toEqual({
    $schema: "./schemas/sources.schema.json",
    formatVersion: 1,
    fixed: [],
    sources: ["./vendor", "git.example.com/a/b", "alias:team/repo", "github.com/acme/skills#:x"],
    keys: [{ key: KEY, class: "gold" }],
  });
  for (const source of [...typed, KEY]) await removeTrust(below, scope, source);
  expect(JSON.parse(text("sources"))).toMatchObject({ sources: [], keys: [] });
  await expect(removeTrust(below, scope, KEY)).rejects.toMatchObject({ code: "key-not-listed" });
});

test("bans are added once and lifted one by one; a corrupt file is left alone", async () => {
  const { workspace, scope, judge, put, text } = reviewing();
  const bans = [{ name: "demo" }, { source: "acme/skills" }];
  expect((await addBans(workspace, scope, bans)).entries).toHaveLength(2);
  expect((await addBans(workspace, scope, bans)).entries).toHaveLength(0);
  await removeBans(workspace, scope, [{ name: "DEMO" }]);
  expect((await judge(subject())).class).toBe("blacklisted");
  await removeBans(workspace, scope, [{ source: "https://github.com/acme/skills" }]);
  expect((await judge(subject())).class).toBe("untrusted");

  for (const ban of [{ name: " " }, { name: "demo-*" }, { versions: "<2" }, { key: "x" }]) {
    await expect(addBans(workspace, scope, [ban])).rejects.toMatchObject({ kind: "usage" });
  }
  put("project", { blacklist: "{" });
  await expect(addBans(workspace, scope, bans)).rejects.toMatchObject({
    code: "blacklist-corrupt",
  });
  expect(text("blacklist")).toBe("{");
});

test("lifting the ban on a fingerprint leaves the other bans", async () => {
  const { workspace, scope } = policies();
  const fingerprint = fingerprintOf(subject().tree);
  await addBans(workspace, scope, [{ name: "other" }, { fingerprint }]);
  expect((await removeBans(workspace, scope, [{ fingerprint }])).entries).toMatchObject([
    { fingerprint },
  ]);
});

describe("the schema that an editor finds", () => {
  const published = readFileSync(
    join(REPOSITORY, "packages/schema/schemas/sources.schema.json"),
    "utf8",
  );
  const afterAdding = async (files: Record<string, string>) => {
    const { workspace, folders } = policies();
    write(folders.project, files);
    await addTrust(workspace, workspace.project, "acme/skills");
    const read = (name: string) => JSON.parse(readFileSync(join(folders.project, name), "utf8"));
    return { ...read("sources.json"), read, folder: folders.project };
  };

  test.each<[string, Record<string, string>]>([
    ["a new file", {}],
    ["a file that names none", { "sources.json": '{"formatVersion": 1}' }],
    [
      "a file with an earlier release's",
      {
        "sources.json": '{"$schema": "./schemas/sources.schema.json"}',
        "schemas/sources.schema.json": "{}",
      },
    ],
  ])("is this release's, for %s", async (_, files) => {
    const { $schema, read } = await afterAdding(files);
    expect(read($schema)).toEqual(JSON.parse(published));
  });

  test("stays the one that a team chose", async () => {
    const { $schema, folder } = await afterAdding({
      "sources.json": '{"$schema": "../ours.json"}',
    });
    expect($schema).toBe("../ours.json");
    expect(existsSync(join(folder, "schemas"))).toBe(false);
  });
});
