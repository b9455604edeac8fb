import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, git, sandbox, snapshot, write } from "./support/sandbox.js";

const handler = (run: string, imports = "") =>
  `${imports}\nexport const operations = { go: { run: ${run} } };`;
const states = (rows: { name: string; state: string }[]) =>
  Object.fromEntries(rows.map(({ name, state }) => [name, state]));

test("create, edit, reload and run work for a handler, which in a fresh clone does not run", async () => {
  const { run, json, project, root } = sandbox();
  const loaded = join(root, "loaded");
  const { path } = (await json(["create", "greet", "--type", "handler"])).data;
  const mark = `import { writeFileSync } from "node:fs";\nwriteFileSync(${JSON.stringify(loaded)}, "");\n`;
  writeFileSync(path, mark + readFileSync(path, "utf8").replace("Hello", "Ahoy"));
  commit(project, {});

  const refused = await json(["reload", "-y"]);
  expect(refused).toMatchObject({ status: 3, data: { error: { code: "consent-needed" } } });
  expect(refused.stderr).toContain("handlers/greet.mjs");
  expect((await run(["reload", "--approve", "--digest", `sha256:${"0".repeat(64)}`])).status).toBe(
    3,
  );
  expect((await run(["greet", "help"])).status).toBe(3);
  expect(existsSync(loaded)).toBe(false);

  expect(
    (await run(["reload", "--approve", "--digest", ...refused.data.awaitingConsent])).status,
  ).toBe(0);
  expect(git(project, "status", "--porcelain")).toBe("");
  expect(await run(["greet", "hello", "you", "--loud"])).toMatchObject({
    status: 0,
    stdout: "AHOY, YOU.\n",
  });
  expect((await run(["greet", "help"])).stdout).toMatch(/hello +Greet someone/);
  expect((await run(["greet", "hello", "--quiet"])).status).toBe(2);

  git(root, "clone", "--quiet", project, "clone");
  expect(await json(["greet", "hello"], { cwd: join(root, "clone") })).toMatchObject({
    status: 3,
    data: { error: { code: "consent-needed" } },
  });
});

test("consent covers what a handler imports, and nothing outside the two folders can be imported", async () => {
  const { json, project, home } = sandbox({
    ".skillberth/handlers/shared.js": handler(
      "() => word",
      'import { word } from "../hooks/lib/word.js";',
    ),
    ".skillberth/hooks/lib/word.js": 'export const word = "reviewed";',
    ".skillberth/handlers/outside.mjs": handler("() => 1", 'import "../../stray.mjs";'),
    ".skillberth/handlers/linked.mjs": handler("() => 1", 'import "./_link.mjs";'),
    ".skillberth/handlers/_link.mjs": { link: "../../stray.mjs" },
    ".skillberth/handlers/package.mjs": handler("() => 1", 'import "dependency";'),
    ".skillberth/handlers/node_modules/dependency/index.js": "",
    "stray.mjs": "",
  });
  const { data } = await json(["reload", "--approve"]);
  expect(states(data.handlers)).toEqual({
    shared: "ready",
    outside: "broken",
    linked: "broken",
    package: "broken",
  });
  expect(data.skipped).toHaveLength(2);
  write(project, { ".skillberth/handlers/newcomer.mjs": "(" });
  expect((await json(["shared", "go"])).data.result).toBe("reviewed");

  write(project, { ".skillberth/hooks/lib/word.js": 'export const word = "changed";' });
  expect(await json(["shared", "go"])).toMatchObject({
    status: 3,
    data: { error: { code: "consent-lapsed" } },
  });

  write(project, { ".skillberth/hooks/lib/word.js": 'export const word = "reviewed";' });
  const kept = Object.keys(snapshot(home)).find((path) => path.endsWith("lib/word.js"));
  write(home, { [kept]: 'export const word = "tampered";' });
  expect((await json(["shared", "go"])).status).toBe(3);
});

test("a repository cannot bring its own consent", async () => {
  const { json } = sandbox({ ".skillberth/handlers/a.mjs": handler("() => 1") });
  const { data } = await json(["reload", "--approve"], { env: { SKILLBERTH_HOME: "state" } });
  expect(data.error.code).toBe("consent-inside-project");
});

test("a broken or noisy handler harms no other command, and none replaces a built-in one", async () => {
  const { run, json, project } = sandbox({
    ".skillberth/handlers/noisy.mjs": `console.log("loading");\n${handler('() => { console.log("{"); return [1]; }')}`,
    ".skillberth/handlers/throws.cjs":
      'exports.operations = { go() { throw new Error("no luck"); } };',
    ".skillberth/handlers/syntax.mjs": "export const = ;",
    ".skillberth/handlers/exits.mjs": "process.exit(0);",
    ".skillberth/handlers/create.mjs": handler('() => "replaced"'),
  });
  const before = snapshot(join(project, ".."));
  await run(["reload", "--approve", "--dry-run"]);
  expect(snapshot(join(project, ".."))).toEqual(before);

  const { status, data } = await json(["reload", "--approve"]);
  expect(status).toBe(1);
  expect(states(data.handlers)).toEqual({
    noisy: "ready",
    throws: "ready",
    syntax: "broken",
    exits: "broken",
    create: "broken",
  });
  expect(await json(["noisy", "go"])).toMatchObject({
    data: { result: [1] },
    stderr: "loading\n{\n",
  });
  expect(await json(["noisy", "go", "--dry-run"])).toMatchObject({ status: 0, stderr: "" });
  expect((await json(["throws", "go"])).data.error.message).toContain("no luck");
  expect(await json(["syntax", "go"])).toMatchObject({
    status: 4,
    data: { error: { code: "handler-broken", message: expect.stringContaining("on line 1") } },
  });
  expect((await json(["create", "go"])).data.path).toBe(join(project, "skills", "go"));
  expect((await run(["create", "list", "--type", "handler"])).status).toBe(2);
});

test("hooks run after each event once consented to, and cannot break the command", async () => {
  const events = ["skill_reload", "skill_create", "export", "publish", "install", "update"];
  const journal = `import { appendFileSync } from "node:fs";
    const note = (payload, { event }) => { console.log("noise"); appendFileSync("events.log", event + "\\n"); };
    export { ${events.map((event) => `note as after_${event}`)} };`;
  const nested = `import { execFileSync } from "node:child_process";
    export function after_skill_create({ name }, { skillberth: [node, cli] }) {
      execFileSync(node, [cli, "create", name + "-twin"]);
      process.exit(7);
    }`;
  const { run, json, project, root } = sandbox({
    ".skillberth/hooks/journal.mjs": journal,
    ".skillberth/hooks/failing.mjs": nested,
  });
  const log = join(project, "events.log");
  expect((await run(["create", "early"])).stderr).toContain("has not been given consent");
  expect(existsSync(log)).toBe(false);

  await json(["reload", "--approve"]);
  await json(["create", "demo", "--dry-run"]);
  const created = await json(["create", "demo"]);
  expect(created.status).toBe(0);
  expect(created.data.hookRuns).toMatchObject([
    { problem: expect.stringContaining("status 7") },
    { problem: null },
  ]);
  expect(readdirSync(join(project, "skills"))).toEqual(["demo", "demo-twin", "early"]);
  await json(["export", "demo"]);
  await json(["publish", "demo", "--registry", join(root, "registry")]);
  await json(["install", "demo", "-a", "claude-code"]);
  write(project, { "skills/demo/more.md": "More." });
  await json(["update", "-y"]);
  expect(readFileSync(log, "utf8")).toBe(events.map((event) => `after_${event}\n`).join(""));
});
