// What the command line promises of every command, checked on all of them at once.
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { CommandDefinition } from "../packages/skillberth/src/cli/command.js";
import { buildProgram } from "../packages/skillberth/src/cli/program.js";
import { COMMON_OPTIONS, EVERYDAY, GROUPS } from "../packages/skillberth/src/definitions/index.js";
import { place } from "./support/place.js";
import { skillMd, snapshot } from "./support/sandbox.js";

function flatten(commands: CommandDefinition[], parent = ""): CommandDefinition[] {
  return commands.flatMap((command) => [
    { ...command, name: parent + command.name },
    ...flatten(command.subcommands ?? [], `${parent}${command.name} `),
  ]);
}

const DEFINITIONS = flatten(GROUPS.flatMap(({ commands }) => commands));
const RUNNABLE = DEFINITIONS.filter(({ load }) => load);

/** For each command, arguments with which it has real work to do in the project below. */
const WORK: Record<string, string> = {
  init: "",
  create: "fresh",
  validate: "--fix",
  migrate: "--author Team",
  "forge draft": "rotate-certs --evidence work.log --recurs 4",
  "forge revise": "own --failure Broke. --evidence work.log --step 1",
  "forge resume": "",
  "forge commit": "",
  "forge record": "own --outcome success",
  "forge log": "",
  "forge audit": "",
  "forge setup": "-a claude-code",
  test: "own",
  eval: "own -a codex",
  retire: "own --reason Unused",
  export: "own",
  "export-agent": "own",
  verify: "registry/releases/own/own-1.0.0.zip",
  keygen: "",
  publish: "own --registry other-registry",
  version: "own --registry registry",
  bump: "own",
  deprecate: "own -m Old --registry registry",
  yank: "own@1.0.0 --reason Wrong --registry registry",
  vet: "outside/new -o report.html",
  review: "",
  approve: "outside/new --reason Read",
  diff: "kept",
  trust: "outside/kept",
  "trust export": "",
  "trust list": "",
  "trust add": "acme/skills",
  "trust remove": "acme/old",
  "trust revoke": "kept",
  block: "outside/new --reason Bad",
  unblock: "--name banned",
  audit: "--quarantine",
  rewrite: "outside/new",
  "guard install": "-a claude-code",
  "guard remove": "",
  "guard status": "",
  "guard check": "kept",
  install: "outside/new --approve --reason Read",
  remove: "kept",
  update: "kept --approve --reason Read",
  outdated: "",
  check: "",
  find: "own --registry registry",
  rollback: "gone",
  pin: "kept",
  unpin: "held",
  disable: "kept",
  enable: "idle",
  import: "hand --approve --reason Read",
  list: "",
  show: "kept",
  search: "own",
  hierarchy: "",
  stats: "",
  load: "own",
  menu: "",
  why: "kept -a claude-code",
  doctor: "-a claude-code",
  sync: "",
  archive: "own",
  restore: "old",
  "usage import": "",
  mcp: "--write",
  board: "--port 0",
  reload: "--approve",
  completions: "bash",
};

/** The project holds a banned skill, has no guard, and its draft is still full of placeholders. */
const FINDS_PROBLEMS = ["audit", "guard status", "forge commit"];

const OUTSIDE = ["kept", "gone", "held", "idle", "new"];
const HISTORY = [
  "install outside -s kept gone held idle -a claude-code --approve --reason Read",
  "remove gone",
  "pin held",
  "disable idle",
  "publish own --registry registry",
  "forge draft parked --evidence work.log --recurs 4",
];

async function busyProject() {
  const body = "# own\n\n1. Run `echo one`.\n\n## Verification test\n\n```sh\ntrue\n```\n";
  const call = { type: "tool_use", id: "1", name: "Skill", input: { skill: "own" } };
  const box = place({
    ...Object.fromEntries(OUTSIDE.map((name) => [`outside/${name}/SKILL.md`, skillMd(name)])),
    "skills/own/SKILL.md": skillMd("own", { header: "version: 1.0.0", body }),
    "skills/own/evals/evals.json": '[{"prompt": "Do the own job."}]',
    "skills/_archive/old/SKILL.md": skillMd("old"),
    ".claude/skills/hand/SKILL.md": skillMd("hand"),
    ".claude/skills/banned/SKILL.md": skillMd("banned"),
    ".skillberth/blacklist.json": '{"entries": [{"name": "banned", "reason": "Bad"}]}',
    ".skillberth/sources.json": '{"sources": ["acme/old"]}',
    "work.log": "$ openssl x509 -in cert.pem -noout\n$ systemctl reload nginx\n",
    "~/.claude/projects/p/one.jsonl": JSON.stringify({ message: { content: [call] } }),
  });
  for (const line of HISTORY) {
    expect(await box.run([...line.split(" "), "-y"]), line).toMatchObject({ status: 0 });
  }
  box.add({ "outside/kept/SKILL.md": skillMd("kept", { body: "Changed.\n" }) });
  return box;
}

