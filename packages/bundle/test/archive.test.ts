import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { DEFAULT_LIMITS, readHeader } from "@skillberth/schema";
import { realPath } from "@skillberth/workspace";
import tar from "tar-stream";
import { describe, expect, test } from "vitest";
import { LINK_MODE, type RawEntry, rawZip } from "../../../test/support/raw-zip.js";
import { git, scratch, skillMd } from "../../../test/support/sandbox.js";
import {
  type ArchiveFile,
  bundleFiles,
  createFile,
  createManifest,
  createTree,
  findSkills,
  openArchive,
  openPath,
  readFolder,
  writeZip,
} from "../src/index.js";

const SKILL: RawEntry = { name: "demo/SKILL.md", content: skillMd("demo") };
const ALL_BYTES = Buffer.from(Array.from({ length: 256 }, (_, value) => value));

async function load(archive: Buffer, limits = {}) {
  const options = { limits: { ...DEFAULT_LIMITS, ...limits } };
  const source = await openArchive(archive, "test.zip", options);
  return findSkills(source, options).skills.map((skill) => skill.load());
}
const paths = async (archive: Buffer) =>
  (await load(archive)).map(({ tree }) => tree.files.map(({ path }) => path));

function tarOf(entries: (Partial<tar.Header> & { content?: string })[]) {
  const pack = tar.pack();
  for (const { content, ...header } of entries) pack.entry(header, content ?? "");
  pack.finalize();
  return buffer(pack).then(gzipSync);
}

describe("an unsafe or damaged ZIP is refused with its cause", () => {
  test.each<[string, RawEntry[], string]>([
    ["a path that climbs", [{ name: "demo/../../x" }], "path-unsafe"],
    ["a path that climbs by backslash", [{ name: "..\\x" }], "path-unsafe"],
    ["a folder that climbs", [{ name: "../x/" }], "path-unsafe"],
    ["an absolute path", [{ name: "/tmp/x" }], "path-unsafe"],
    ["a drive", [{ name: "C:/x" }], "path-unsafe"],
    ["a control character", [{ name: "demo/a\nb" }], "path-unsafe"],
    ["a duplicate", [SKILL], "path-duplicate"],
    [
      "two Unicode forms of a name",
      [{ name: "demo/\u00e9" }, { name: "demo/e\u0301" }],
      "path-duplicate",
    ],
    ["a case clash", [{ name: "demo/skill.md" }], "path-case-clash"],
    ["a case clash of folders", [{ name: "demo/A/x" }, { name: "demo/a/y" }], "path-case-clash"],
    ["a file under a file", [{ name: "demo/a" }, { name: "demo/a/b" }], "path-clash"],
    [
      "a link that leaves",
      [{ name: "demo/l", content: "../../x", mode: LINK_MODE }],
      "link-leaves-source",
    ],
    [
      "an absolute link",
      [{ name: "demo/l", content: "/x", mode: LINK_MODE }],
      "link-leaves-source",
    ],
    ["encryption", [{ name: "demo/a", flags: 1 }], "archive-encrypted"],
    ["an unknown method", [{ name: "demo/a", method: 12 }], "archive-unsupported"],
    ["a wrong CRC outside the skill", [{ name: "other", content: "x", crc: 1 }], "archive-corrupt"],
    [
      "more than it declares",
      [{ name: "demo/a", content: "x".repeat(9999), declaredSize: 10 }],
      "archive-corrupt",
    ],
    [
      "less than it declares",
      [{ name: "demo/a", content: "x", declaredSize: 9_000_000 }],
      "archive-corrupt",
    ],
    [
      "a huge declared size",
      [{ name: "demo/a", content: "x", declaredSize: 2 ** 31 }],
      "limit-exceeded",
    ],
    ["another local name", [{ name: "demo/a", localName: "demo/b" }], "archive-corrupt"],
    ["an entry outside the directory", [{ name: "demo/a", unlisted: true }], "archive-corrupt"],
  ])("%s", async (_, entries, code) => {
    await expect(load(rawZip([SKILL, ...entries]))).rejects.toMatchObject({ code, kind: "unsafe" });
  });

  test("cut at any length", async () => {
    const zip = rawZip([SKILL]);
    for (let length = 0; length < zip.length; length++) {
      await expect(load(zip.subarray(0, length))).rejects.toMatchObject({ kind: "unsafe" });
    }
  });

  test("a ZIP64 record that claims countless entries", async () => {
    const zip = rawZip([SKILL]);
    const end = zip.subarray(-22);
    const record = Buffer.alloc(56 + 20);
    record.writeUInt32LE(0x06064b50);
    record.writeBigUInt64LE(2n ** 40n, 32);
    record.writeBigUInt64LE(BigInt(end.readUInt32LE(12)), 40);
    record.writeBigUInt64LE(BigInt(end.readUInt32LE(16)), 48);
    record.writeUInt32LE(0x07064b50, 56);
    record.writeBigUInt64LE(BigInt(zip.length - 22), 64);
    end.writeUInt32LE(0xffffffff, 8);
    const forged = Buffer.concat([zip.subarray(0, -22), record, end]);
    await expect(load(forged)).rejects.toMatchObject({ code: "archive-corrupt" });
  });
});

