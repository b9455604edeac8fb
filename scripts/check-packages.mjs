// Proves that what would be published works: every tarball has the licence and passes publint and
// are-the-types-wrong, each library runs its README example alone in an empty folder, and the
// command line does its main job, the demo and the guard's hook from a tarball and from git.
// Run it after a build.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { publint } from "publint";
import { formatMessage } from "publint/utils";

const MAX_INSTALLED_BYTES = 40_000_000;
const THREADED = ["@skillberth/vet", "@skillberth/export"];
const BOUNDS = { maxBuffer: 2 ** 28, timeout: 300_000 };
const root = fileURLToPath(new URL("..", import.meta.url));
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-packages-")));
const readJson = (...path) => JSON.parse(fs.readFileSync(join(...path), "utf8"));

async function run(cwd, command, args, env = process.env, input = "") {
  const running = promisify(execFile)(command, args, { cwd, env, ...BOUNDS });
  // A quick program may have ended before its input is written; its exit status tells the rest.
  running.child.stdin.on("error", () => {}).end(input);
  return (await running).stdout;
}

function npm(cwd, ...args) {
  // What `npm run` exports would point an inner npm back at this repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_local_prefix|package|lifecycle)/i.test(name),
  );
  return run(
    cwd,
    "npm",
    [...args, "--no-audit", "--no-fund", "--prefer-offline"],
    Object.fromEntries(inherited),
  );
}

function emptyFolder(...names) {
  const folder = join(scratch, ...names);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** An empty project with only `spec` installed. Sibling packages come from their tarballs. */
async function installAlone(label, name, spec, packed) {
  const folder = emptyFolder(label, "project");
  const siblings = packed
    .filter((other) => other.name !== name)
    .map((other) => [other.name, `file:${other.tarball}`]);
  const manifest = {
    private: true,
    dependencies: { [name]: spec },
    overrides: Object.fromEntries(siblings),
  };
  fs.writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  await npm(folder, "install");
  const home = emptyFolder(label, "home");
  return { folder, env: { PATH: process.env.PATH, HOME: home } };
}

async function lint({ name, tarball }) {
  const bytes = fs.readFileSync(tarball);
  const { messages, pkg } = await publint({
    pack: { tarball: new Uint8Array(bytes).buffer },
    level: "warning",
  });
  // The program holds the text of ES modules, such as OpenCode's plugin, and publint takes it for one.
  const isTextAsModule = ({ code, args }) =>
    code === "FILE_INVALID_FORMAT" && /^\/dist\/(hook|program)\.js$/.test(args.actualFilePath);
  assert.deepEqual(
    messages.filter((one) => !isTextAsModule(one)).map((one) => formatMessage(one, pkg)),
    [],
  );
  const { types, problems = [] } = await checkPackage(createPackageFromTarballData(bytes));
  assert.equal(Boolean(types), name.startsWith("@"), "a library ships types; a program has no API");
  // The packages are ES modules only, so what `require` would find is beside the point.
  const forImporters = problems.filter(
    ({ resolutionKind }) => !["node10", "node16-cjs"].includes(resolutionKind),
  );
  assert.deepEqual(forImporters, []);
}

/** npm packs no link and nothing from above a package, so each has a copy of the licence. */
async function checkLicence({ tarball }) {
  const packed = await run(scratch, "tar", ["-xzOf", tarball, "package/LICENSE"]);
  assert.equal(
    packed,
    fs.readFileSync(join(root, "LICENSE"), "utf8"),
    "its LICENSE is out of date",
  );
}

async function checkLibrary({ name, tarball }, packed) {
  const { folder, env } = await installAlone(name, name, `file:${tarball}`, packed);
  const readme = fs.readFileSync(join(folder, "node_modules", name, "README.md"), "utf8");
  const [, example] = /^```js\n(.*?)^```/ms.exec(readme) ?? [];
  assert.ok(example, "the README has no example");
  fs.writeFileSync(join(folder, "example.mjs"), example);
  assert.notEqual(await run(folder, process.execPath, ["example.mjs"], env), "");
  if (THREADED.includes(name)) {
    fs.copyFileSync(join(root, "scripts", "use-second-thread.mjs"), join(folder, "thread.mjs"));
    await run(folder, process.execPath, ["thread.mjs", name], env);
  }
}

async function doMainJob({ folder, env }) {
  const bin = join(folder, "node_modules", ".bin", "skillberth");
  const skillberth = async (...args) =>
    JSON.parse(await run(folder, bin, [...args, "--json"], env));
  await skillberth("create", "hello", "--type", "service", "--description", "Says hello.");
  await skillberth("validate", "--profile", "standard");
  const { file, digest } = await skillberth("export", "hello");
  await skillberth("verify", file);
  const [vetted] = (await skillberth("vet", file)).skills;
  assert.deepEqual([...new Set(vetted.coverage.map(({ state }) => state))], ["analysed"]);
  await skillberth("approve", file, "--digest", digest, "--reason", "Made a moment ago");
  await skillberth("install", file, "-a", "claude-code");
  assert.ok(fs.existsSync(join(folder, ".claude/skills/hello/SKILL.md")));
  await skillberth("guard", "install", "-a", "claude-code", "-y");
  await skillberth("guard", "status");
  await skillberth("publish", "hello");
  await skillberth("load", "hello");
  assert.ok((await skillberth("list")).skills.some(({ loads }) => loads === 1));
  await servesBoard(bin, folder, env);
  await guards(folder, env);
  const demo = await run(folder, process.execPath, [join(root, "scripts", "demo.mjs"), bin], env);
  assert.match(demo, /The demo is complete/);
}

/** Runs the line in Claude Code's settings as it would, for an approved skill and a copied one. */
async function guards(folder, env) {
  const { hooks } = readJson(folder, ".claude", "settings.json");
  const [{ command }] = hooks.PreToolUse.find(({ matcher }) => matcher === "Skill").hooks;
  const answerOn = (skill) => {
    const input = JSON.stringify({ cwd: folder, tool_name: "Skill", tool_input: { skill } });
    return run(folder, "sh", ["-c", command], { ...env, CLAUDE_PROJECT_DIR: folder }, input);
  };
  const copied = join(folder, ".claude", "skills", "copied");
  fs.mkdirSync(copied);
  fs.writeFileSync(join(copied, "SKILL.md"), "---\nname: copied\ndescription: Unread.\n---\n");

  assert.equal(await answerOn("hello"), "");
  const refusal = JSON.parse(await answerOn("copied")).hookSpecificOutput;
  assert.equal(refusal.permissionDecision, "deny");
  assert.match(refusal.permissionDecisionReason, /copied because nobody has reviewed/);
}

async function servesBoard(bin, cwd, env) {
  const board = execFile(bin, ["board", "--port", "0"], { cwd, env });
  try {
    let printed = "";
    for await (const chunk of board.stdout.iterator({ destroyOnReturn: false })) {
      printed += chunk;
      if (/http:\S+\s/.test(printed)) break;
    }
    const url = /http:\S+/.exec(printed)[0];
    const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())[1];
    assert.equal((await fetch(new URL(script, url))).status, 200);
  } finally {
    board.kill();
  }
}

