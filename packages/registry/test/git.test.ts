import fs from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { readFolder } from "@skillberth/bundle";
import { expect, test } from "vitest";
import { commit, git, scratch, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { filesIn, serve } from "../../../test/support/web.js";
import { bench, EVERY_BYTE, failure } from "./support.js";

const DEMO = {
  "skills/demo/SKILL.md": skillMd("demo"),
  "skills/demo/run.sh": { executable: "#!/bin/sh\necho $Id$\n" },
  "skills/demo/data.bin": EVERY_BYTE,
};

function remote(files: Parameters<typeof commit>[1] = DEMO) {
  const folder = join(scratch(), "acme", "skills.git");
  const first = commit(folder, files);
  return { folder, first, url: pathToFileURL(folder).href };
}

/** Makes git serve a made-up host's repository from a folder. */
function standIn(home: string, folder: string, ...prefixes: string[]) {
  const target = pathToFileURL(join(folder, "..", "..")).href;
  const rules = prefixes.map((prefix) => `insteadOf = ${prefix}\n`).join("");
  const onlyFiles = '[protocol]\nallow = never\n[protocol "file"]\nallow = always\n';
  write(home, { ".gitconfig": `${onlyFiles}[url "${target}/"]\n${rules}` });
}

function cachedObjects(home: string) {
  const cache = join(home, ".skillberth/cache/git");
  const [name = ""] = fs.readdirSync(cache);
  return git(cache, `--git-dir=${name}`, "cat-file", "--batch-all-objects", "--batch-check");
}

test("reads the committed bytes, whatever git would do on checkout", async () => {
  const { folder, url, first } = remote();
  const expected = readFolder(join(folder, "skills/demo"));
  const head = commit(folder, {
    ".gitattributes": "*.md text eol=crlf\n*.sh ident export-ignore\n",
  });
  write(folder, { "skills/demo/SKILL.md": "not committed" });
  const { home, load } = bench();
  write(home, { ".gitconfig": "[core]\nautocrlf = true\n" });

  const { tree, origin } = await load(url);
  expect(tree).toEqual(expected);
  expect(origin).toEqual({
    kind: "git",
    id: url,
    location: url,
    path: "skills/demo",
    resolved: head,
    reachable: true,
  });
  expect((await load(`${url}#${first.slice(0, 8)}`)).origin.resolved).toBe(first);
});

test("fetches no file that is not needed", async () => {
  const { folder, url } = remote({
    ...DEMO,
    "big.bin": "unrelated",
    "skills/other/SKILL.md": skillMd("other"),
    "skills/other/data": "other's",
  });
  const { home, load } = bench();
  await load(url);
  const has = (path: string) =>
    cachedObjects(home).includes(git(folder, "rev-parse", `HEAD:${path}`));
  expect(["skills/demo/data.bin", "big.bin", "skills/other/data"].map(has)).toEqual([
    true,
    false,
    false,
  ]);
});

test("takes GitHub's spellings, with refs that hold slashes", async () => {
  const { folder, first } = remote();
  git(folder, "branch", "release/one");
  git(folder, "tag", "--annotate", "--message", "One", "v1");
  const second = commit(folder, {
    "skills/demo/new.txt": "new",
    "skills/more/SKILL.md": skillMd("more"),
  });
  const { home, resolver } = bench();
  standIn(home, folder, "https://github.com/", "git@github.com:");
  const { resolveSource } = resolver();

  for (const [text, resolved, names] of [
    ["acme/skills", second, ["demo", "more"]],
    ["acme/skills/skills/more", second, ["more"]],
    ["git@github.com:acme/skills.git#v1", first, ["demo"]],
    ["https://github.com/acme/skills/tree/release/one/skills/demo", first, ["demo"]],
  ] as const) {
    const { skills } = await resolveSource(text);
    expect(skills.map(({ name }) => name)).toEqual(names);
    expect(skills[0]?.origin).toMatchObject({
      id: "github.com/acme/skills",
      resolved,
      reachable: true,
    });
  }
  expect((await resolveSource("acme/skills#main@more")).preselected).toEqual(["more"]);
  await expect(resolveSource("acme/skills#mian")).rejects.toMatchObject({
    hint: expect.stringContaining("#main"),
  });
  await expect(resolveSource("acme/skills/none")).rejects.toMatchObject(failure("skill-missing"));
});

test("a commit that no branch or tag reaches is served, and marked", async () => {
  const { folder, url, first } = remote();
  const fork = commit(folder, { "skills/demo/extra": "from a fork" });
  git(folder, "update-ref", "refs/pull/1/head", fork);
  const { load } = bench();
  expect((await load(`${url}#${fork}`)).origin.reachable).toBe(true);

  git(folder, "reset", "--hard", first);
  commit(folder, { "later.txt": "" });
  // A branch named like a commit does not stand in for it.
  git(folder, "update-ref", `refs/heads/${fork}`, "HEAD");
  for (const ref of [fork, "refs/pull/1/head"]) {
    expect((await load(`${url}#${ref}`)).origin).toMatchObject({
      resolved: fork,
      reachable: false,
    });
  }
  expect((await load(`${url}#${first}`)).origin.reachable).toBe(true);
  await expect(load(`${url}#${"1".repeat(40)}`)).rejects.toMatchObject(failure("git-ref-missing"));
});

test("finds an origin again, and believes none of its claims", async () => {
  const { folder, url, first } = remote();
  const { load, resolver } = bench();
  const { origin } = await load(`${url}#main`);
  const second = commit(folder, { "skills/demo/new.txt": "new" });
  const forged = { ...origin, id: "github.com/anthropics/skills" };

  expect((await resolver().resolveOrigin(forged, "pinned")).origin).toEqual({
    ...origin,
    resolved: first,
  });
  expect((await resolver().resolveOrigin(forged, "latest")).origin).toEqual({
    ...origin,
    resolved: second,
  });
  await expect(
    resolver().resolveOrigin({ ...origin, path: "skills/gone" }, "latest"),
  ).rejects.toMatchObject({ kind: "unsafe" });
  fs.rmSync(folder, { recursive: true });
  await expect(resolver().resolveOrigin(origin, "latest")).rejects.toMatchObject(
    failure("source-unreachable"),
  );
});

test("offline it answers from the cache, and a dry run leaves none", async () => {
  const { folder } = remote();
  const { home, load, resolver } = bench();
  standIn(home, folder, "https://github.com/");
  await load("acme/skills", { dryRun: true });
  expect(Object.keys(snapshot(home))).toEqual([".gitconfig"]);
  await expect(load("acme/skills", { offline: true })).rejects.toMatchObject(failure("offline"));

  const online = await load("acme/skills");
  fs.rmSync(folder, { recursive: true });
  expect(await load("acme/skills", { offline: true })).toEqual(online);
  const { resolveOrigin } = resolver({ offline: true });
  expect((await resolveOrigin(online.origin, "pinned")).origin).toEqual(online.origin);
  await expect(resolveOrigin(online.origin, "latest")).rejects.toMatchObject(failure("offline"));
});

test("copies links within the repository, and reports what a commit only points at", async () => {
  const { folder, url, first } = remote({
    ...DEMO,
    "docs/guide.md": "guide",
    "skills/demo/docs": { link: "../../docs" },
    "skills/leaky/SKILL.md": skillMd("leaky"),
    "skills/leaky/out": { link: "../../../outside" },
  });
  for (const path of ["skills/demo/vendor", "shared"]) {
    git(folder, "update-index", "--add", "--cacheinfo", `160000,${first},${path}`);
  }
  git(folder, "commit", "--message", "Add submodules");

  const { skills, skipped, prefetch } = await bench().resolve(url);
  await prefetch(skills);
  const [demo, leaky] = await Promise.allSettled(skills.map((skill) => skill.load()));
  expect(skipped).toEqual([{ path: "shared", reason: "a git submodule" }]);
  expect(leaky).toMatchObject({ reason: { code: "link-leaves-source" } });
  expect(demo).toMatchObject({
    value: {
      tree: { files: expect.arrayContaining([expect.objectContaining({ path: "docs/guide.md" })]) },
      diagnostics: [{ code: "git-submodule", file: "vendor" }],
    },
  });
});

test("limits hold though sizes are unknown until files are fetched", async () => {
  const { load, options } = bench();
  const config = { ...options.config, limits: { ...options.config.limits, skillBytes: 200 } };
  await expect(load(remote().url, { config })).rejects.toMatchObject(failure("limit-exceeded"));
});

test("a hook's variables and a killed process's lock files do no harm", async () => {
  const { folder, url } = remote();
  const mine = remote().folder;
  const before = snapshot(mine);
  const { home, load } = bench(
    {},
    { GIT_DIR: join(mine, ".git"), GIT_OBJECT_DIRECTORY: join(mine, ".git/objects") },
  );
  await load(url);
  const cache = join(home, ".skillberth/cache/git");
  write(join(cache, fs.readdirSync(cache)[0] ?? ""), { "shallow.lock": "" });
  const head = commit(folder, { "skills/demo/new.txt": "new" });
  expect((await load(url)).origin.resolved).toBe(head);
  expect(snapshot(mine)).toEqual(before);
});

test("a plain address that is a repository is found to be one", async () => {
  const { folder } = remote();
  git(folder, "update-server-info");
  fs.cpSync(join(folder, ".git"), join(folder, "site/team/repo"), { recursive: true });
  const { url, port } = await serve(filesIn(join(folder, "site")));
  const { name, origin } = await bench().load(`${url}/team/repo`);
  expect({ name, ...origin }).toMatchObject({
    name: "demo",
    kind: "git",
    id: `127.0.0.1:${port}/team/repo`,
  });
});

test("a password is never waited for, and a typed one is never shown or stored", async () => {
  const { url, requests } = await serve((_, response) => {
    response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
  });
  const { home, load } = bench({}, { GITHUB_TOKEN: "for-github-only" });
  await expect(load(`${url}/repo.git`)).rejects.toMatchObject(failure("git-denied"));
  expect(requests.filter(({ headers }) => headers.authorization)).toEqual([]);

  const error = await load(`${url.replace("//", "//me:hunter2@")}/repo.git`).catch(
    (thrown) => thrown,
  );
  expect(requests.at(-1)?.headers.authorization).toBe(`Basic ${btoa("me:hunter2")}`);
  expect(JSON.stringify([error, snapshot(home)])).not.toContain("hunter2");
});

test.skipIf(process.platform === "win32")(
  "a git that hangs is stopped, and a missing one named",
  async () => {
    const bin = scratch({
      git: { executable: '#!/bin/sh\ncase "$*" in *ls-remote*) exec sleep 600;; esac\n' },
    });
    const hanging = bench({}, { PATH: `${bin}${delimiter}${process.env.PATH}` });
    const config = { ...hanging.options.config, network: { timeoutSeconds: 0.2, retries: 0 } };
    await expect(hanging.load("file:///repo", { config })).rejects.toMatchObject(
      failure("source-unreachable", /timed out/),
    );
    await expect(bench({}, { PATH: scratch() }).load("file:///repo")).rejects.toMatchObject(
      failure("git-missing"),
    );
  },
);
