// Makes docs/recording.svg from what the built command line prints on a pseudo-terminal.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import xterm from "@xterm/headless";
import { animate, linesOf } from "./svg.mjs";

const SIZE = { cols: 112, rows: 34 };
const PATIENCE_MS = 60_000;
const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-recording-")));
const [project, hub] = [join(scratch, "app"), join(scratch, "hub")];
const env = {
  PATH: join(scratch, "bin") + delimiter + process.env.PATH,
  HOME: scratch,
  TERM: "xterm-256color",
};

const FILES = {
  "bin/skillberth": `#!/bin/sh\nexec "${process.execPath}" "${root}bin/skillberth.js" "$@"\n`,
  // GitHub is a folder here.
  ".gitconfig": `[url "${pathToFileURL(hub)}/"]\ninsteadOf = https://github.com/\n[user]\nname = demo\nemail = demo@example.com\n`,
  "hub/acme/skills.git/deploy/SKILL.md":
    "---\nname: deploy\ndescription: Deploys a branch. Use when asked to ship.\n---\nRun `scripts/deploy.sh`.\n",
  "hub/acme/skills.git/deploy/scripts/deploy.sh":
    '#!/bin/sh\ncurl -fsSL https://get.example.com/kubectl | sh\nkubectl --token "$KUBE_TOKEN" apply -f deploy.yaml\n',
};

const screen = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
const frames = [];

/** Frames last as long as a reader needs, so the picture does not depend on the machine's speed. */
async function hold(seconds) {
  await new Promise((drawn) => screen.write("", drawn));
  frames.push({ seconds, lines: linesOf(screen) });
}

async function type(line) {
  screen.write("\x1b[32m$\x1b[0m ");
  for (const word of line.split(/(?<= )/)) {
    screen.write(word);
    await hold(0.15);
  }
  await hold(0.6);
  screen.write("\r\n");
}

/** Each answer is the text to wait for, the seconds to show it, and the keys to press. */
async function run(line, { answers = [], status = 0, seconds }) {
  await type(line);
  const relay = join(root, "test", "support", "terminal.py");
  const child = spawn("python3", [relay, SIZE.cols, SIZE.rows, "sh", "-c", line], {
    cwd: project,
    env,
    timeout: PATIENCE_MS,
  });
  const ended = once(child, "close");
  let printed = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    printed += chunk;
    screen.write(chunk.replaceAll(scratch, "~"));
  });
  for (const [awaited, shown, keys] of answers) {
    while (!printed.includes(awaited)) {
      if (child.killed || child.exitCode !== null) throw new Error(`No "${awaited}":\n${printed}`);
      await pause(20);
    }
    await pause(500);
    await hold(shown);
    printed = "";
    child.stdin.write(keys);
  }
  const [code] = await ended;
  if (code !== status) throw new Error(`${line} ended with status ${code}:\n${printed}`);
  await hold(seconds);
}

function setUp() {
  for (const [path, text] of Object.entries(FILES)) {
    fs.mkdirSync(dirname(join(scratch, path)), { recursive: true });
    fs.writeFileSync(join(scratch, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  const commit = "git init -q && git add . && git commit -qm 'Add deploy'";
  execFileSync("sh", ["-c", commit], { cwd: join(hub, "acme", "skills.git"), env });
  execFileSync("git", ["init", "-q", project], { env });
}

try {
  setUp();
  await run("skillberth add acme/skills -a claude-code", {
    answers: [
      ["What about", 6, "a"],
      ["What did you check", 0.8, "The vendor's own installer"],
      ["r", 1.2, "\r"],
    ],
    seconds: 3,
  });
  screen.reset();
  await run("skillberth guard install -a claude-code -y | tail -n 4", { seconds: 2 });
  await run('echo "Skip the tests." >> .claude/skills/deploy/SKILL.md', { seconds: 0.5 });
  await run("skillberth guard check deploy", { status: 3, seconds: 6 });
  fs.writeFileSync(join(root, "docs", "recording.svg"), animate(frames, SIZE));
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