test.each([
  ["skillFiles", 2],
  ["skillBytes", skillMd("demo").length + 3],
  ["depth", 3],
  ["headerBytes", skillMd("demo").split("---\n")[1].length],
  ["entryBytes", skillMd("demo").length],
  ["archiveEntries", 2],
  ["archiveBytes", skillMd("demo").length + 3],
])("limits.%s holds at %i and refuses one less", async (key, exact) => {
  const zip = rawZip([SKILL, { name: "demo/a/b/c", content: "abc" }]);
  expect(await load(zip, { [key]: exact })).toHaveLength(1);
  await expect(load(zip, { [key]: exact - 1 })).rejects.toMatchObject({
    hint: expect.stringContaining(key),
  });
});

test("a ZIP on disk, which is read piecemeal, gives what it gives from memory", async () => {
  const noise = (index: number) => Buffer.alloc(1000 * index ** 2, `${index}\0`);
  const files = Array.from({ length: 12 }, (_, index) => ({
    name: `demo/${"n".repeat(200)}${index}`,
    content: noise(index),
    method: index % 3 ? 0 : 8,
  }));
  const zip = rawZip([SKILL, ...files], "c".repeat(65_535));
  const [fromDisk] = findSkills(await openPath(join(scratch({ zip }), "zip"))).skills;
  expect(fromDisk.load().tree.digest).toBe((await load(zip))[0].tree.digest);
});

test("a path that no file system can hold is a source that cannot be read", async () => {
  const path = realPath(join(scratch(), "x".repeat(300)));
  await expect(openPath(path)).rejects.toMatchObject({ kind: "unsafe" });
});

test("usual layouts and harmless oddities are read", async () => {
  const content = skillMd("demo");
  expect(await paths(rawZip([{ name: "SKILL.md", content }], "c".repeat(100)))).toEqual([
    ["SKILL.md"],
  ]);
  expect(await paths(rawZip([SKILL, { name: "__MACOSX/demo/._SKILL.md" }]))).toEqual([
    ["SKILL.md"],
  ]);
  expect(
    await paths(rawZip([{ name: "./" }, { name: "./a\\SKILL.md", content }, { name: "a\\..ok" }])),
  ).toEqual([["..ok", "SKILL.md"]]);
  expect(await paths(rawZip([SKILL, { name: "demo/examples/SKILL.md" }]))).toEqual([
    ["SKILL.md", "examples/SKILL.md"],
  ]);
  expect(await paths(rawZip([SKILL, { name: "other/SKILL.md", content }]))).toHaveLength(2);
});

test("names are UTF-8 when they can be, else code page 437 with a warning", async () => {
  expect(await paths(rawZip([SKILL, { name: "demo/说明.md" }]))).toEqual([["SKILL.md", "说明.md"]]);
  const gbk = Buffer.concat([Buffer.from("demo/"), Buffer.from([0xce, 0xc4, 0xbc, 0xfe])]);
  const { warnings } = await openArchive(rawZip([SKILL, { name: gbk }]), "test.zip");
  expect(warnings).toEqual([expect.stringContaining("code page 437: demo/╬─╝■")]);
});

