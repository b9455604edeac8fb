import { execFileSync, fork } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateSigningKey, readFolder } from "@skillberth/bundle";
import { deprecateReleases, searchRegistry, yankRelease } from "@skillberth/registry";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scratch, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { serve } from "../../../test/support/web.js";
import { bench, EVERY_BYTE, failure } from "./support.js";

let server = "";
let token = "";
let stop = async () => {};

beforeAll(async () => {
  const storage = fs.mkdtempSync(join(tmpdir(), "skillberth-verdaccio-"));
  const child = fork(new URL("verdaccio.mjs", import.meta.url), [storage], { execArgv: [] });
  const ended = once(child, "exit");
  stop = async () => {
    child.kill();
    await ended;
    fs.rmSync(storage, { recursive: true, force: true });
  };
  server = `http://127.0.0.1:${(await once(child, "message"))[0]}/`;
  const answer = await fetch(`${server}-/user/org.couchdb.user:tester`, {
    method: "PUT",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ name: "tester", password: "only-for-tests" }),
  });
  ({ token } = (await answer.json()) as { token: string });
});
afterAll(() => stop());

/** A project whose `.npmrc` sends every package to `url`, with the token taken from a variable. */
function npmProject(url = server, env = { NPM_TOKEN: token }) {
  const npmrc = `registry=${url}\r\n${url.slice("http:".length)}:_authToken=\${NPM_TOKEN}\r\n`;
  return bench({ ".npmrc": npmrc }, env);
}

test("Verdaccio as a registry: publish, install, search, yank", async () => {
  const registry = "npm:@acme";
  const { project, home, author, publish, load, resolver, options } = npmProject();
  write(project, {
    "skills/demo/run.sh": { executable: "#!/bin/sh\n" },
    "skills/demo/数据/.npmignore": EVERY_BYTE,
  });
  const key = generateSigningKey();
  for (const version of ["2.0.0", "1.0.0"]) {
    author("demo", version);
    expect(await publish({ registry, key })).toMatchObject([{ status: "published" }]);
  }
  const tree = readFolder(join(project, "skills/demo"));
  expect(await publish({ registry })).toMatchObject([{ status: "unchanged" }]);
  author("demo", "1.0.0", "Other text");
  expect(await publish({ registry })).toMatchObject([{ error: { code: "version-exists" } }]);

  const old = await load("demo@^1", { registry });
  expect(old).toMatchObject({
    tree,
    signer: key.publicKey,
    origin: { id: registry, resolved: "1.0.0" },
  });
  expect(await load("demo@^1", { registry, offline: true })).toEqual(old);
  expect((await load("demo@1", { registry: `npm+${server}@acme` })).tree).toEqual(tree);
  expect((await load("npm:@acme/demo")).origin).toMatchObject({
    kind: "npm",
    id: "npm:@acme/demo",
    resolved: "2.0.0",
  });
  expect((await searchRegistry("job", { ...options, registry })).skills).toMatchObject([
    { name: "demo", version: "2.0.0" },
  ]);

  const { origin } = await load("demo", { registry });
  const yank = (reason: string | null) =>
    yankRelease({ name: "demo", version: "2.0.0", reason }, { ...options, registry });
  const deprecation = { message: "Slow.\nVery." };
  await deprecateReleases({ name: "demo", range: "2", deprecation }, { ...options, registry });
  expect((await load("demo", { registry })).origin.resolved).toBe("2.0.0");
  await yank("Loses data");
  expect(await resolver().marksOn(origin)).toEqual({
    yanked: "Loses data",
    deprecated: deprecation,
    instead: { inRange: "1.0.0", latest: "1.0.0" },
  });
  expect((await load("demo", { registry })).origin.resolved).toBe("1.0.0");
  expect((await resolver().resolveOrigin(origin, "pinned")).diagnostics).toMatchObject([
    { code: "release-yanked" },
    { code: "release-deprecated" },
  ]);
  await yank(null);
  expect((await load("demo", { registry })).origin.resolved).toBe("2.0.0");
  expect(JSON.stringify(snapshot(home))).not.toContain(token);
});

