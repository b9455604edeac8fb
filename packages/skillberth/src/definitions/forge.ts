import type { CommandDefinition, OptionDefinition } from "../cli/command.js";
import { AGENTS, GLOBAL, OUTPUT, REQUIRE_EVALS } from "./options.js";

const NAME = { syntax: "<name>", description: "one of your own skills" };
const DRAFT = { syntax: "[name]", description: "the draft; not needed when there is only one" };
const SCORED_BY: OptionDefinition = {
  flags: "--scored-by <who>",
  description: "who made the judgement, for the ledger",
};

const SUBCOMMANDS: CommandDefinition[] = [
  {
    name: "draft",
    summary: "Start a skill from work that really happened",
    details:
      "Three gates must pass: the evidence exists, the task will recur at least three times, and the library does not cover it. Otherwise it exits 1. Commands in a shell log or an agent's JSONL transcript become the steps.",
    arguments: [{ syntax: "<name>", description: "the new skill's name" }],
    options: [
      { flags: "--evidence <files...>", description: "transcripts, logs or output of the work" },
      {
        flags: "--recurs <times>",
        description: "how often you expect the task again",
        integer: true,
      },
      { flags: "--description <text>", description: "what it does, and when to use it" },
      { flags: "--phrase <phrases...>", description: "what people say to ask for it" },
      { flags: "--trigger <text>", description: "what prompted the draft, for the ledger" },
      {
        flags: "--distinct-from <skills...>",
        description: "similar skills that you found to be for another task",
      },
      { flags: "--type <type>", description: "any header type but workflow", default: "skill" },
      { flags: "--portable", description: "write the header's facts under metadata" },
      GLOBAL,
    ],
    examples: ["forge draft rotate-certs --evidence session.log --recurs 4"],
    load: () => import("../commands/forge/draft.js"),
  },
  {
    name: "revise",
    summary: "Start a minimal change to a skill that failed",
    details: "The revision is parked as a draft with its version bumped, until `forge commit`.",
    arguments: [NAME],
    options: [
      { flags: "--failure <sentence>", description: "what went wrong, in one sentence" },
      { flags: "--evidence <files...>", description: "the artifact that proves it" },
      { flags: "--step <step>", description: "the step at fault: its number, or words from it" },
      { flags: "--from <file>", description: "the revised SKILL.md; default: a copy to edit" },
      {
        flags: "--bump <part>",
        description: "which part of the version to raise",
        choices: ["patch", "minor", "major"],
        default: "patch",
      },
    ],
    examples: [
      'forge revise rotate-certs --failure "The reload ran too early." --evidence error.log --step 3',
    ],
    load: () => import("../commands/forge/revise.js"),
  },
  {
    name: "resume",
    summary: "Show a parked draft and what it still needs, or list them all",
    arguments: [{ syntax: "[name]", description: "the draft" }],
    load: () => import("../commands/forge/resume.js"),
  },
  {
    name: "commit",
    summary: "Show a draft and, once confirmed, write it into the library",
    arguments: [DRAFT],
    options: [SCORED_BY, REQUIRE_EVALS],
    examples: ["forge commit rotate-certs"],
    load: () => import("../commands/forge/commit.js"),
  },
  {
    name: "record",
    summary: "Note that a use of a skill succeeded or failed",
    arguments: [NAME],
    options: [
      {
        flags: "--outcome <outcome>",
        description: "how it went (required)",
        choices: ["success", "failure"],
      },
      { flags: "--note <text>", description: "what the run was about" },
      { flags: "--evidence <files...>", description: "files that show it" },
      SCORED_BY,
    ],
    examples: ['forge record rotate-certs --outcome success --note "staging cluster"'],
    load: () => import("../commands/forge/record.js"),
  },
  {
    name: "log",
    summary: "Show a skill's history from the ledger",
    arguments: [{ syntax: "[name]", description: "a skill, also a retired one; default: all" }],
    load: () => import("../commands/forge/log.js"),
  },
  {
    name: "audit",
    summary: "Propose retiring skills that are unused or failing",
    details: "It changes nothing, and says so where there is too little history to tell.",
    options: [
      {
        flags: "--days <days>",
        description: "how long counts as stale",
        integer: true,
        default: "30",
      },
      GLOBAL,
    ],
    load: () => import("../commands/forge/audit.js"),
  },
  {
    name: "setup",
    summary: "Give your agents the skill-forge skill, which teaches them this protocol",
    details: "It is written to your own library, where you can adapt it, and installed from there.",
    options: [AGENTS, GLOBAL],
    examples: ["forge setup -a claude-code"],
    load: () => import("../commands/forge/setup.js"),
  },
];

