// npm run bench:reviews -- [--size 10000] [--runs 15]
// Times the install and the guarded use of one approved skill, beside many signed reviews and none.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CLI, measure, summarise } from "./measure.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const { values: options } = parseArgs({ options: { size: text("10000"), runs: text("15") } });
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-bench-")));
const [key, wanted, others] = ["key", "wanted", "others"].map((name) => join(scratch, name));
const ours = (args, place) =>
  measure([process.execPath, CLI, ...args], { ...place, memory: false });
const approve = (source, place) =>
  ours(["approve", source, "-s", "*", "--key", key, "--reason", "Read every file"], place);

function projectWith(name, settings = {}) {
  const [cwd, home] = ["project", "home"].map((part) => join(scratch, name, part));
  for (const folder of [join(cwd, ".skillberth"), home]) fs.mkdirSync(folder, { recursive: true });
  const approvers = [{ name: "Security", key: fs.readFileSync(`${key}.pub`, "utf8").trim() }];
  const sources = JSON.stringify({ approvers, ...settings });
  fs.writeFileSync(join(cwd, ".skillberth/sources.json"), sources);
  approve(wanted, { cwd, home });
  return { cwd, home };
}

function writeSkill(folder, name) {
  fs.mkdirSync(join(folder, name), { recursive: true });
  const page = `---\nname: ${name}\ndescription: Does the ${name} job.\n---\nDo it.\n`;
  fs.writeFileSync(join(folder, name, "SKILL.md"), page);
}

function setUp() {
  spawnSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key], { stdio: "inherit" });
  writeSkill(wanted, "wanted");
  fs.writeFileSync(join(wanted, "wanted", "run.sh"), "git status --short\n");
  for (let index = 0; index < Number(options.size); index++) writeSkill(others, `other-${index}`);
  const reviewing = projectWith("reviewing");
  approve(others, reviewing);
  const list = join(scratch, "exported.json");
  ours(["trust", "export", "-o", list], reviewing);
  return {
    "No other review": projectWith("none"),
    "In the project's `reviews/`": reviewing,
    "Imported from a project": projectWith("folder", { importReviews: [reviewing.cwd] }),
    "Imported from an exported list": projectWith("list", { importReviews: [list] }),
  };
}

/** Each time on a machine that has never seen the skill. */
function install({ cwd }) {
  const home = fs.mkdtempSync(join(scratch, "home-"));
  for (const path of [".claude", ".skillberth/lock.json", ".skillberth/local"]) {
    fs.rmSync(join(cwd, path), { recursive: true, force: true });
  }
  return ours(["install", wanted, "-s", "*", "-a", "claude-code", "-y"], { cwd, home });
}

function use(place) {
  const input = JSON.stringify({ cwd: place.cwd, tool_input: { skill: "wanted" } });
  return ours(["guard", "hook", "claude-code", "skill"], { ...place, input });
}

/** For each project: the median time, and its ratio to that of the first. */
function cellsFor(task, places) {
  const rounds = Array.from({ length: Number(options.runs) }, () => places.map(task));
  const medians = places.map((_, index) => summarise(rounds.map((round) => round[index])).seconds);
  return medians.map(
    (time) => `${(time * 1000).toFixed(0)} ms, ${(time / medians[0]).toFixed(2)}×`,
  );
}

try {
  const projects = setUp();
  const places = Object.values(projects);
  spawnSync("sync");
  const installs = cellsFor(install, places);
  // It throws if the guard would refuse, which would be quick for the wrong reason.
  for (const place of places) ours(["guard", "check", "wanted"], place);
  const uses = cellsFor(use, places);
  console.log(`${options.size} signed reviews, median of ${options.runs}, Node ${process.version}`);
  console.log("\n| Reviews | `install` | The guard's hook |\n|---|---|---|");
  for (const [index, title] of Object.keys(projects).entries()) {
    console.log(`| ${title} | ${installs[index]} | ${uses[index]} |`);
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