async function startsRepository({ folder, env }) {
  await run(
    folder,
    join(folder, "node_modules", ".bin", "create-skillberth"),
    ["team-skills", "-y"],
    env,
  );
  assert.equal(readJson(folder, "team-skills/.skillberth/config.json").publish.profile, "standard");
}

/** Before any use, which adds the code cache. */
function checkSize({ folder }) {
  const modules = join(folder, "node_modules");
  const bytes = fs
    .readdirSync(modules, { recursive: true })
    .reduce((sum, path) => sum + fs.lstatSync(join(modules, path)).size, 0);
  assert.ok(bytes < MAX_INSTALLED_BYTES, `it installs ${bytes} bytes`);
  return `${(bytes / 1e6).toFixed(1)} MB installed`;
}

async function checkCommandLine({ name, tarball }) {
  const installed = await installAlone(name, name, `file:${tarball}`, []);
  const locked = Object.entries(readJson(installed.folder, "package-lock.json").packages);
  assert.deepEqual(
    locked.filter(([, entry]) => entry.hasInstallScript),
    [],
  );
  const size = checkSize(installed);
  await doMainJob(installed);
  return size;
}

async function checkFromGit() {
  const { name } = readJson(root, "package.json");
  const installed = await installAlone("git", name, `git+${pathToFileURL(root)}`, []);
  const size = checkSize(installed);
  await doMainJob(installed);
  await startsRepository(installed);
  return size;
}

async function checkTarball(one, packed) {
  await lint(one);
  await checkLicence(one);
  if (one.name === "skillberth") return checkCommandLine(one);
  if (one.name.startsWith("@")) return checkLibrary(one, packed);
  return startsRepository(await installAlone(one.name, one.name, `file:${one.tarball}`, []));
}

try {
  const listing = await npm(
    root,
    "pack",
    "--workspaces",
    "--json",
    "--ignore-scripts",
    "--pack-destination",
    scratch,
  );
  const packed = Object.values(JSON.parse(listing)).map(({ name, filename }) => ({
    name,
    tarball: join(scratch, filename),
  }));
  const checks = new Map([
    ["git", checkFromGit],
    ...packed.map((one) => [one.name, () => checkTarball(one, packed)]),
  ]);
  const only = process.argv.slice(2);
  for (const label of only)
    assert.ok(
      checks.has(label),
      `There is no ${label}. Name any of: ${[...checks.keys()].join(", ")}.`,
    );
  const queue = [...checks].filter(([label]) => only.length === 0 || only.includes(label));
  const work = async () => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const [label, check] = next;
      try {
        console.log(`ok    ${label} ${(await check()) ?? ""}`);
      } catch (error) {
        console.log(`FAIL  ${label}\n${error.message}\n${error.stdout ?? ""}`);
        process.exitCode = 1;
      }
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() + 1 }, work));
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
