import type { CommandDefinition } from "../cli/command.js";
import { GLOBAL, OFFLINE, REGISTRY, reportOptions, SKILLS } from "./options.js";

export const VET_COMMANDS: CommandDefinition[] = [
  {
    name: "vet",
    summary: "Report what skills and plugins can do and what deserves a look, running none of them",
    details:
      "Gives each skill the verdict pass, review or block. A plugin gets one of its own, for its hooks, servers, agents, commands and programs; -s plugin:NAME picks it. A pass means that no rule asked for a review; rules cannot judge intent. Where approved content has changed, only the change is shown.",
    arguments: [{ syntax: "<sources...>", description: "anything that install takes" }],
    options: [
      ...reportOptions("markdown", "html"),
      {
        flags: "--fail-on <level>",
        description:
          "exit 1 on an unaccepted finding from this level up; gap also fails on any file not read in full",
        choices: ["block", "review", "gap", "never"],
        default: "block",
      },
      { flags: "--shard <i/n>", description: "vet only part i of n, for a CI matrix" },
      {
        flags: "--full",
        description: "show whole reports, also for passes in a batch and for changes",
      },
      SKILLS,
      REGISTRY,
      GLOBAL,
      OFFLINE,
    ],
    examples: [
      "vet ./pdf.zip",
      "vet acme/skills -s deploy -o report.html",
      "vet skills --fail-on review --shard 2/4 --format sarif",
    ],
    load: () => import("../commands/vet.js"),
  },
];
