// Kills each command that writes at random moments, then runs installs side by side, and checks
// each time that nothing was lost. Build first.
//
//   node scripts/kill-run.mjs [--kills 300] [--parallel 8] [--seed 1] [--scene NAME]...
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { SCENES, skill } from "./kill-scenes.mjs";

const option = (fallback) => ({ type: "string", default: fallback });
const { values } = parseArgs({
  options: {
    kills: option("300"),
    parallel: option("8"),
    seed: option("1"),
    scene: { type: "string", multiple: true, default: Object.keys(SCENES) },
  },
});
for (const name of ["kills", "parallel"])
  assert.match(values[name], /^\d+$/, `--${name} takes a number.`);

const CLI = fileURLToPath(new URL("../bin/skillberth.js", import.meta.url));
const KILLER = fileURLToPath(new URL("kill-at-write.cjs", import.meta.url));
const TERMINAL = fileURLToPath(new URL("../test/support/terminal.py", import.meta.url));
const KILLED_ON_TERMINAL = 128 + 9;
const FIXED_DATE = new Date().toISOString();

const INSTALLED_SKILL = /^project\/(\.(claude|agents)\/skills|vendor)\/[^/]+/;
const OWN_SKILL = /^project\/skills\/(_archive\/)?[^/]+/;
const BACKUP = /^home\/\.skillberth\/backups\//;
const QUARANTINE_ID = /^home\/\.skillberth\/quarantine\/[^/]+/;
/** Files that a command may write at any time: they hold nothing of what it was asked to do. */
const INCIDENTAL = [
  /^home\/\.skillberth\/(cache\/|checkouts\/|snapshots\/|library\.db)/,
  /\/local\/(checkout\.json|\.gitignore|\._skillberth-file-)/,
  /(\.mutex|\.publishing)\//,
  /^project\/\.git\/(?!HEAD$|refs\/heads\/)/,
];
/** A private key, and how long an agent took. */
const RANDOM = /(?<=KEY-----\n)[^-]+|(?<="seconds": )[\d.]+/;

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-kill-")));
const live = join(root, "live");
const [project, home, source] = ["project", "home", "source"].map((name) => join(live, name));

