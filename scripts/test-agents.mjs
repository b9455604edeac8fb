// Installs the real agents outside the checkout, then runs test/agents with no network but loopback.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const USAGE = `Usage: npm run test:agents -- [options] [part of a test file's name]
  --agent ID        Only this agent
  --skills FOLDER   Also compare over the skills below this folder; can be repeated
  --latest          The agents' newest releases, not those in test/agents/versions.json
  --cache FOLDER    Where to install them
  --no-isolation    Run even though the agents can reach the network`;

const AGENTS_NODE = 24;
const root = fileURLToPath(new URL("..", import.meta.url));
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const works = (program, ...args) => spawnSync(program, args, { stdio: "ignore" }).status === 0;

function fail(message) {
  console.error(message);
  process.exit(2);
}

function run([program, ...args], options) {
  const { status } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function readArguments() {
  const options = {
    agent: { type: "string" },
    skills: { type: "string", multiple: true, default: [] },
    latest: { type: "boolean" },
    cache: { type: "string" },
    "no-isolation": { type: "boolean" },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

/** The words that run a command in a network namespace of its own. */
function isolation() {
  const prefix = ["unshare", "--map-root-user", "--net", "sh", "-c"];
  prefix.push('ip link set lo up && exec "$@"', "sh");
  if (works(...prefix, "true")) return prefix;
  return fail(
    "The agents cannot be cut off from the network here: that takes Linux's unshare and ip, and " +
      "user namespaces. To run them all the same, add --no-isolation.",
  );
}

/** The folders to add to PATH, for a recent Node and for ripgrep, which OpenCode's skill tool runs. */
function installTools(cache) {
  const nodeWillDo = Number.parseInt(process.versions.node, 10) >= AGENTS_NODE;
  if (nodeWillDo && works("rg", "--version")) return [];
  const tools = join(cache, "tools");
  if (!["node", "rg"].every((program) => existsSync(join(tools, "bin", program)))) {
    if (!works("micromamba", "--version")) {
      fail(`The agents need Node ${AGENTS_NODE} and ripgrep. Install both, or micromamba.`);
    }
    const packages = [`nodejs=${AGENTS_NODE}`, "ripgrep"];
    run(["micromamba", "create", "-qy", "-p", tools, "-c", "conda-forge", ...packages]);
  }
  return [join(tools, "bin")];
}

function installAgents(cache, latest) {
  const wanted = Object.entries(readJson(join(root, "test", "agents", "versions.json")));
  const isInstalled = ([name, version]) => {
    const manifest = join(cache, "node_modules", name, "package.json");
    return existsSync(manifest) && readJson(manifest).version === version;
  };
  if (!latest && wanted.every(isInstalled)) return;
  // These two put their binary in place with an install script.
  const allowScripts = { "@anthropic-ai/claude-code": true, "opencode-ai": true };
  writeFileSync(join(cache, "package.json"), JSON.stringify({ private: true, allowScripts }));
  const specs = wanted.map(([name, version]) => `${name}@${latest ? "latest" : version}`);
  run(["npm", "install", "--prefix", cache, "--no-audit", "--no-fund", ...specs]);
}

const { values, positionals } = readArguments();
const prefix = values["no-isolation"] ? [] : isolation();
const typed = (path) => resolve(process.env.INIT_CWD ?? ".", path);
const usual = join(tmpdir(), values.latest ? "skillberth-agents-latest" : "skillberth-agents");
const cache = values.cache ? typed(values.cache) : usual;
mkdirSync(cache, { recursive: true });
const tools = installTools(cache);
installAgents(cache, values.latest);

const vitest = [process.execPath, join(root, "node_modules", "vitest", "vitest.mjs"), "run"];
const filter = values.agent ? ["--testNamePattern", values.agent] : [];
run([...prefix, ...vitest, "--config", "test/agents/vitest.config.ts", ...filter, ...positionals], {
  cwd: root,
  env: {
    ...process.env,
    PATH: [...tools, process.env.PATH].join(delimiter),
    SKILLBERTH_AGENTS_DIR: cache,
    SKILLBERTH_AGENTS_SKILLS: values.skills.map(typed).join(delimiter),
    SKILLBERTH_AGENTS_UNISOLATED: values["no-isolation"] ? "1" : "",
  },
});
