// A script written against release 0.1 can still give every flag, and finds every field.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import type { CommandDefinition } from "../../packages/skillberth/src/cli/command.js";
import { COMMON_OPTIONS, GROUPS } from "../../packages/skillberth/src/definitions/index.js";
import RELEASED from "../samples/released/commands.json";
import { skillMd } from "../support/sandbox.js";
import { expectAsReleased, PROGRAM } from "./answers.js";
import { busyProject } from "./project.js";

const REVIEWED = "--approve --reason Read";
/** Each line with its exit status, where that is not 0. An object holds files to write. */
const TOUR = [
  ...[
    "create fresh --description Does",
    "validate skills .claude/skills # 1",
    "validate skills/spare --fix",
  ],
  ...[
    "migrate skills/spare --author Team",
    "keygen",
    "export own",
    "export --all -o out",
    "export-agent own",
  ],
  ...["publish own --registry registry", "verify registry/releases/own/own-1.0.0.zip"],
  ...["bump own -m More", "version own --registry registry", "publish own --registry registry"],
  ...["yank own@1.0.0 --reason Wrong --registry registry", "search own --registry registry"],
  ...[
    "vet outside",
    "trust outside/new",
    "install outside/new -a claude-code # 3",
    "install outside --list",
  ],
  ...[
    "approve outside/new --reason Read",
    "trust add acme/skills",
    "trust list",
    "trust remove acme/skills",
  ],
  ...[
    "trust revoke new",
    "rewrite outside/new",
    "block outside/new --reason Bad",
    "unblock outside/new",
  ],
  `install outside -s kept gone -a claude-code ${REVIEWED}`,
  { "outside/kept/SKILL.md": skillMd("kept", { body: "Run `git status`.\n" }) },
  ...[
    "outdated",
    "version kept",
    "diff kept",
    "vet outside/kept",
    "update kept # 3",
    `update kept ${REVIEWED}`,
  ],
  ...[
    "remove gone",
    "rollback gone",
    "pin kept --reason Held",
    "unpin kept",
    "disable kept",
    "enable kept",
  ],
  ...[
    "install --frozen",
    `import hand ${REVIEWED}`,
    "audit --quarantine # 1",
    "audit --restore banned # 3",
  ],
  ...[
    "load own",
    "usage import",
    "list --size",
    "show own",
    "show kept",
    "search own",
    "hierarchy",
    "stats",
  ],
  ...[
    "menu",
    "why kept -a claude-code",
    "doctor -a claude-code # 1",
    "sync",
    "archive spare",
    "restore spare",
  ],
  ...[
    "forge draft rotate-certs --evidence work.log --recurs 4",
    "forge resume",
    "forge resume rotate-certs",
  ],
  ...[
    "forge commit rotate-certs # 1",
    "forge record own --outcome failure --note Slow",
    "test own",
  ],
  ...[
    "forge revise own --failure Broke. --evidence work.log --step 1",
    "forge log own",
    "forge audit",
  ],
  ...[
    "forge setup -a claude-code",
    "retire spare --reason Unused",
    "reload --approve",
    "completions bash",
  ],
  ...["mcp --dry-run", "show absent # 2"],
];

function definitionOf(line: string): CommandDefinition | undefined {
  const [first, second] = line.split(" ");
  const top = GROUPS.flatMap(({ commands }) => commands).find(({ name }) => name === first);
  return second ? top?.subcommands?.find(({ name }) => name === second) : top;
}

/** What a value is called makes no difference to a script. */
const formOf = (syntax: string) => syntax.replace(/(?<=[<[])[^.>\]]+/, "");

test.each(Object.entries(RELEASED))("%s takes all that it did", (name, released) => {
  const { aliases = [], arguments: words = [], options = [] } = definitionOf(name) ?? {};
  expect(aliases).toEqual(expect.arrayContaining(released.aliases ?? []));
  for (const [at, { syntax }] of words.entries()) {
    const was = released.arguments[at] ?? "[]";
    expect([formOf(was), "[]", "[...]", was.startsWith("<") && "<...>"], syntax).toContain(
      formOf(syntax),
    );
    if (was.includes("...")) expect(syntax).toContain("...");
  }
  expect(words.length).toBeGreaterThanOrEqual(released.arguments.length);

  const present = [...options, ...COMMON_OPTIONS].map((it) => ({ ...it, flags: formOf(it.flags) }));
  for (const { flags, choices, ...rest } of released.options) {
    const option = present.find((it) => it.flags.endsWith(formOf(flags)));
    expect(option, flags).toMatchObject(rest);
    if (option?.choices) expect(option.choices).toEqual(expect.arrayContaining(choices));
  }
});

test("every command exits as it did, and prints the fields that it did", () => {
  const lines = TOUR.filter((step) => typeof step === "string");
  const untried = Object.keys(RELEASED).filter((name) => !lines.some((it) => it.startsWith(name)));
  expect(untried).toEqual(["board"]);

  const { project: cwd, env, add } = busyProject();
  const answers = new Map<string, unknown>();
  for (const [at, step] of TOUR.entries()) {
    if (typeof step !== "string") {
      add(step);
      continue;
    }
    const [line, expected = 0] = step.split(" # ");
    const args = [PROGRAM, ...line.split(" "), "-y", "--json"];
    const { status, stdout } = spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" });
    expect.soft(status, `${line}: ${stdout.slice(-400)}`).toBe(Number(expected));
    answers.set(`${at} ${line}`, JSON.parse(stdout));
  }
  expectAsReleased("output.json", answers);
}, 300_000);