let draws = 0;
function random() {
  return createHash("sha256").update(`${values.seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

function put(files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(project, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    if (content === null) fs.rmSync(path, { recursive: true });
    else fs.writeFileSync(path, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** Every file below a folder, through links as an agent would go, with what is random blanked. */
function read(folder, top = folder) {
  const files = {};
  for (const name of fs.readdirSync(folder)) {
    const path = join(folder, name);
    const key = relative(top, path).split(sep).join("/");
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) Object.assign(files, read(path, top));
    else if (stats && !INCIDENTAL.some((pattern) => pattern.test(key))) {
      const content = fs.readFileSync(path, "latin1").replace(RANDOM, "");
      files[key.replace(QUARANTINE_ID, (id) => recordHashOf(join(top, id)))] = content;
    }
  }
  return files;
}

function recordHashOf(item) {
  const record = fs.readFileSync(join(item, "record.json"));
  return `quarantine/${createHash("sha256").update(record).digest("hex").slice(0, 8)}`;
}

function differences(left, right) {
  return Object.keys({ ...left, ...right }).filter((path) => left[path] !== right[path]);
}

function skillsIn(files, pattern) {
  const skills = new Map();
  for (const [path, content] of Object.entries(files)) {
    const folder = pattern.exec(path)?.[0];
    if (folder) skills.set(folder, { ...skills.get(folder), [path]: content });
  }
  return skills;
}

const ENVIRONMENT = {
  PATH: [join(live, "bin"), process.env.PATH].join(delimiter),
  HOME: home,
  USERPROFILE: home,
  USER: "tester",
  TMPDIR: root,
  FIXED_DATE,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_DATE: FIXED_DATE,
  GIT_COMMITTER_DATE: FIXED_DATE,
};

/** With `answers` it runs on a terminal, and each is typed once its prompt has been shown. */
function run({ run: args, answers }, { atWrite, afterMs } = {}) {
  const command = [process.execPath, "--require", KILLER, CLI, ...args];
  const [program, ...rest] = answers
    ? ["python3", TERMINAL, "200", "50", ...command]
    : [...command, "-y"];
  const child = spawn(program, rest, {
    cwd: project,
    env: { ...ENVIRONMENT, KILL_AT_WRITE: atWrite },
    stdio: answers ? ["pipe", "pipe", "inherit"] : ["ignore", "ignore", "pipe"],
  });
  const started = performance.now();
  const timer =
    afterMs === undefined ? undefined : setTimeout(() => child.kill("SIGKILL"), afterMs);
  const pending = [...(answers ?? [])];
  let [said, answered] = ["", 0];
  child.stdin?.on("error", () => {});
  (child.stdout ?? child.stderr).on("data", (chunk) => {
    said += chunk;
    if (pending.length === 0 || !said.includes(pending[0][0], answered)) return;
    answered = said.length;
    child.stdin.write(pending.shift()[1]);
  });
  return new Promise((resolve) => {
    child.on("close", (status) => {
      clearTimeout(timer);
      const isKilled = status === null || status === KILLED_ON_TERMINAL;
      resolve({ status, isKilled, said, ms: performance.now() - started });
    });
  });
}

async function complete(command) {
  const result = await run(command);
  assert.equal(result.status, command.status ?? 0, `${command.run.join(" ")}: ${result.said}`);
  return result;
}

async function take(step) {
  if (typeof step === "function") put(step((path) => fs.readFileSync(join(project, path), "utf8")));
  else if (!Array.isArray(step)) put(step);
  else if (step[0] !== "git") await complete({ run: step, status: statusOf(step) });
  else execFileSync("git", step.slice(1), { cwd: project, env: ENVIRONMENT, stdio: "pipe" });
}

function reset() {
  fs.rmSync(live, { recursive: true, force: true });
  fs.mkdirSync(home, { recursive: true });
  put({ ".skillberth/sources.json": JSON.stringify({ sources: [source] }) });
}

function copy(from, to) {
  fs.rmSync(to, { recursive: true, force: true });
  fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
}

/** Plays a scene undisturbed, to learn what old and new look like. */
async function rehearse(scene) {
  reset();
  for (const step of scene.given) await take(step);
  const start = join(root, "start");
  copy(live, start);
  const old = read(live);
  const { said, ms } = await complete(scene);
  const fresh = read(live);
  assert.notDeepEqual(fresh, old, "it changes nothing");
  return { ...scene, start, old, fresh, ms, writes: Number(/writes: (\d+)/.exec(said)[1]) };
}

function statusOf(args) {
  return Object.values(SCENES).find((scene) => scene.run === args)?.status;
}

/** What an agent or an export meets before anything has been recovered. */
function checkWreck(found, { old, fresh }) {
  for (const [folder, files] of skillsIn(found, INSTALLED_SKILL)) {
    const sides = [old, fresh].map((side) => skillsIn(side, INSTALLED_SKILL).get(folder));
    const isWhole = sides.some((side) => isDeepStrictEqual(side, files));
    assert.ok(isWhole, `${folder} is a partial skill`);
  }
  // An own skill is edited where it lies, one whole file at a time.
  for (const [folder, files] of skillsIn(found, OWN_SKILL)) {
    const sides = [old, fresh].flatMap((side) => skillsIn(side, OWN_SKILL).get(folder) ?? []);
    for (const path of Object.keys(Object.assign({}, files, ...sides))) {
      const isKnown = sides.some((side) => side[path] === files[path]);
      assert.ok(isKnown || isInTransit(path, files, sides), `${path} is missing, torn or stray`);
    }
  }
}

/** A file that is both rewritten and renamed has its new content under its old name for a moment. */
function isInTransit(path, files, [old, fresh]) {
  return fresh && path in old && !(path in fresh) && Object.values(fresh).includes(files[path]);
}

/** Returns how it ended, or null if the command was done before the kill came. */
async function kill(scene, moment) {
  copy(scene.start, live);
  if (!(await run(scene, moment)).isKilled) return null;
  checkWreck(read(live), scene);

  await complete({ run: ["trust", "list"] });
  // With no journal nobody sweeps up, but the rule that selects files omits this name.
  const isLitter = (path) => scene.stepwise && /\/\._skillberth-[^/]*$/.test(path);
  const unlike = (side) => differences(read(live), side).filter((path) => !isLitter(path));
  const [notOld, notNew] = [unlike(scene.old), unlike(scene.fresh)];
  if (notNew.length === 0) return "new";
  assert.ok(
    notOld.length === 0 || scene.stepwise,
    `not old: ${notOld.join(", ")}; not new: ${notNew.join(", ")}`,
  );
  for (const step of scene.startOver ?? []) await take(step);
  await complete(scene);
  const isExtra = (path) => scene.startOver && BACKUP.test(path);
  const unfinished = unlike(scene.fresh).filter((path) => !isExtra(path));
  assert.ok(unfinished.length === 0, `running it again did not finish ${unfinished.join(", ")}`);
  return notOld.length === 0 ? "old" : "between";
}

async function play(name, kills, endings) {
  let moment = "its rehearsal";
  try {
    const scene = await rehearse(SCENES[name]);
    for (let done = 0; done < kills; ) {
      // A clock mostly hits start-up, so most kills are aimed, each at its own share of the writes.
      const atWrite = Math.ceil((scene.writes * (done + random())) / kills);
      // It would also miss a command behind a terminal, and leave a git running.
      const isTimed = random() < 0.2 && !scene.answers && !scene.startOver;
      moment = isTimed ? { afterMs: scene.ms * random() } : { atWrite };
      const ending = await kill(scene, moment);
      if (ending === null) continue;
      endings[ending]++;
      done++;
    }
  } catch (error) {
    console.error(`${name}, at ${JSON.stringify(moment)}: ${error.message}`);
    endings.failed++;
    process.exitCode = 1;
  }
}

async function killRun(count) {
  const drawn = values.scene.map((name) => ({ name, lot: random() }));
  const names = drawn.sort((left, right) => left.lot - right.lot).slice(0, count);
  const endings = { old: 0, new: 0, between: 0, failed: 0, scenes: names.length };
  for (const [index, { name }] of names.entries()) {
    await play(name, Math.ceil((count - index) / names.length), endings);
  }
  return endings;
}

/** Each process installs a skill of its own, and one that all the others install too. */
async function parallelRun(count) {
  reset();
  const names = Array.from({ length: count }, (_, index) => `skill-${index}`);
  for (const name of [...names, "shared"]) put(skill(`../source/${name}`));
  await Promise.all(
    names.map((name) => complete({ run: ["install", source, "-s", name, "shared"] })),
  );
  const lock = JSON.parse(fs.readFileSync(join(project, ".skillberth/lock.json"), "utf8"));
  assert.deepEqual(Object.keys(lock.skills), ["shared", ...names].sort());
  assert.deepEqual(read(join(project, ".agents/skills")), read(source));
}

try {
  const { old, new: fresh, between, failed, scenes } = await killRun(Number(values.kills));
  console.log(
    `${old + fresh + between} kills in ${scenes} scenes, of which ${failed} failed:`,
    `${old} ended all old, ${fresh} all new, and ${between} between two whole files.`,
  );
  if (Number(values.parallel) > 0) {
    await parallelRun(Number(values.parallel));
    console.log(`${values.parallel} parallel installs: all in the lock and on disk.`);
  }
} finally {
  fs.rmSync(root, { recursive: true, force: true });
}
