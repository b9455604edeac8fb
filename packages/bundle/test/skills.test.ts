import { createHash } from "node:crypto";
import { join } from "node:path";
import { readHeader } from "@skillberth/schema";
import { expect, test } from "vitest";
import { type FileSpec, scratch, skillMd } from "../../../test/support/sandbox.js";
import {
  bundleFiles,
  createFile,
  createManifest,
  createTree,
  findPlugins,
  findSkills,
  folderSource,
  generateSigningKey,
  readAtOnce,
  readFolder,
  readTree,
  validateAt,
} from "../src/index.js";

const hex = (text: string) => createHash("sha256").update(text).digest("hex");
const found = (files: Record<string, FileSpec>) => findSkills(folderSource(scratch(files)));

test("the digest is the hash of sha256sum's listing in UTF-8 byte order", () => {
  const ordered = ["B", "a-b", "a/b", "\u00e9", "\uff5e", "😀"];
  const listing = ordered.map((path) => `${hex(path.normalize("NFD"))}  ${path}\n`).join("");
  const files = ordered
    .toReversed()
    .map((path) => createFile(path.normalize("NFD"), path.normalize("NFD"), true));
  expect(createTree(files).digest).toBe(`sha256:${hex(listing)}`);
});

test("litter is left out and reported; other dot-folders count", () => {
  const names = [
    ".git/HEAD",
    "node_modules/a/SKILL.md",
    "lib/__pycache__/a.pyc",
    ".DS_Store",
    ".config/x",
    "SKILL.md",
  ];
  const tree = readFolder(scratch(Object.fromEntries(names.map((name) => [name, ""]))));
  expect(tree.files.map(({ path }) => path)).toEqual([".config/x", "SKILL.md"]);
  expect(tree.omitted.map(({ path }) => path)).toEqual([
    ".DS_Store",
    ".git",
    "lib/__pycache__",
    "node_modules",
  ]);
});

test("links within the source become copies; broken and looping ones are named", () => {
  const root = scratch({
    "docs/a.md": "shared",
    "demo/SKILL.md": skillMd("demo"),
    "demo/docs": { link: "../docs" },
    "demo/gone": { link: "nothing" },
    "demo/up": { link: ".." },
    "demo/self": { link: "self" },
  });
  const tree = readTree(folderSource(root), "demo");
  expect(tree.files.map(({ path }) => path)).toEqual(["SKILL.md", "docs/a.md"]);
  expect(tree.omitted.map(({ reason }) => reason)).toEqual([
    "broken-link",
    "link-loop",
    "link-loop",
  ]);
  expect(() => readFolder(join(root, "demo"))).toThrow(
    expect.objectContaining({ code: "link-leaves-source" }),
  );
});

test("a link cannot reach a clone's .git, directly or by a detour", () => {
  for (const link of ["../.git/config", "../hop/config"]) {
    const root = scratch({ ".git/config": "token", hop: { link: ".git" }, "demo/l": { link } });
    expect(() => readTree(folderSource(root), "demo")).toThrow(/outside/);
  }
});

test("a root skill and those under skills/ are both found", () => {
  const { skills } = found({
    "SKILL.md": skillMd("root"),
    "src/sample/SKILL.md": skillMd("resource"),
    "skills/b/SKILL.md": skillMd("b"),
    ".claude/skills/c/skill.md": skillMd("c"),
    "skills/node_modules/d/SKILL.md": skillMd("d"),
  });
  expect(skills.map(({ name }) => name)).toEqual(["root", "c", "b"]);
});

test("one unreadable skill hides no other", () => {
  const { skills } = found({ "a/SKILL.md": { link: "nothing" }, "b/SKILL.md": skillMd("b") });
  expect(skills.map(({ name, diagnostics }) => [name, diagnostics.length])).toEqual([
    ["a", 1],
    ["b", 0],
  ]);
  expect(() => skills[0]?.load()).toThrow(/broken link/);
});

test("BACH's one-file export becomes a skill", () => {
  const [skill] = found({
    "manifest.json": '{"bach_version":"2.0.0"}',
    "skill/notes.md": "# Notes",
  }).skills;
  expect(skill?.load()).toMatchObject({ name: "notes", tree: { files: [{ path: "SKILL.md" }] } });
});

const { privateKey, publicKey } = generateSigningKey();

function bundle() {
  const tree = createTree([
    createFile("SKILL.md", skillMd("demo")),
    createFile("run.sh", "echo", true),
  ]);
  const manifest = createManifest("demo", readHeader(skillMd("demo")).header, tree);
  const files = bundleFiles({ manifest, readme: "", tree, privateKey });
  return Object.fromEntries(files.map(({ path, bytes }) => [path, bytes.toString()]));
}

test("a bundle gives its signer, and the executable bits that unpacking lost", () => {
  const skill = found(bundle()).skills[0]?.load();
  expect(skill?.signer).toBe(publicKey);
  expect(skill?.tree.files.map(({ executable }) => executable)).toEqual([false, true]);
});

test.each<[string, (files: Record<string, string>) => void, RegExp]>([
  [
    "a changed file",
    (files) => Object.assign(files, { "skill/run.sh": "ohce" }),
    /run.sh was changed/,
  ],
  ["an added file", (files) => Object.assign(files, { "skill/x": "" }), /x is not listed/],
  ["a missing file", (files) => delete files["skill/run.sh"], /run.sh is missing/],
  ["a missing SKILL.md", (files) => delete files["skill/SKILL.md"], /SKILL.md is missing/],
  [
    "a changed manifest",
    (files) => Object.assign(files, { "manifest.json": `${files["manifest.json"]} ` }),
    /signature does not match/,
  ],
  ["a cut manifest", (files) => Object.assign(files, { "manifest.json": "{" }), /not valid JSON/],
])("a bundle with %s is refused", (_, damage, message) => {
  const files = bundle();
  damage(files);
  expect(() => found(files).skills[0]?.load()).toThrow(message);
});

test("a manifest cannot claim another name than the header's", () => {
  const { "signature.json": _, ...files } = bundle();
  const renamed = {
    ...files,
    "manifest.json": String(files["manifest.json"]).replace('"demo"', '"other"'),
  };
  expect(() => found(renamed).skills[0]?.load()).toThrow(/named demo, not other/);
});

test("validation reports every stand-in that an install refuses", () => {
  const pointer = `/annex/objects/MD5E-s1024--${"0".repeat(32)}.png\n`;
  const source = folderSource(scratch({ "SKILL.md": skillMd("demo"), "logo.png": pointer }));
  const location = { folder: "", entry: "SKILL.md" };

  expect(() => findSkills(source).skills[0]?.load()).toThrow(/git-annex pointer/);
  expect(validateAt(source, location, { folderName: "demo" }).diagnostics).toMatchObject([
    { code: "file-stand-in", file: "logo.png" },
  ]);
});

test("a plugin.json whose schema is an object stops no search", () => {
  const source = folderSource(scratch({ "a/plugin.json": '{ "$schema": { "toString": 1 } }' }));
  expect(readAtOnce(findPlugins(source, {})).plugins).toEqual([]);
});
