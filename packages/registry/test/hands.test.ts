import fs from "node:fs";
import { join } from "node:path";
import { generateSigningKey } from "@skillberth/bundle";
import { isSigningKeySet, loadSigningKey } from "@skillberth/export";
import { expect, test } from "vitest";
import { commit, git, scratch, snapshot, write } from "../../../test/support/sandbox.js";
import { bench, failure } from "./support.js";

/** Authors who publish `demo` to one registry. */
function town() {
  const registry = join(scratch(), "registry");
  const author = (remote?: string, { inGit = true } = {}) => {
    const box = bench();
    if (inGit) commit(box.project, { "README.md": box.project });
    if (remote) git(box.project, "remote", "add", "origin", remote);
    const release = async (version: string, more = {}) => {
      box.author("demo", version);
      const [result] = await box.publish({ registry, ...more });
      return result;
    };
    return { ...box, release };
  };
  return { registry, author };
}

const PUBLISHED = { status: "published", warnings: [] };
const owned = (message?: RegExp) => ({ error: failure("name-owned", message) });

test("a name stays with its repository, in any spelling, until it is transferred", async () => {
  const { registry, author } = town();
  const first = author("https://user:secret@example.com/acme/skills.git");
  const other = author("git@example.com:other/skills.git");
  expect(await first.release("1.0.0")).toMatchObject(PUBLISHED);
  expect(await author("git@example.com:acme/skills").release("1.1.0")).toMatchObject(PUBLISHED);
  const { origin } = await first.load("demo", { registry });

  const before = snapshot(registry);
  expect(JSON.stringify(before)).not.toContain("secret");
  for (const dryRun of [true, false]) {
    expect(await other.release("2.0.0", { dryRun })).toMatchObject(owned(/other.*acme/));
  }
  expect(snapshot(registry)).toEqual(before);
  expect(await other.release("2.0.0", { transfer: true })).toMatchObject({
    warnings: [expect.stringContaining("changes hands")],
  });
  expect(await other.release("2.1.0")).toMatchObject(PUBLISHED);
  expect(await first.release("1.2.0")).toMatchObject(owned());

  const told = async (resolved: string) =>
    (await first.resolver().resolveOrigin({ ...origin, resolved }, "latest")).diagnostics;
  expect(await told("1.0.0")).toMatchObject([
    failure("release-transferred", /2\.0\.0 is published/),
  ]);
  expect(await told("2.0.0")).toEqual([]);
  expect((await first.load("demo", { registry })).diagnostics).toHaveLength(1);
  expect((await first.load("demo@1", { registry })).diagnostics).toEqual([]);
});

test("a repository is known before it has a remote, and a fork is not it", async () => {
  const { registry, author } = town();
  const { project, release } = author();
  expect(await release("1.0.0")).toMatchObject(PUBLISHED);
  expect(await author().release("2.0.0")).toMatchObject(owned());
  expect(await author(undefined, { inGit: false }).release("2.0.0")).toMatchObject(owned());
  git(project, "remote", "add", "origin", "https://example.com/acme/skills");
  expect(await release("1.1.0")).toMatchObject(PUBLISHED);
  git(project, "remote", "remove", "origin");
  expect(await release("1.2.0")).toMatchObject(PUBLISHED);
  git(project, "remote", "add", "origin", "https://example.com/fork/skills");
  expect(await release("1.3.0")).toMatchObject(owned());
  git(project, "remote", "add", "upstream", "https://example.com/acme/skills");
  expect(await release("1.3.0")).toMatchObject(PUBLISHED);
  expect(fs.readFileSync(join(registry, "releases/demo/releases.json"), "utf8")).not.toContain(
    project,
  );
});

test("outside git, a copy may go on publishing and a namesake may not", async () => {
  const { registry, author } = town();
  const loose = () => author(undefined, { inGit: false });
  await loose().release("1.0.0");
  expect(await loose().release("1.1.0")).toMatchObject({
    warnings: [expect.stringContaining("another folder")],
  });
  const { project, publish } = loose();
  write(project, {
    "skills/demo/SKILL.md": "---\nname: demo\ndescription: Mine.\nversion: 2.0.0\n---\n",
  });
  expect(await publish({ registry })).toMatchObject([owned()]);
});

test("of two first releases at once, one gets the name", async () => {
  const { author } = town();
  const results = await Promise.all([author().release("1.0.0"), author().release("2.0.0")]);
  expect(results.map(({ status, error }) => error?.code ?? status).sort()).toEqual([
    "name-owned",
    "published",
  ]);
});

test("a signed name is not published unsigned or with another key", async () => {
  const { release } = town().author();
  const [key, other] = [generateSigningKey(), generateSigningKey()];
  await release("1.0.0");
  expect(await release("1.1.0", { key })).toMatchObject(PUBLISHED);
  expect(await release("1.2.0")).toMatchObject(owned(/not signed/));
  expect(await release("1.2.0", { key: other })).toMatchObject(owned(/signed by/));
  expect(await release("1.2.0", { dryRun: true })).toMatchObject({
    status: "published",
    warnings: [expect.stringContaining(key.publicKey)],
  });
  expect(await release("1.2.0", { key: other, transfer: true })).toMatchObject({
    status: "published",
  });
});

test.each(["", " \n"])("the signing key %j is asked for, and refused", (value) => {
  const { workspace } = bench({}, { SKILLBERTH_SIGNING_KEY: value }).options;
  expect(isSigningKeySet(workspace)).toBe(true);
  expect(() => loadSigningKey(workspace)).toThrow(/SKILLBERTH_SIGNING_KEY is empty/);
});
