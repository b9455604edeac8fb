import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { assessSource } from "@skillberth/review";
import { expect, test } from "vitest";
import { commit, git, scratch, skillMd, write } from "../../../test/support/sandbox.js";
import { filesIn, serve } from "../../../test/support/web.js";
import { checkSources, listSource, planRemove, planRestore } from "../src/index.js";
import { codesOf, done, project, REVIEWED } from "./support.js";

const catalogue = (plugins: object[]) => ({
  ".claude-plugin/marketplace.json": JSON.stringify({ name: "shop", plugins }),
});

/** A trusted marketplace, and an untrusted repository that has moved on since it was listed. */
function shop() {
  const box = project({ "here/skills/local/SKILL.md": skillMd("local") });
  const folder = join(box.root, "elsewhere");
  const sha = commit(folder, {
    "kit/skills/one/SKILL.md": skillMd("one"),
    "kit/skills/two/SKILL.md": skillMd("two"),
    "other/SKILL.md": skillMd("other"),
  });
  commit(folder, { "kit/skills/one/later.md": "later" });
  const url = pathToFileURL(folder).href;
  const source = { source: "git-subdir", url, path: "kit", ref: "main", sha };
  write(
    box.source,
    catalogue([
      { name: "here", source: "./here" },
      { name: "kit", description: "A kit", source },
      { name: "half", source, strict: false, skills: ["./skills/two"] },
      { name: "hub", source: { source: "github", repo: "team/kit", path: ".github/plugin" } },
      { name: "built", source: { source: "command", command: "make" } },
    ]),
  );
  return { ...box, url, sha };
}

test("remote entries are listed and counted, and none is fetched", async () => {
  const box = shop();
  expect((await listSource(box.source, box.options)).remote).toMatchObject([
    { name: "kit", description: "A kit", remote: { source: `${box.url}#${box.sha}:kit` } },
    { name: "half" },
    { name: "hub", remote: { source: "https://github.com/team/kit.git" } },
    { name: "built", remote: { source: null, problem: expect.stringContaining("command") } },
  ]);
  expect((await box.install()).warnings.join()).toMatch(/4 plugins .*kit, half, hub, built/);
  expect(Object.keys(box.lock())).toEqual(["local"]);
  await expect(box.install({ skills: ["built"] })).rejects.toThrow(/command would have to be run/);
});

test("a set names a remote plugin, whose skills come, stay and go with it", async () => {
  const box = shop();
  const define = (...skills: string[]) =>
    write(box.root, {
      "set.json": JSON.stringify({ name: "team", sources: [{ source: "./source", skills }] }),
    });
  const restore = (more = {}) => done(planRestore({ ...box.options, ...more }));
  define("kit", "local");
  expect(codesOf(await restore({ sets: ["../set.json"] }))).toEqual({
    one: "untrusted",
    two: "untrusted",
  });
  await restore(REVIEWED);
  expect(Object.keys(box.lock())).toEqual(["local", "one", "two"]);
  expect((await restore()).changes).toEqual([]);

  await done(planRemove(["two"], box.options));
  expect((await checkSources(box.options)).sets).toEqual([]);
  define("kit/one", "local");
  await restore();
  expect(box.lock().one?.via).toEqual({ source: "./source", name: "kit/one", skills: ["one"] });
  define("local");
  await restore();
  expect(Object.keys(box.lock())).toEqual(["local"]);
});

test("a chosen entry has the bytes that it pins, and the trust of where they lie", async () => {
  const box = shop();
  expect(codesOf(await box.install({ skills: ["kit"] }))).toEqual({
    one: "untrusted",
    two: "untrusted",
  });
  const vetted = [];
  for await (const { name } of assessSource(box.source, { ...box.options, skills: ["half"] })) {
    vetted.push(name);
  }
  expect(vetted).toEqual(["two"]);

  box.policy("sources", { sources: [box.url] });
  const plan = await box.install({ skills: [], choose: async () => ["kit/one", "plugin:here"] });
  expect(codesOf(plan)).toEqual({ local: "untrusted" });
  expect(box.installed("one")).toEqual({ "SKILL.md": skillMd("one") });
  expect(box.lock().one?.source).toMatchObject({ location: box.url, resolved: box.sha });
});

test("a marketplace on the web reaches archives and packages, and nothing on this machine", async () => {
  const box = shop();
  const pack = (name: string) =>
    execFileSync("tar", ["czf", "-", "package"], {
      cwd: scratch({ [`package/skills/${name}/SKILL.md`]: skillMd(name) }),
    });
  const sum = (algorithm: string, bytes: Buffer) =>
    createHash(algorithm).update(bytes).digest("hex");
  const { url } = await serve(filesIn(box.root));
  const [archive, tarball] = [pack("zipped"), pack("packed")];
  const dist = { tarball: `${url}/packed.tgz`, shasum: sum("sha1", tarball) };
  write(box.root, {
    "zipped.tgz": archive,
    "packed.tgz": tarball,
    "npm/pack": JSON.stringify({ versions: { "1.0.0": { version: "1.0.0", dist } } }),
  });
  const zip = { source: "archive", url: `${url}/zipped.tgz` };
  commit(
    join(box.root, "shop"),
    catalogue([
      { name: "zip", source: { ...zip, sha256: sum("sha256", archive) } },
      { name: "swapped", source: { ...zip, sha256: sum("sha256", tarball) } },
      {
        name: "pack",
        source: { source: "npm", package: "pack", version: "^1", registry: `${url}/npm` },
      },
      { name: "disk", source: { source: "url", url: box.url } },
    ]),
  );
  git(join(box.root, "shop"), "update-server-info");
  const install = (...skills: string[]) =>
    box.install({ ...REVIEWED, skills }, `git+${url}/shop/.git`);

  await expect(install()).rejects.toThrow(/lists plugins of other sources: zip, swapped/);
  await expect(install("swapped")).rejects.toMatchObject({ code: "digest-mismatch" });
  await expect(install("disk")).rejects.toThrow(/points at this machine/);
  await install("zip", "pack");
  expect(box.lock()).toMatchObject({
    zipped: { source: { kind: "url" } },
    packed: { source: { kind: "npm", resolved: "1.0.0" } },
  });
});