test("a folder, and git's ZIP and tar.gz of it, give one tree", async () => {
  const folder = scratch({
    "SKILL.md": skillMd("demo"),
    "run.sh": { executable: "#!/bin/sh\n" },
    "all.bin": ALL_BYTES,
    "说明/e\u0301.md": "x",
    alias: { link: "run.sh" },
  });
  git(folder, "init");
  git(folder, "add", ".");
  git(folder, "commit", "-m", "Add");
  const out = scratch();
  for (const name of ["a.zip", "a.tar.gz", "a.tar"]) {
    git(folder, "archive", "--prefix=demo-main/", "-o", join(out, name), "HEAD");
    const [skill] = await load(readFileSync(join(out, name)));
    expect(skill?.tree.files).toEqual(readFolder(folder).files);
  }
});

test("an unsafe or damaged tar is refused", async () => {
  const entry = { name: "demo/SKILL.md", content: skillMd("demo") };
  const refused = async (header: Partial<tar.Header>) =>
    load(await tarOf([entry, header])).catch(({ code }) => code);
  expect(await refused({ name: "../x" })).toBe("path-unsafe");
  expect(await refused({ name: "demo/SKILL.md" })).toBe("path-duplicate");
  expect(await refused({ name: "demo/l", type: "symlink", linkname: "../../x" })).toBe(
    "link-leaves-source",
  );
  expect(await refused({ name: "demo/l", type: "link", linkname: "/x" })).toBe(
    "link-leaves-source",
  );
  await expect(load((await tarOf([entry])).subarray(0, -6))).rejects.toMatchObject({
    code: "archive-corrupt",
  });
});

test("what is written has the same bytes in any order, a fixed date, and reads back whole", async () => {
  const files = [
    createFile("SKILL.md", skillMd("demo")),
    createFile("bin/é", ALL_BYTES, true),
    createFile("z", ""),
  ];
  const zip = await writeZip(files);
  expect(await writeZip(files.toReversed())).toEqual(zip);
  expect(zip.readUInt32LE(10)).toBe(33 << 16);
  expect((await load(zip))[0]?.tree.files).toEqual(files);
  const withColon = [...files, createFile("notes:v1.md", "")];
  expect((await load(await writeZip(withColon)))[0]?.tree).toEqual(createTree(withColon));
});

describe("an archive too large to hold in memory", () => {
  const data = Buffer.alloc(33 * 1024 * 1024, ALL_BYTES);
  const treeOf = (bytes: Buffer) =>
    createTree([createFile("SKILL.md", skillMd("demo")), createFile("data.bin", bytes)]);
  const tree = treeOf(data);

  async function loadTar(files: readonly ArchiveFile[], spoil = (bytes: Buffer) => bytes) {
    const pack = tar.pack();
    for (const { path, bytes } of files) pack.entry({ name: path }, bytes);
    pack.finalize();
    const path = join(scratch(), "large.tar");
    writeFileSync(path, spoil(await buffer(pack)));
    return findSkills(await openPath(path)).skills[0].load();
  }

  test("gives the same tree, and is refused when cut short", async () => {
    expect((await loadTar(tree.files)).tree.digest).toBe(tree.digest);
    await expect(loadTar(tree.files, (bytes) => bytes.subarray(0, -5000))).rejects.toThrow(
      /truncated/,
    );
  });

  test("is checked against its manifest, as a tar and as a ZIP", async () => {
    const manifest = createManifest("demo", readHeader(skillMd("demo")).header, tree);
    const sound = bundleFiles({ manifest, readme: "", tree });
    const altered = bundleFiles({ manifest, readme: "", tree: treeOf(Buffer.alloc(data.length)) });
    expect((await loadTar(sound)).tree.digest).toBe(tree.digest);
    expect((await load(await writeZip(sound)))[0].tree.digest).toBe(tree.digest);
    await expect(loadTar(altered)).rejects.toThrow("data.bin was changed");
    await expect(load(await writeZip(altered))).rejects.toThrow("data.bin was changed");
  });
});

test("a file in a tar keeps its content after a folder of the same name", async () => {
  const archive = await tarOf([
    { name: "demo/SKILL.md", content: skillMd("demo") },
    { name: "demo/notes", type: "directory" },
    { name: "demo/notes", content: "Kept" },
  ]);
  const [skill] = await load(archive);
  expect(skill?.tree.files[1]?.bytes.toString()).toBe("Kept");
});
