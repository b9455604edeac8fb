// Kills install, update and rollback at random moments, then runs installs side by side, and
// checks each time that nothing was lost. Build first.
//
//   node scripts/kill-run.mjs [--kills 200] [--parallel 8] [--seed 1]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, parseArgs } from "node:util";

const option = (fallback) => ({ type: "string", default: fallback });
const { values } = parseArgs({
  options: { kills: option("200"), parallel: option("8"), seed: option("1") },
});
const CLI = fileURLToPath(new URL("../bin/skillberth.js", import.meta.url));
const KILLER = fileURLToPath(new URL("kill-at-write.cjs", import.meta.url));
const AGENT_FOLDERS = [".claude/skills", ".agents/skills"];
const NAMES = ["alpha", "beta", "gamma"];

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-kill-")));
const live = join(root, "live");
const [project, home, source] = ["project", "home", "source"].map((name) => join(live, name));
const INSTALL = ["install", source, "-s", "*", "-a", "claude-code", "codex"];

let draws = 0;
function random() {
  return createHash("sha256").update(`${values.seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

function put(path, content) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
}

function release(version, names = NAMES) {
  for (const name of names) {
    const header = `---\nname: ${name}\ndescription: A sample.\nversion: ${version}\n---\n`;
    put(join(source, name, "SKILL.md"), header);
    for (let part = 0; part < 6; part++) {
      put(join(source, name, "parts", `${part}.txt`), `${name} ${version} ${part}\n`.repeat(500));
    }
  }
}

function read(folder) {
  if (!fs.existsSync(folder)) return {};
  const paths = fs.readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  const files = paths.filter((path) => fs.statSync(path).isFile());
  return Object.fromEntries(
    files.map((path) => [relative(folder, path), fs.readFileSync(path, "utf8")]),
  );
}

/** All that a harness could see: each entry of each agent's folder. */
function visible() {
  const entries = AGENT_FOLDERS.map((folder) => join(project, folder))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name)));
  return new Map(entries.map((path) => [path, read(path)]));
}

/** A killed process may leave its mutex ticket, which the next one passes over. */
function state() {
  const files = Object.entries(read(project)).filter(([path]) => !path.includes(".mutex"));
  return Object.fromEntries(files);
}

function run(args, { atWrite, afterMs } = {}) {
  const preload = atWrite === undefined ? [] : ["--require", KILLER];
  const child = spawn(process.execPath, [...preload, CLI, ...args, "-y"], {
    cwd: project,
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, KILL_AT_WRITE: atWrite },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const started = performance.now();
  const timer =
    afterMs === undefined ? undefined : setTimeout(() => child.kill("SIGKILL"), afterMs);
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  return new Promise((resolve) => {
    child.on("close", (status) => {
      clearTimeout(timer);
      resolve({ status, stderr, ms: performance.now() - started });
    });
  });
}

async function succeed(args, options) {
  const result = await run(args, options);
  assert.equal(result.status, 0, `${args.join(" ")}: ${result.stderr}`);
  return result;
}

/** Runs a command undisturbed, to learn what old and new look like. */
async function rehearse(args) {
  const start = join(root, args[0]);
  fs.cpSync(live, start, { recursive: true });
  const old = { state: state(), visible: visible() };
  const { stderr, ms } = await succeed(args, { atWrite: "count" });
  const writes = Number(/writes: (\d+)/.exec(stderr)[1]);
  return { args, start, writes, ms, old, fresh: { state: state(), visible: visible() } };
}

/** Returns how it ended, or null if the command was done before the kill came. */
async function kill({ args, start, writes, ms, old, fresh }, byClock) {
  fs.rmSync(live, { recursive: true });
  fs.cpSync(start, live, { recursive: true });
  // A clock mostly hits start-up, so every other kill is aimed at one of the command's writes.
  const moment = byClock ? { afterMs: ms * random() } : { atWrite: Math.ceil(writes * random()) };
  const label = `${args[0]} killed at ${JSON.stringify(moment)}`;
  if ((await run(args, moment)).status === 0) return null;

  for (const [path, files] of visible()) {
    const whole = [old, fresh].some((side) => isDeepStrictEqual(side.visible.get(path), files));
    assert.ok(whole, `${label}: ${path} is a partial skill`);
  }
  await succeed(["outdated"]);
  if (isDeepStrictEqual(state(), fresh.state)) return "new";
  assert.deepEqual(state(), old.state, `${label}: neither all old nor all new`);
  await succeed(args);
  assert.deepEqual(state(), fresh.state, `${label}: running it again did not finish it`);
  return "old";
}

function reset() {
  fs.rmSync(live, { recursive: true, force: true });
  fs.mkdirSync(home, { recursive: true });
  put(join(project, ".skillberth/sources.json"), JSON.stringify({ sources: [source] }));
}

async function killRun(count) {
  reset();
  release("1.0.0");
  const install = await rehearse(INSTALL);
  put(join(project, ".claude/skills/alpha/mine.md"), "An edit\n");
  put(join(project, ".claude/skills/beta/node_modules/kept.js"), "A dependency\n");
  release("2.0.0");
  const update = await rehearse(["update"]);
  const scenes = [install, update, await rehearse(["rollback", "alpha"])];

  const endings = { old: 0, new: 0 };
  for (let done = 0; done < count; ) {
    const ending = await kill(scenes[done % scenes.length], done % 2 === 1);
    if (ending === null) continue;
    endings[ending]++;
    done++;
  }
  return endings;
}

/** Each process installs a skill of its own, and one that all the others install too. */
async function parallelRun(count) {
  reset();
  const names = Array.from({ length: count }, (_, index) => `skill-${index}`);
  release("1.0.0", [...names, "shared"]);
  await Promise.all(names.map((name) => succeed(["install", source, "-s", name, "shared"])));
  const lock = JSON.parse(fs.readFileSync(join(project, ".skillberth/lock.json"), "utf8"));
  assert.deepEqual(Object.keys(lock.skills), ["shared", ...names].sort());
  assert.deepEqual(read(join(project, ".agents/skills")), read(source));
}

try {
  const endings = await killRun(Number(values.kills));
  await parallelRun(Number(values.parallel));
  console.log(`${values.kills} kills: ${endings.old} ended all old, ${endings.new} all new.`);
  console.log(`${values.parallel} parallel installs: all in the lock and on disk.`);
} finally {
  fs.rmSync(root, { recursive: true, force: true });
}
