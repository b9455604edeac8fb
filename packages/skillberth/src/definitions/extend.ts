import type { CommandDefinition } from "../cli/command.js";

export const EXTEND_COMMANDS: CommandDefinition[] = [
  {
    name: "reload",
    summary: "Scan skills, handlers and hooks again",
    details:
      "New or changed handlers and hooks are listed, and run only once you consent on this machine. -y never gives that consent. Afterwards `skillberth <handler> help` lists a handler's operations.",
    options: [
      { flags: "--approve", description: "consent to the listed handlers and hooks" },
      {
        flags: "--digest <digests...>",
        description:
          "with --approve: only if the code has the digest that an earlier listing showed",
      },
      { flags: "--reason <text>", description: "kept with the consent" },
    ],
    examples: ["reload", "reload --dry-run", "reload --approve"],
    load: () => import("../commands/reload.js"),
  },
];
