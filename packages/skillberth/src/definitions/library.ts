import type { CommandDefinition, OptionDefinition } from "../cli/command.js";
import { AGENTS, GLOBAL, LIMIT, OFFLINE, REGISTRY, SOURCE } from "./options.js";

const NAME = { syntax: "<name>", description: "the skill's name" };

const TYPE: OptionDefinition = {
  flags: "--type <type>",
  description: "only skills of this type, such as agent or workflow",
};

export const LIBRARY_COMMANDS: CommandDefinition[] = [
  {
    name: "list",
    aliases: ["ls"],
    summary: "List every skill, wherever it lies",
    details:
      "Covers the own libraries, every known agent's folders and Claude Code's plugins. Shadowed and broken skills are listed with the reason.",
    options: [
      { ...GLOBAL, description: "only the user's skills" },
      { flags: "-p, --project", description: "only the project's skills" },
      { ...AGENTS, description: "only skills in a folder that these agents read" },
      TYPE,
      { flags: "--category <category>", description: "only skills of this category" },
      { flags: "--tag <tag>", description: "only skills with this tag" },
      SOURCE,
      {
        flags: "--distribution <kind>",
        description: "only skills that came this way",
        choices: ["own", "installed", "plugin", "bundled", "unmanaged"],
      },
      {
        flags: "--state <state>",
        description: "only folders that stand so to the lock",
        choices: ["own", "in-step", "edited", "stale", "missing", "removed", "unmanaged"],
      },
      {
        flags: "--status <status>",
        description: "only skills with this status",
        choices: ["active", "inactive", "shadowed", "broken", "unused"],
      },
      { flags: "--size", description: "also add up each skill's files" },
    ],
    examples: ["list", "ls -g -a claude-code", "list --type agent --json"],
    load: () => import("../commands/list.js"),
  },
  {
    name: "show",
    summary: "Describe one skill and list its files",
    details: "It prints no body and does not count as a use.",
    arguments: [NAME],
    load: () => import("../commands/show.js"),
  },
  {
    name: "search",
    summary: "Find skills by any of their text",
    details:
      "A skill must match every word. Results are ranked by relevance blended with use. With --registry, that registry is searched instead of the library.",
    arguments: [{ syntax: "<terms...>", description: "words to look for" }],
    options: [
      TYPE,
      { flags: "--any", description: "match skills that have any of the words" },
      LIMIT,
      REGISTRY,
      OFFLINE,
    ],
    examples: ["search pdf forms", "search deploy --registry ./registry"],
    load: () => import("../commands/search.js"),
  },
  {
    name: "hierarchy",
    summary: "Show agents, experts, services and workflows as a tree",
    details: "The tree is drawn from each header's dependencies and orchestrates.",
    arguments: [{ syntax: "[type]", description: "put the skills of this type at the top" }],
    examples: ["hierarchy", "hierarchy agent"],
    load: () => import("../commands/hierarchy.js"),
  },
  {
    name: "stats",
    summary: "Show which skills are used, unused, unreadable or shadowed",
    load: () => import("../commands/stats.js"),
  },
  {
    name: "load",
    summary: "Print a skill's body and count one use",
    details:
      "A blacklisted or disabled skill is refused. An unmanaged or drifted one is labelled on stderr.",
    arguments: [NAME],
    options: [
      { flags: "--wrap", description: "print it as a tool result, with its folder and files" },
    ],
    load: () => import("../commands/load.js"),
  },
  {
    name: "menu",
    summary: "Print one line a skill for a system prompt, most used first",
    options: [
      {
        flags: "--budget <characters>",
        description: "the longest that it may be",
        integer: true,
        default: "1400",
      },
    ],
    load: () => import("../commands/menu.js"),
  },
  {
    name: "doctor",
    summary: "Check what each agent sees, or why it does not see one skill",
    details:
      "It follows each agent's own rules. Without -a it answers for the configured and the detected agents. It names the programs, packages and variables that skills need and this machine lacks. Without a name it also counts what the skills cost in tokens, and exit status 1 means that a skill is broken, misplaced or hidden by a different one of its name, or that a folder, a lock or the database cannot be read. With a name, 1 means that nothing has it.",
    arguments: [{ syntax: "[name]", description: "one skill to explain" }],
    options: [
      AGENTS,
      { flags: "--needs", description: "check what skills need even if there are over 500" },
    ],
    examples: ["doctor", "doctor deploy -a claude-code"],
    load: () => import("../commands/doctor.js"),
  },
  {
    name: "why",
    summary: "Explain why an agent does or does not see a skill",
    details: "The same as `doctor <name>`.",
    arguments: [NAME],
    options: [AGENTS],
    examples: ["why deploy -a claude-code"],
    load: () => import("../commands/doctor.js"),
  },
  {
    name: "sync",
    summary: "Bring the index and the files into step, and snapshot own skills",
    details:
      "Changed files update the index, and changes made through the library are written to own skills' headers. A change on both sides is reported with exit status 1.",
    arguments: [{ syntax: "[names...]", description: "the deleted skills to restore or forget" }],
    options: [
      { flags: "--restore", description: "bring deleted own skills back from their snapshots" },
      { flags: "--forget", description: "drop the snapshots of the named deleted skills" },
      {
        flags: "--prefer <side>",
        description: "settle changes on both sides",
        choices: ["file", "index"],
      },
    ],
    examples: ["sync", "sync --restore deploy"],
    load: () => import("../commands/sync.js"),
  },
  {
    name: "archive",
    summary: "The same as retire, with no successor or reason",
    arguments: [NAME],
    options: [GLOBAL],
    load: async () => ({ run: (await import("../commands/retire.js")).runAsArchive }),
  },
  {
    name: "restore",
    summary: "Bring back an own skill, or say how to bring back any other",
    details:
      "An own skill comes from the archive or, if it was deleted, from its snapshot. For any other it changes nothing, and names the command that fits: `install` for a missing folder that the lock wants, `rollback` to undo an install, update or removal, `enable` for a disabled skill, and `audit --restore` for one in quarantine.",
    arguments: [
      {
        syntax: "[name]",
        description: "the skill's name; without one, list what can be brought back",
      },
    ],
    options: [GLOBAL],
    load: () => import("../commands/restore.js"),
  },
  {
    name: "usage",
    summary: "Work with load counts",
    subcommands: [
      {
        name: "import",
        summary: "Count skill loads from Claude Code's and Codex's local history",
        details: "A load is never counted twice, and nothing else is kept from the history.",
        options: [{ ...AGENTS, description: "read only this history: claude-code or codex" }],
        load: () => import("../commands/usage-import.js"),
      },
    ],
  },
  {
    name: "mcp",
    summary: "Serve the library to an agent over MCP on stdio",
    options: [
      {
        flags: "--write",
        description: "also offer the tools that write, archive, forge and test own skills",
      },
    ],
    load: () => import("../commands/mcp.js"),
  },
];
