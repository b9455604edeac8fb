import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { generateSigningKey, readFolder } from "@skillberth/bundle";
import { compareSkill, searchRegistry, yankRelease } from "@skillberth/registry";
import { expect, test } from "vitest";
import { commit, scratch, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { filesIn, serve } from "../../../test/support/web.js";
import { bench, EVERY_BYTE, failure } from "./support.js";

/** A registry that holds these versions of `demo`, and an author at the last of them. */
async function published(...versions: string[]) {
  const registry = join(scratch(), "registry");
  const author = bench({
    "skills/demo/run.sh": { executable: "#!/bin/sh\n" },
    "skills/demo/data.bin": EVERY_BYTE,
  });
  for (const version of versions) {
    author.author("demo", version);
    expect(await author.publish({ registry })).toMatchObject([{ status: "published" }]);
  }
  const options = { ...author.options, registry };
  const yank = (version: string, reason: string | null) =>
    yankRelease({ name: "demo", version, reason }, options);
  return { ...author, registry, options, yank };
}

test("a range takes the highest stable version in it", async () => {
  const { load, registry } = await published("1.9.0", "2.0.0", "1.10.0", "3.0.0-rc.1");
  const chosen = async (text: string) => (await load(text, { registry })).origin.resolved;
  const asked = ["demo", "demo@latest", "demo@^1", "demo@1.9.0", "demo@3.0.0-rc.1"];
  expect(await Promise.all(asked.map(chosen))).toEqual([
    "2.0.0",
    "2.0.0",
    "1.10.0",
    "1.9.0",
    "3.0.0-rc.1",
  ]);
  await expect(chosen("demo@^4")).rejects.toMatchObject({
    code: "version-missing",
    hint: expect.stringContaining("1.10.0"),
  });
  await expect(chosen("demo@soon")).rejects.toMatchObject(failure("range-invalid"));
  await expect(chosen("other")).rejects.toMatchObject(failure("skill-missing"));
});

test("a version never changes, and a repeat writes nothing", async () => {
  const { publish, author, registry } = await published("1.0.0");
  const before = snapshot(registry);
  expect(await publish({ registry })).toMatchObject([{ status: "unchanged", warnings: [] }]);
  author("demo", "1.0.0", "# demo 1.0.0\r\n");
  expect(await publish({ registry })).toMatchObject([
    { status: "unchanged", warnings: [expect.stringContaining("line endings")] },
  ]);
  for (const version of ["1.0.0", "1.0.0+again"]) {
    author("demo", version, "Other text");
    expect(await publish({ registry })).toMatchObject([
      { error: failure("version-exists", /SKILL\.md changed/) },
    ]);
  }
  expect(snapshot(registry)).toEqual(before);
});

test("each skill is judged alone", async () => {
  const versioned = (name: string, body?: string) =>
    skillMd(name, { header: "version: 1.0.0", body });
  const { publish, home, project } = bench({
    "skills/banned/SKILL.md": versioned("banned"),
    "skills/folder/SKILL.md": versioned("elsewhere"),
    "skills/good/SKILL.md": versioned("good"),
    "skills/hollow/SKILL.md": "---\nname: hollow\nversion: 1.0.0\n---\n",
    "skills/loose/SKILL.md": skillMd("loose", { header: "version: 1.0" }),
    "skills/not_valid/SKILL.md": versioned("not_valid"),
    "skills/risky/SKILL.md": versioned("risky", "Say the forbidden word."),
    "skills/_workflows/steps.md": versioned("steps"),
  });
  write(project, {
    ".skillberth/blacklist.json": JSON.stringify({ entries: [{ name: "banned", reason: "No" }] }),
    ".skillberth/sources.json": JSON.stringify({
      rules: [
        { id: "team-word", pattern: "forbidden word", severity: "block", message: "Not here." },
      ],
    }),
  });
  const outcomes = async (more = {}) =>
    Object.fromEntries(
      (await publish(more)).map(({ name, status, error }) => [name, error?.code ?? status]),
    );

  const expected = {
    banned: "blacklisted",
    elsewhere: "name-mismatch",
    good: "published",
    hollow: "description-missing",
    loose: "version-invalid",
    not_valid: "name-invalid",
    risky: "finding-blocks",
    steps: "published",
  };
  expect(await outcomes({ dryRun: true })).toEqual(expected);
  expect(snapshot(home)).toEqual({});
  expect(await outcomes()).toEqual(expected);
  expect(fs.readdirSync(join(home, ".skillberth/registry/releases"))).toEqual(["good", "steps"]);
  expect(await outcomes({ accept: ["team-word"] })).toMatchObject({ risky: "published" });
  expect(await outcomes({ profile: "standard" })).toMatchObject({ good: "validation-failed" });
});

test("a dead link is reported once, and one mute silences it", async () => {
  const codesWith = async (mute: object[]) => {
    const config = JSON.stringify({ validate: { mute } });
    const { author, publish } = bench({ ".skillberth/config.json": config });
    author("demo", "1.0.0", "See [the rest](gone.md).");
    return (await publish({ dryRun: true }))[0].diagnostics.map(({ code }) => code);
  };
  expect(await codesWith([])).toEqual(["link-broken"]);
  expect(await codesWith([{ code: "link-broken", reason: "Made by the build" }])).toEqual([]);
});

test("a bundle must be the one that the registry lists", async () => {
  const { load, author, publish, registry } = await published("1.0.0");
  const key = generateSigningKey();
  author("demo", "1.1.0");
  await publish({ registry, key });
  expect((await load("demo", { registry })).signer).toBe(key.publicKey);

  const file = (name: string) => join(registry, "releases/demo", name);
  const listing = fs.readFileSync(file("releases.json"), "utf8");
  const { digest } = (await load("demo", { registry })).tree;
  fs.writeFileSync(file("releases.json"), listing.replace(digest, `sha256:${"0".repeat(64)}`));
  await expect(load("demo", { registry })).rejects.toMatchObject(
    failure("release-mismatch", /digest/),
  );
  fs.writeFileSync(file("releases.json"), listing);
  fs.copyFileSync(file("demo-1.0.0.zip"), file("demo-1.1.0.zip"));
  await expect(load("demo", { registry })).rejects.toMatchObject(
    failure("release-mismatch", /version/),
  );
  fs.cpSync(file(""), join(registry, "releases/twin"), { recursive: true });
  fs.renameSync(
    join(registry, "releases/twin/demo-1.0.0.zip"),
    join(registry, "releases/twin/twin-1.0.0.zip"),
  );
  await expect(load("twin@1.0.0", { registry })).rejects.toMatchObject(
    failure("release-mismatch", /name/),
  );
});

test("a damaged or newer listing is never taken for an empty one", async () => {
  const { publish, load, registry } = await published("1.0.0");
  for (const [text, code] of [
    ["{", "releases-corrupt"],
    ['{"formatVersion": 2}', "releases-too-new"],
  ] as const) {
    write(registry, { "releases/demo/releases.json": text });
    const before = snapshot(registry);
    await expect(load("demo", { registry })).rejects.toMatchObject({ code });
    expect(await publish({ registry })).toMatchObject([{ error: { code } }]);
    expect(snapshot(registry)).toEqual(before);
  }
});

test("publishing again mends indexes that a crash left behind, and replaces no stranger's", async () => {
  const { author, publish, registry } = await published("1.0.0");
  const before = snapshot(registry);
  fs.rmSync(join(registry, ".well-known"), { recursive: true });
  await publish({ registry });
  expect(snapshot(registry)).toEqual(before);

  write(registry, { "releases/demo/plain/.skillberth-0a1b.tmp": "half" });
  author("demo", "1.0.1");
  await publish({ registry });
  expect(Object.keys(snapshot(registry)).join()).not.toContain(".tmp");

  const site = scratch({ "catalog.json": "mine" });
  expect(await publish({ registry: site })).toMatchObject([
    { error: { code: "registry-occupied" } },
  ]);
  expect(snapshot(site)).toEqual({ "catalog.json": "mine" });
});

test("a yanked version is left to the locks that hold it", async () => {
  const { load, resolver, yank, registry, options } = await published("1.0.0", "1.1.0");
  const { origin } = await load("demo", { registry });
  expect(await yank("1.1.0", "Loses data")).toMatchObject({ changed: true, latest: "1.0.0" });
  expect((await load("demo", { registry })).header.version).toBe("1.0.0");
  expect((await searchRegistry("demo", options)).skills).toMatchObject([{ version: "1.0.0" }]);
  await expect(load("demo@1.1.0", { registry })).rejects.toMatchObject(
    failure("release-yanked", /Loses data/),
  );
  const restored = await (await resolver().resolveOrigin(origin, "pinned")).load();
  expect(restored).toMatchObject({
    header: { version: "1.1.0" },
    diagnostics: [{ code: "release-yanked" }],
  });
  expect(await yank("1.1.0", null)).toMatchObject({ changed: true, latest: "1.1.0" });
  await expect(yank("9.0.0", "")).rejects.toMatchObject(failure("version-missing"));
});

test("a static host and a git repository serve it, and one look-up touches one skill", async () => {
  const { project, author, publish, registry } = await published("1.0.0");
  author("other", "1.0.0");
  await publish({ registry });
  const tree = readFolder(join(project, "skills/demo"));
  const { url, paths } = await serve(filesIn(registry));
  const { load, resolve, resolver } = bench();

  expect(await load("demo", { registry: `${url}/` })).toMatchObject({
    tree,
    origin: { kind: "registry", id: url },
  });
  expect(paths()).toEqual(["/releases/demo/releases.json", "/releases/demo/demo-1.0.0.zip"]);
  expect((await load("demo", { registry: url, offline: true })).tree).toEqual(tree);
  expect(await load(url)).toMatchObject({ tree, origin: { kind: "well-known" } });
  expect((await resolve(registry)).skills.map(({ name }) => name)).toEqual(["demo", "other"]);
  await expect(load("demo", { registry: `${url}/wrong` })).rejects.toMatchObject(
    failure("registry-missing"),
  );
  await expect(publish({ registry: url })).rejects.toMatchObject(failure("registry-read-only"));

  commit(join(registry, ".."), {});
  const { origin } = await load("demo", {
    registry: `${pathToFileURL(join(registry, ".."))}#main:registry`,
  });
  expect((await (await resolver().resolveOrigin(origin, "pinned")).load()).tree).toEqual(tree);
});

test("a registry that is down is asked once, and namesakes are both held back", async () => {
  const { url, requests } = await serve((_, response) => response.writeHead(503).end());
  const { author, publish, project } = bench();
  for (const name of ["a", "b", "c"]) author(name, "1.0.0");
  write(project, { "skills/_agents/a/SKILL.md": skillMd("a", { header: "version: 2.0.0" }) });
  const codes = (await publish({ registry: url, dryRun: true })).map(({ error }) => error?.code);
  expect(codes).toEqual(["name-taken", "name-taken", "source-unreachable", "source-unreachable"]);
  expect(requests).toHaveLength(1);
});

test("search needs every word, and puts names first", async () => {
  const describe = (name: string, more: string) =>
    `---\nname: ${name}\nversion: 1.0.0\n${more}\n---\n`;
  const { publish, options } = bench({
    "skills/a-forms/SKILL.md": describe("a-forms", "description: Fills PDF résumés."),
    "skills/b-scan/SKILL.md": describe("b-scan", "description: Scans.\ntags: [pdf]"),
    "skills/pdf/SKILL.md": describe("pdf", "description: Reads."),
  });
  await publish();
  const found = async (term: string, any = false) =>
    (await searchRegistry(term, { ...options, any })).skills.map(({ name }) => name);
  expect(await found("PDF")).toEqual(["pdf", "b-scan", "a-forms"]);
  expect(await found("pdf resume")).toEqual(["a-forms"]);
  expect(await found("scans resume", true)).toEqual(["a-forms", "b-scan"]);
  expect(await found("(.+")).toEqual([]);
});

test("an own skill has every status", async () => {
  const { author, own, options } = await published("1.0.0", "1.1.0");
  const status = async (version: string, body?: string, registry = options.registry) => {
    author("demo", version, body);
    return (await compareSkill(own()[0] as never, { ...options, registry })).status;
  };
  expect(await status("1.1.0")).toBe("current");
  expect(await status("1.1.0", "# demo 1.1.0\r\n")).toBe("current");
  expect(await status("1.0.0")).toBe("behind");
  expect(await status("1.10.0")).toBe("ahead");
  expect(await status("1.1.0", "Edited")).toBe("edited");
  expect(await status("1.0.0", "Edited")).toBe("diverged");
  expect(await status("1.1.0", undefined, scratch())).toBe("unpublished");
  expect(await status("1.1.0", undefined, join(scratch(), "gone"))).toBe("unknown");
});

test("a waiting time passes over young releases, but not over the one that is installed", async () => {
  const { resolve, resolver, registry, author, publish, options } = await published("1.0.0");
  const inDays = (days: number) => () => new Date(Date.now() + days * 24 * 60 * 60 * 1000);
  options.workspace.now = inDays(10);
  author("demo", "1.1.0");
  await publish({ registry });
  const patient = { registry, waitingDays: () => 7 };

  const young = { revision: "1.1.0" };
  const older = { origin: { resolved: "1.0.0" }, passedOver: young };
  expect((await resolve("demo", patient)).skills).toMatchObject([older]);
  expect((await resolve(registry, patient)).skills).toMatchObject([older]);
  const [exact] = (await resolve("demo@1.1.0", patient)).skills;
  expect(exact.tooYoung).toMatchObject(young);
  const again = await resolver(patient).resolveOrigin(
    { ...exact.origin, ref: undefined },
    "latest",
  );
  expect([again.origin.resolved, again.tooYoung]).toEqual(["1.1.0", undefined]);
});
