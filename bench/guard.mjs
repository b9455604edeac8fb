// npm run bench:guard -- [--size 1000] [--folder REAL_SKILLS] [--runs 21] [--node A,B]
// Times the very command lines that `guard install` writes, each run in turn with `node -e 0`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { againstTarget, CLI, nodesNamed, printHead, printRow } from "./measure.mjs";
import { layOut } from "./skills.mjs";

const text = (fallback) => ({ type: "string", ...(fallback && { default: fallback }) });
const { values: options } = parseArgs({
  options: {
    size: text("1000"),
    runs: text("21"),
    folder: text(),
    node: text(),
    keep: { type: "boolean" },
  },
});
const TARGET = 3;
const nodes = nodesNamed(options.node);
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-bench-")));
const [cwd, home, library] = ["project", "home", "library"].map((name) => join(scratch, name));
const envFor = (node) => ({ HOME: home, PATH: [dirname(node), process.env.PATH].join(delimiter) });

const FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  "gemini-cli": ".gemini/settings.json",
  opencode: ".opencode/plugins/skillberth-guard.js",
  "github-copilot": ".github/hooks/skillberth-guard.json",
};

function setUp() {
  for (const folder of [".skillberth", "node_modules/.bin"]) {
    fs.mkdirSync(join(cwd, folder), { recursive: true });
  }
  fs.mkdirSync(home);
  fs.symlinkSync(CLI, join(cwd, "node_modules/.bin/skillberth"));
  layOut(library, Number(options.size), options.folder && resolve(options.folder));
  fs.writeFileSync(join(cwd, ".skillberth/sources.json"), JSON.stringify({ sources: [library] }));
  const ours = (...args) =>
    spawnSync(process.execPath, [CLI, ...args], {
      cwd,
      env: envFor(process.execPath),
      stdio: "ignore",
    });
  ours("install", library, "-s", "*", "-a", "claude-code", "codex", "-y");
  ours("guard", "install", "-a", "*");
  const installed = fs.readdirSync(join(cwd, ".agents/skills"));
  console.log(`${installed.length} skills\n`);
  return installed[installed.length >> 1];
}

function lineOf(agent, gate) {
  const lines = fs.readFileSync(join(cwd, FILES[agent]), "utf8").match(/"sh -c .*'"/g);
  return lines.map((line) => JSON.parse(line)).find((line) => line.includes(` ${agent} ${gate}`));
}

function timed(node, [program, ...args], input) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env: envFor(node), input });
  if (status !== 0 || stdout.length > 0) throw new Error(`It was refused: ${stdout}${stderr}`);
  return performance.now() - start;
}

function compare(title, agent, gate, input, manner = {}) {
  const { runs = Number(options.runs), target = TARGET, before } = manner;
  const cells = nodes.map(({ path }) => {
    const hook = () =>
      timed(path, ["sh", "-c", lineOf(agent, gate)], JSON.stringify({ cwd, ...input }));
    for (let warmUp = 0; warmUp < 2; warmUp++) hook();
    const [ours, node] = [[], []];
    for (let run = 0; run < runs; run++) {
      before?.();
      node.push(timed(path, [path, "-e", "0"]));
      ours.push(hook());
    }
    const [median, floor] = [ours, node].map((times) => times.sort((a, b) => a - b)[runs >> 1]);
    return `${againstTarget(median / floor, target)} (${median.toFixed(0)} ms)`;
  });
  printRow([title, ...cells]);
}

try {
  const skill = setUp();
  const shell = (command) => ({ tool_name: "Bash", tool_input: { command } });
  const forget = () => fs.rmSync(join(home, ".skillberth/cache/guard"), { recursive: true });
  printHead(["Call", ...nodes.map(({ title }) => title)]);
  compare(
    "A shell command that names no skill",
    "claude-code",
    "files",
    shell("git status && npm test"),
  );
  compare("Claude Code's skill tool", "claude-code", "skill", { tool_input: { skill } });
  compare(
    "Codex reads a SKILL.md",
    "codex",
    "files",
    shell(`cat .agents/skills/${skill}/SKILL.md`),
  );
  compare("A typed `$name` in Codex", "codex", "prompt", { prompt: `$${skill}` });
  compare("Gemini CLI's skill tool", "gemini-cli", "skill", { tool_input: { name: skill } });
  compare("OpenCode's skill tool", "opencode", "skill", { toolArgs: { name: skill } });
  compare("Copilot's skill tool", "github-copilot", "skill", { toolArgs: { skill } });
  const first = { runs: 5, target: Number.POSITIVE_INFINITY, before: forget };
  compare(
    "Claude Code, with nothing remembered",
    "claude-code",
    "skill",
    { tool_input: { skill } },
    first,
  );
} finally {
  if (options.keep) console.log(scratch);
  else fs.rmSync(scratch, { recursive: true, force: true });
}
