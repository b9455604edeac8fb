import type { CommandDefinition } from "../cli/command.js";
import { GLOBAL } from "./options.js";

export const SCAFFOLD_COMMANDS: CommandDefinition[] = [
  {
    name: "init",
    summary: "Adopt the skills of an existing repository where they lie",
    details:
      "Says what it found and what it left out, and writes the folders of own skills and shared tools to .skillberth/config.json. It moves no file. A repeat keeps what is configured and adds what is new.",
    arguments: [
      {
        syntax: "[paths...]",
        description: "adopt only the skills below these, even ones that would be left out",
      },
    ],
    options: [
      {
        flags: "--ci <host>",
        description: "also write a workflow that checks and publishes",
        choices: ["github", "gitlab", "both"],
      },
      {
        flags: "--from <source>",
        description:
          "where CI gets Skillberth: a tarball, a git URL or a range; default: where this program came from",
      },
    ],
    examples: ["init --dry-run", "init .claude/skills/deploy", "init --ci github"],
    load: () => import("../commands/init.js"),
  },
  {
    name: "create",
    summary: "Start a skill, tool, handler or hook from a template",
    details: "A folder in skills/_templates/ overrides the built-in template of the same name.",
    arguments: [{ syntax: "<name>", description: "lower-case letters, digits and hyphens" }],
    options: [
      {
        flags: "--type <type>",
        description:
          "skill, agent, expert, service, connector, partner, os, workflow, tool, handler or hook",
        default: "skill",
      },
      { flags: "--description <text>", description: "what it does, and when to use it" },
      { flags: "--author <name>", description: "default: the configured author, else git's user" },
      {
        flags: "--portable",
        description: "write the header's facts under metadata, as uploads need",
      },
      {
        flags: "--language <language>",
        description: "the language of a tool, a service or a skill's scripts",
        choices: ["javascript", "python"],
      },
      { flags: "--template <name>", description: "default: the template named after the type" },
      { flags: "--set <input=value...>", description: "give the template's inputs" },
      GLOBAL,
    ],
    examples: [
      'create release-notes --description "Drafts release notes. Use when a tag is cut."',
      "create word_count --type tool --language python",
      "create reporter --type agent --set experts=tax,law scripts=collect",
    ],
    load: () => import("../commands/create.js"),
  },
];
