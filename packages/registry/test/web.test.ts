import { execFileSync } from "node:child_process";
import { createFile, readFolder, sha256, writeZip } from "@skillberth/bundle";
import { expect, test } from "vitest";
import { type FileSpec, scratch, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { filesIn, serve } from "../../../test/support/web.js";
import { bench, EVERY_BYTE, failure } from "./support.js";

const SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
const INDEX = ".well-known/agent-skills/index.json";
const DEMO = {
  "SKILL.md": skillMd("demo"),
  "run me.sh": { executable: "#!/bin/sh\n" },
  "data.bin": EVERY_BYTE,
};

async function site(files: Record<string, FileSpec>) {
  const folder = scratch(files);
  return { folder, ...(await serve(filesIn(folder))) };
}

const entry = (name: string, url: string, content: Buffer | string, type = "archive") => ({
  name,
  type,
  description: `About ${name}: "quoted"`,
  url,
  digest: `sha256:${sha256(content)}`,
});

test("an archive's URL gives the same tree as its folder, whatever it is called", async () => {
  const folder = scratch(DEMO);
  const tree = readFolder(folder);
  const zip = await writeZip(tree.files);
  const { url } = await site({
    "a.zip": zip,
    download: zip,
    "a.tar.gz": execFileSync("tar", ["czf", "-", "."], { cwd: folder }),
  });
  for (const path of ["a.zip", "a.tar.gz", "download"]) {
    const skill = await bench().load(`${url}/${path}`);
    expect(skill.tree).toEqual(tree);
    expect(skill.origin).toMatchObject({ kind: "url", id: `${url}/${path}` });
  }
});

test("a download reports its progress, without the password", async () => {
  const { url } = await site({ "SKILL.md": skillMd("demo") });
  const seen: string[][] = [];
  const onFetch = (...progress: string[]) => seen.push(progress);
  await bench().load(`${url.replace("//", "//me:secret@")}/SKILL.md`, { onFetch });
  expect(seen.at(-1)).toEqual([`${url}/SKILL.md`, `${skillMd("demo").length} B`]);
});

test("a lone SKILL.md says what it lacks, and a page is not taken for one", async () => {
  const { url } = await site({
    "demo/SKILL.md": `\uFEFF${skillMd("demo", { body: "See [more](references/a.md).\n" })}`,
    "page.md": "<!doctype html>",
  });
  const { resolve } = bench();
  expect(await resolve(`${url}/demo/SKILL.md`)).toMatchObject({
    skills: [{ name: "demo" }],
    warnings: [expect.stringContaining("references/a.md")],
  });
  await expect(resolve(`${url}/page.md`)).rejects.toMatchObject(
    failure("download-unrecognised", /web page/),
  );
  await expect(resolve(url)).rejects.toMatchObject(
    failure("source-unreachable", /agent-skills.*404/),
  );
});

test("a version 0.2 index is checked by digest, and bad entries hide no others", async () => {
  const tree = readFolder(scratch(DEMO));
  const zip = await writeZip(tree.files);
  const skills = [
    entry("demo", "demo.zip", zip),
    entry("lone", "/lone.md", skillMd("lone"), "skill-md"),
    entry("altered", "demo.zip", "other bytes"),
    entry("disguised", "demo.zip", zip),
    entry("future", "x", "", "hologram"),
    entry("../up", "demo.zip", zip),
    null,
  ];
  const { url, paths } = await site({
    [`team/${INDEX}`]: JSON.stringify({ $schema: SCHEMA, skills }),
    "team/.well-known/agent-skills/demo.zip": zip,
    "lone.md": skillMd("lone"),
  });

  const source = await bench().resolve(`${url}/team/`);
  expect(paths()).toEqual([`/team/${INDEX}`]);
  expect(source.skipped.map(({ path }) => path)).toEqual(["future", "../up", "entry 7"]);
  expect(source.skills[0]).toMatchObject({
    header: { description: 'About demo: "quoted"' },
    origin: { kind: "well-known", id: `${url}/team`, path: "demo" },
  });
  expect(await Promise.allSettled(source.skills.map((skill) => skill.load()))).toMatchObject([
    { value: { tree } },
    { value: { name: "lone" } },
    { reason: { code: "digest-mismatch" } },
    { reason: { code: "name-mismatch" } },
  ]);
});

test("a version 0.1 skill arrives whole or not at all", async () => {
  const skills = [
    { name: "demo", description: "d", files: Object.keys(DEMO) },
    { name: "partial", description: "d", files: ["SKILL.md", "gone.txt"] },
    { name: "climber", description: "d", files: ["SKILL.md", "../demo/data.bin"] },
  ];
  const { url, folder } = await site({
    ".well-known/skills/index.json": JSON.stringify({ skills }),
    ".well-known/skills/partial/SKILL.md": skillMd("partial"),
  });
  const demo = write(`${folder}/.well-known/skills/demo`, DEMO);
  const source = await bench().resolve(url);
  expect(await Promise.allSettled(source.skills.map((skill) => skill.load()))).toMatchObject([
    { value: { tree: readFolder(demo) } },
    { reason: failure("http-not-found", /gone\.txt/) },
    { reason: { code: "path-unsafe" } },
  ]);
});

test.each([
  ['{"$schema": "https://schemas.test/9", "skills": []}', "index-too-new"],
  ['{"skills": [', "index-corrupt"],
  ["{}", "index-corrupt"],
])("the index %s is not read as empty", async (index, code) => {
  const { url } = await site({ [INDEX]: index });
  await expect(bench().resolve(url)).rejects.toMatchObject({ code });
});

test("an index has no more entries than an archive may", async () => {
  const { url } = await site({ [INDEX]: JSON.stringify({ skills: [null, null, null] }) });
  const config = JSON.stringify({ limits: { archiveEntries: 2 } });
  await expect(bench({ ".skillberth/config.json": config }).resolve(url)).rejects.toMatchObject(
    failure("limit-exceeded", /2 entries/),
  );
});

test("the cache answers offline only, holds no secret, and is checked", async () => {
  const zip = (body: string) => writeZip([createFile("SKILL.md", skillMd("demo", { body }))]);
  const { url, folder, stop, paths } = await site({ "a.zip": await zip("one") });
  const { load, home } = bench();
  const address = `${url}/a.zip?token=hunter2`;
  const first = await load(address, { dryRun: true });
  expect(snapshot(home)).toEqual({});

  await load(address);
  write(folder, { "a.zip": await zip("two") });
  const second = await load(address);
  expect(second.tree.digest).not.toBe(first.tree.digest);
  expect(paths().at(-1)).toContain("hunter2");
  expect(JSON.stringify([second.origin, snapshot(home)])).not.toContain("hunter2");

  stop();
  await expect(load(address)).rejects.toMatchObject(failure("source-unreachable"));
  expect(await load(second.origin.location, { offline: true })).toEqual(second);
  for (const [path, text] of Object.entries(snapshot(home))) write(home, { [path]: `${text}x` });
  await expect(load(address, { offline: true })).rejects.toMatchObject(failure("offline"));
});

test("a mistyped path is not looked for on the network", async () => {
  const { resolve } = bench({ "vendor/demo/SKILL.md": skillMd("demo") }, { PATH: "" });
  for (const text of ["vendor/demo", "vendor", "vendor/demo/SKILL.md"]) {
    expect((await resolve(text)).skills).toMatchObject([
      { name: "demo", origin: { kind: "folder" } },
    ]);
  }
  for (const text of ["vendor/dmeo", "dist/demo.zip", "./none"]) {
    await expect(resolve(text)).rejects.toMatchObject(failure("source-missing"));
  }
});
