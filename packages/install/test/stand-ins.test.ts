import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { folderSource, validateAt, writeZip } from "@skillberth/bundle";
import { prepareExport } from "@skillberth/export";
import { expect, test } from "vitest";
import { needed } from "../../../test/support/programs.js";
import { commit, git, skillMd, write } from "../../../test/support/sandbox.js";
import { filesIn, serve } from "../../../test/support/web.js";
import { planImport } from "../src/index.js";
import { codesOf, done, project, REVIEWED } from "./support.js";

const REAL = "The real content\n";
const OID = createHash("sha256").update(REAL).digest("hex");
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${OID}\nsize ${REAL.length}\n`;
const withModel = (content: string) => ({
  "big/SKILL.md": skillMd("big"),
  "big/model.bin": content,
  "small/SKILL.md": skillMd("small", { body: `A pointer reads:\n${POINTER}` }),
});

test("git's large files are fetched, SKILL.md among them, and kept for offline use", async () => {
  needed("git-lfs");
  const { source, install, installed, drop, at } = project({
    ".gitattributes": "big/* filter=lfs -text\n",
    ...withModel(REAL),
  });
  git(source, "init");
  git(source, "lfs", "install", "--local");
  commit(source, {});
  expect(git(source, "show", "HEAD:big/model.bin")).toBe(POINTER.trim());

  await install(REVIEWED, pathToFileURL(source).href);
  expect(installed("big")).toEqual({ "SKILL.md": skillMd("big"), "model.bin": REAL });
  drop(join(source, ".git/lfs"), at(".claude"));
  await install({ offline: true }, pathToFileURL(source).href);
  expect(installed("big")["model.bin"]).toBe(REAL);
});

test("a host's LFS server is asked, and what it lacks or gets wrong is refused by name", async () => {
  needed("git-lfs");
  const { root, source, install, installed } = project();
  let content: string | null = null;
  const { url } = await serve((request, response) => {
    const answer = content
      ? { actions: { download: { href: `${url}/object` } } }
      : { error: { code: 404, message: "Object does not exist" } };
    if (request.url === "/object") response.end(content);
    else if (request.url !== "/large/objects/batch") filesIn(root)(request, response);
    else {
      response.setHeader("content-type", "application/vnd.git-lfs+json");
      response.end(JSON.stringify({ objects: [{ oid: OID, size: REAL.length, ...answer }] }));
    }
  });
  commit(source, { ...withModel(POINTER), ".lfsconfig": `[lfs]\nurl = ${url}/large\n` });
  git(source, "update-server-info");

  for (content of [null, REAL.toUpperCase()]) {
    const plan = await install(REVIEWED, `git+${url}/source/.git`);
    expect(codesOf(plan)).toEqual({ big: "file-stand-in" });
    expect(plan.failures[0]?.error.message).toMatch(/model\.bin .* Git LFS pointer/);
    expect(installed("big")).toEqual({});
  }
  content = REAL;
  const otherHost = await install(
    REVIEWED,
    `git+${url.replace("127.0.0.1", "localhost")}/source/.git`,
  );
  expect(otherHost.failures[0]?.error.message).toContain("not the host that you named");
  await install(REVIEWED, `git+${url}/source/.git`);
  expect(installed("big")["model.bin"]).toBe(REAL);
});

test("a pointer's size counts against the limit before anything is fetched", async () => {
  const { source, install } = project();
  commit(source, withModel(POINTER.replace(/size \d+/, "size 9000000000")));
  await expect(install(REVIEWED, pathToFileURL(source).href)).rejects.toMatchObject({
    code: "limit-exceeded",
  });
});

test.each([
  ["a pointer", POINTER],
  ["one with Windows line endings and a mark", `\uFEFF${POINTER.replaceAll("\n", "\r\n")}`],
  ["an old one", POINTER.replace("git-lfs.github", "hawser.github").trim()],
  ["git-annex's", `/annex/objects/SHA256E-s17--${OID}.bin\n`],
])(
  "%s is refused in a folder, in a ZIP and by export, and validation reports it",
  async (_, pointer) => {
    const files = withModel(pointer);
    const { root, source, install, lock } = project(files);
    const zip = join(root, "kit.zip");
    const entries = Object.entries(files).map(([path, text]) => ({
      path,
      bytes: Buffer.from(text),
      executable: false,
    }));
    fs.writeFileSync(zip, await writeZip(entries));

    for (const text of [source, zip]) {
      const plan = await install(REVIEWED, text);
      expect(codesOf(plan)).toEqual({ big: "file-stand-in" });
      expect(plan.failures[0]?.error.message).toContain("model.bin");
    }
    expect(Object.keys(lock())).toEqual(["small"]);
    const place = { folder: "big", entry: "SKILL.md" };
    expect(
      validateAt(folderSource(source), place, { folderName: "big" }).diagnostics,
    ).toMatchObject([{ code: "file-stand-in", file: "model.bin" }]);
    await expect(prepareExport(join(source, "big"), { root: source })).rejects.toThrow(
      /model\.bin/,
    );
  },
);

test("an archive that is itself a pointer is called one", async () => {
  const { source, install } = project({ "kit.zip": POINTER });
  await expect(install({}, join(source, "kit.zip"))).rejects.toThrow(/kit\.zip .* LFS pointer/);
});

test("a skill with a submodule is taken only with that submodule's files", async () => {
  const { source, install, installed } = project(withModel(REAL));
  const first = commit(source, { ".gitmodules": '[submodule "lib"]\n\tpath = big/lib\n' });
  git(source, "update-index", "--add", "--cacheinfo", `160000,${first},big/lib`);
  git(source, "commit", "--message", "Add a submodule");

  for (const text of [pathToFileURL(source).href, source]) {
    expect(codesOf(await install(REVIEWED, text))).toEqual({ big: "file-stand-in" });
  }
  write(source, { "big/lib/notes.md": "notes" });
  await install();
  expect(installed("big")["lib/notes.md"]).toBe("notes");
});

test("import puts the real file in a pointer's place, or refuses", async () => {
  const box = project(withModel(REAL));
  box.edit("big", { "SKILL.md": skillMd("big"), "model.bin": POINTER });
  const adopt = () => done(planImport([], { ...box.options, ...REVIEWED }));
  expect(codesOf(await adopt())).toEqual({ big: "file-stand-in" });
  const big = { source: "../source", sourceType: "local" };
  write(box.project, { "skills-lock.json": JSON.stringify({ version: 1, skills: { big } }) });
  await adopt();
  expect(box.installed("big")["model.bin"]).toBe(REAL);
});