/** Empty folders count too, and so does a file that was written again with the same bytes. */
function stateOf(root: string) {
  const paths = fs.readdirSync(root, { recursive: true }) as string[];
  return {
    files: snapshot(root),
    changed: Object.fromEntries(
      paths.map((path) => [path, fs.lstatSync(join(root, path)).ctimeMs]),
    ),
  };
}

test("with --json and --dry-run, every command prints one document and writes nothing", async () => {
  expect(Object.keys(WORK).sort()).toEqual(RUNNABLE.map(({ name }) => name).sort());
  const box = await busyProject();
  let before = stateOf(box.root);
  for (const [name, rest] of Object.entries(WORK)) {
    const args = [...`${name} ${rest}`.trim().split(" "), "--dry-run", "-y"];
    const { status, data } = await (name === "board" ? untilItPrints(box, args) : box.json(args));
    expect
      .soft({ name, status }, data.error?.message)
      .toEqual({ name, status: FINDS_PROBLEMS.includes(name) ? 1 : 0 });
    const after = stateOf(box.root);
    expect.soft(after, name).toEqual(before);
    before = after;
  }
}, 300_000);

function untilItPrints({ start }, args: string[]) {
  const child = start([...args, "--json"]);
  let stdout = "";
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
    child.kill();
  });
  return new Promise((resolve) =>
    child.on("close", () => resolve({ status: 0, data: JSON.parse(stdout) })),
  );
}

describe("an unknown flag", () => {
  test("reaches no command", async () => {
    for (const [name, rest] of Object.entries(WORK)) {
      const args = [...`${name} ${rest}`.trim().split(" "), "--no-such-flag"];
      await expect(
        buildProgram(async () => {}).parseAsync(args, { from: "user" }),
        name,
      ).rejects.toMatchObject({ code: "commander.unknownOption" });
    }
  });

  test("exits 2, and points to the right help", async () => {
    expect(await place().json(["forge", "log", "--no-such-flag"])).toMatchObject({
      status: 2,
      data: { error: { code: "usage", hint: "See `skillberth forge log --help`." } },
    });
  });
});

describe("the list of commands", () => {
  const listedBy = async (...args: string[]) => {
    const { status, stdout } = await place().run(args);
    expect(status).toBe(0);
    const [list = ""] = /^Write:.*?(?=^More:|^Which command)/ms.exec(stdout) ?? [];
    return list.match(/(?<=^ {2})[\w-]+/gm);
  };

  test("starts with the everyday ones", async () => {
    const listed = await listedBy("--help");
    expect(listed?.toSorted()).toEqual([...EVERYDAY].sort());
    expect(await listedBy("help")).toEqual(listed);
  });

  test("has every one with --all, which no command can receive that way", async () => {
    const all = [...GROUPS.flatMap(({ commands }) => commands.map(({ name }) => name)), "help"];
    expect(await listedBy("help", "--all")).toEqual(all);
    expect(await listedBy("--help", "--all")).toEqual(all);
    expect((await place().run(["--all", "remove"])).status).toBe(2);
  });

  test("suggests a command that the first screen leaves out", async () => {
    expect((await place().run(["rollbak"])).stderr).toContain("Did you mean rollback?");
  });
});

test("help speaks in one voice", () => {
  for (const { name, summary, details = "Fine.", ...command } of DEFINITIONS) {
    expect.soft(summary, name).toMatch(/^[A-Z].*[^.]$/);
    expect.soft(details, name).toMatch(/\.$/);
    const parts = [...(command.arguments ?? []), ...(command.options ?? []), ...COMMON_OPTIONS];
    for (const { description } of parts) expect.soft(description, name).toMatch(/^[^A-Z].*[^.]$/);
  }
});