test("npm's libraries and the HTTP client work inside the bundled CLI", async () => {
  const { project, author, json } = npmProject();
  const registry = ["--registry", "npm:@acme"];
  const env = { NPM_TOKEN: token };
  author("bundled", "1.0.0");
  write(project, { ".skillberth/sources.json": JSON.stringify({ sources: ["npm:@acme"] }) });
  expect((await json(["publish", ...registry], { env })).data).toMatchObject({
    skills: [{ status: "published" }],
  });
  expect(
    (await json(["install", "bundled", "-a", "claude-code", ...registry], { env })).status,
  ).toBe(0);
  expect(snapshot(join(project, ".claude/skills"))).toEqual(snapshot(join(project, "skills")));
});

test("parallel publishers lose nothing, and only one content gets a version", async () => {
  const attempts = [
    ["1.0.0", "a"],
    ["1.0.0", "b"],
    ["1.1.0", "c"],
    ["1.2.0", "d"],
  ] as const;
  const results = await Promise.all(
    attempts.map(async ([version, body]) => {
      const { author, publish } = npmProject();
      author("race", version, body);
      return publish({ registry: "npm:@acme" });
    }),
  );
  const outcomes = results.flat().map(({ status, error }) => error?.code ?? status);
  expect(outcomes.sort()).toEqual(["published", "published", "published", "version-exists"]);
  for (const { status, version, digest } of results.flat()) {
    if (status !== "published") continue;
    expect(
      (await npmProject().load(`race@${version}`, { registry: "npm:@acme" })).tree.digest,
    ).toBe(digest);
  }
});

test("the server's access control holds", async () => {
  const { author, publish, load } = npmProject(server, { NPM_TOKEN: "wrong-token" });
  author("demo", "3.0.0");
  const results = await publish({ registry: "npm:@acme" });
  expect(results).toMatchObject([
    { error: { kind: "unsafe", hint: expect.stringContaining(".npmrc") } },
  ]);
  expect(JSON.stringify(results)).not.toContain("wrong-token");
  await expect(load("npm:@acme/demo")).rejects.toMatchObject(failure("http-denied"));
});

test("any package's skills are found, its integrity is checked, and the token stays home", async () => {
  const cwd = scratch({
    "package/package.json": "{}",
    "package/dist/skills/demo/SKILL.md": skillMd("demo"),
  });
  const tarball = execFileSync("tar", ["czf", "-", "package"], { cwd });
  const elsewhere = await serve((_, response) => response.end(tarball));
  const npm = await serve((request, response) => {
    const listed = (version: string, content: Buffer | string) => ({
      version,
      dist: {
        tarball: `${npm.url}/${version}.tgz`,
        integrity: `sha512-${createHash("sha512").update(content).digest("base64")}`,
      },
    });
    const versions = { "1.0.0": listed("1.0.0", tarball), "2.0.0": listed("2.0.0", "other") };
    if (request.url === "/kit")
      response.end(JSON.stringify({ versions, "dist-tags": { latest: "1.0.0" } }));
    else if (request.url === "/mine" && request.method === "GET") response.writeHead(404).end();
    else response.writeHead(307, { location: elsewhere.url }).end();
  });

  const { load, author, publish } = npmProject(`${npm.url}/`);
  expect((await load("npm:kit")).origin).toMatchObject({
    path: "package/dist/skills/demo",
    resolved: "1.0.0",
  });
  await expect(load("npm:kit@2")).rejects.toMatchObject(failure("digest-mismatch"));
  author("mine", "1.0.0");
  expect(await publish({ registry: "npm:" })).toMatchObject([
    { error: failure("upload-failed", /redirects/) },
  ]);
  expect(npm.requests.every(({ headers }) => headers.authorization === `Bearer ${token}`)).toBe(
    true,
  );
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    undefined,
  ]);
});

test("a waiting time goes by the server's dates", async () => {
  const registry = "npm:@patient";
  const { author, publish, resolve, options } = npmProject();
  author("demo", "1.0.0");
  await publish({ registry });
  const between = Date.now();
  author("demo", "1.1.0");
  await publish({ registry });
  options.workspace.now = () => new Date(between + 24 * 60 * 60 * 1000);

  const offered = async (text: string) => (await resolve(text, { waitingDays: () => 1 })).skills;
  expect(await offered("npm:@patient/demo")).toMatchObject([
    { origin: { resolved: "1.0.0" }, passedOver: { revision: "1.1.0" } },
  ]);
  expect(await offered("npm:@patient/demo@^1.1")).toMatchObject([
    { tooYoung: { revision: "1.1.0" } },
  ]);
});