export const FORGE_COMMANDS: CommandDefinition[] = [
  {
    name: "forge",
    summary: "Turn finished work into a skill, and keep its history",
    subcommands: SUBCOMMANDS,
  },
  {
    name: "test",
    summary: "Run a skill's verification test",
    details:
      "The test runs on the exported skill in an empty folder, with a bare environment, and only for a gold or trusted skill. It is no sandbox: the test has all of your rights. Exits 1 if it fails.",
    arguments: [{ syntax: "<name>", description: "an own or installed skill" }],
    options: [
      { flags: "--timeout <seconds>", description: "the time limit", integer: true, default: "60" },
    ],
    examples: ["test rotate-certs --timeout 10"],
    load: () => import("../commands/test.js"),
  },
  {
    name: "eval",
    summary: "Run a skill's evals through your own agent, with the skill and without it",
    details:
      "Each case in evals/evals.json is run in a scratch project, and only for a gold or trusted skill. It is no sandbox, and your agent's account pays; --dry-run says how many runs it takes. Finished runs are kept, so the same command resumes. Exits 1 on a failed case, and 4 if the agent could not be run.",
    arguments: [
      { syntax: "<name>", description: "an own or installed skill" },
      { syntax: "[agent-args...]", description: "after --, further arguments for the agent" },
    ],
    options: [
      {
        flags: "-a, --agent <id>",
        description:
          "claude-code, codex, gemini-cli, opencode or github-copilot; default: one that is installed",
      },
      { flags: "--model <model>", description: "default: the agent's own choice" },
      { flags: "--case <ids...>", description: "run only these cases" },
      { flags: "--file <path>", description: "another file of cases, by its path in the skill" },
      {
        flags: "--repeats <count>",
        description: "how often each case is run",
        integer: true,
        default: "3",
      },
      { flags: "--no-baseline", description: "leave out the runs without the skill" },
      {
        flags: "--jobs <count>",
        description: "how many agents run at once",
        integer: true,
        default: "1",
      },
      {
        flags: "--timeout <seconds>",
        description: "the time limit of each run",
        integer: true,
        default: "600",
      },
      { flags: "--fresh", description: "make every run again, though it was kept" },
      { flags: "--draft", description: "run the parked draft of that name" },
      {
        flags: "--format <format>",
        description: "default: by the extension of --output, else text",
        choices: ["text", "json", "junit", "html"],
      },
      OUTPUT,
    ],
    examples: [
      "eval release-notes --dry-run",
      "eval release-notes -a codex --repeats 5 -o evals.html",
      "eval release-notes --case 2 --no-baseline -- --max-budget-usd 1",
    ],
    load: () => import("../commands/eval.js"),
  },
  {
    name: "retire",
    summary: "Move a skill to skills/_archive/, with a tombstone and a ledger entry",
    details: "Nothing is deleted; `restore` brings it back.",
    arguments: [NAME],
    options: [
      { flags: "--successor <skill>", description: "the skill to use instead" },
      { flags: "--reason <text>", description: "why it is retired" },
      SCORED_BY,
      GLOBAL,
    ],
    examples: ["retire rotate-certs --successor renew-certs"],
    load: () => import("../commands/retire.js"),
  },
];
