import type { CommandDefinition } from "../cli/command.js";
import { PROFILE, reportOptions } from "./options.js";

export const HEADER_COMMANDS: CommandDefinition[] = [
  {
    name: "validate",
    summary: "Check skills' headers, links, files and dependencies",
    details:
      "Exits 1 if any skill has an error. A profile decides what counts as one: lenient asks only whether an agent can use the skill. `validate.mute` in config.json sets a code aside, with a reason.",
    arguments: [
      {
        syntax: "[paths...]",
        description:
          "skills by path or name, trees of them, or archives; by default the project's own skills",
      },
    ],
    options: [
      { ...PROFILE, default: "lenient" },
      { flags: "--fix", description: "make the repairs that cannot change the meaning" },
      {
        flags: "--fix-names",
        description: "give each own skill the name of its folder, where that is valid and free",
      },
      {
        flags: "--listing-budget <tokens>",
        description: "fail if all names and descriptions together take more",
        integer: true,
      },
      {
        flags: "--body-budget <tokens>",
        description: "fail if the body of one SKILL.md takes more",
        integer: true,
      },
      { flags: "--full", description: "list every repeat of a warning, and what is muted" },
      ...reportOptions(),
    ],
    examples: [
      "validate",
      "validate skills/release-notes --profile claude-ai",
      "validate skills --fix",
      "validate --listing-budget 4000 --format github",
    ],
    load: () => import("../commands/validate.js"),
  },
  {
    name: "migrate",
    summary: "Convert headers between versions and spellings",
    details:
      "Comments, key order, line endings and the body are kept, and no fact is dropped. A key that an agent acts on, such as disable-model-invocation, stays where it is.",
    arguments: [
      {
        syntax: "[paths...]",
        description:
          "skills by path or name, or trees of them; by default the project's own skills",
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
      {
        flags: "--move <keys...>",
        description: "move these too, although agents then ignore them",
      },
    ],
    examples: [
      "migrate --author 'Platform team'",
      "migrate skills/release-notes --to portable --dry-run",
    ],
    load: () => import("../commands/migrate.js"),
  },
];
