import type { CommandDefinition } from "../cli/command.js";

export const HEADER_COMMANDS: CommandDefinition[] = [
  {
    name: "validate",
    summary: "Check skills' headers, links and files",
    details:
      "Exits 1 if any skill has an error. A profile decides what counts as one: lenient asks only whether an agent can use the skill.",
    arguments: [
      {
        syntax: "[paths...]",
        description:
          "skills by path or name, trees of them, or archives; by default the project's skills/",
      },
    ],
    options: [
      {
        flags: "--profile <profile>",
        description: "the rules to judge by",
        choices: ["lenient", "spec", "standard", "claude-code", "claude-ai", "forge"],
        default: "lenient",
      },
      { flags: "--fix", description: "make the repairs that cannot change the meaning" },
    ],
    examples: [
      "validate",
      "validate skills/release-notes --profile claude-ai",
      "validate skills --fix",
    ],
    load: () => import("../commands/validate.js"),
  },
  {
    name: "migrate",
    summary: "Convert headers between versions and spellings",
    details: "Comments, key order, line endings and the body are kept, and no fact is dropped.",
    arguments: [
      {
        syntax: "[paths...]",
        description: "skills by path or name, or trees of them; by default the project's skills/",
      },
    ],
    options: [
      {
        flags: "--to <spelling>",
        description:
          "standard and portable are version 2; spec is version 1, with every other key under metadata",
        choices: ["standard", "portable", "spec"],
        default: "standard",
      },
      { flags: "--author <name>", description: "for headers that name none" },
    ],
    examples: [
      "migrate --author 'Platform team'",
      "migrate skills/release-notes --to portable --dry-run",
    ],
    load: () => import("../commands/migrate.js"),
  },
];
