import type { CommandDefinition, OptionDefinition } from "../cli/command.js";
import { GLOBAL, OFFLINE, SIGNING_KEY } from "./options.js";

const GATHERING: OptionDefinition[] = [
  { flags: "--strict", description: "fail on a reference that is already broken in the source" },
  { flags: "--root <folder>", description: "gather from this folder, not the skill's own project" },
  { flags: "--overwrite", description: "rename whatever is in the way to <name>.bak" },
];

export const EXPORT_COMMANDS: CommandDefinition[] = [
  {
    name: "export",
    summary: "Pack a skill with everything it needs",
    details:
      "Declared dependencies and the files that the skill refers to are copied in, references are rewritten in the copy, and the result is checked on its own. With --dry-run it lists each file, its size and why it is there.",
    arguments: [
      {
        syntax: "[skills...]",
        description: "names of own skills, or paths of skills or of folders that hold some",
      },
    ],
    options: [
      {
        flags: "-o, --output <path>",
        description: "the file or folder to write; for several skills, the folder to hold them",
      },
      {
        flags: "-t, --target <target>",
        description: "what to make",
        choices: [
          "bundle",
          "dir",
          "claude-ai",
          "claude-plugin",
          "agent-plugin",
          "marketplace",
          "agent",
        ],
        default: "bundle",
      },
      { flags: "--all", description: "export the whole library, or every skill below the paths" },
      {
        flags: "--sign",
        description: "sign with the key in SKILLBERTH_SIGNING_KEY, else the one from keygen",
      },
      SIGNING_KEY,
      { flags: "--plugin-name <name>", description: "the name of the plugin or marketplace" },
      {
        flags: "--plugin-version <version>",
        description: "the version of each plugin",
      },
      ...GATHERING,
    ],
    examples: [
      "export report-writer --dry-run",
      "export report-writer --sign",
      "export ../plugins/sales/skills/forecast --target claude-ai",
      "export --all --target claude-plugin --plugin-name team-skills",
      "export --all --target marketplace -o ../team-marketplace",
    ],
    load: () => import("../commands/export.js"),
  },
  {
    name: "export-agent",
    summary: "Turn a skill into a Claude Code subagent",
    details:
      "The same as export --target agent. It writes .claude/agents/<name>.md, and the skill's files to .claude/agent-files/<name>/.",
    arguments: [{ syntax: "<skill>", description: "the name of an own skill, or a path" }],
    options: [
      { flags: "-o, --output <path>", description: "the Markdown file to write" },
      ...GATHERING,
    ],
    examples: ["export-agent release-manager"],
    load: () => import("../commands/export-agent.js"),
  },
  {
    name: "verify",
    summary: "Check a bundle against its manifest and signature",
    details:
      "A damaged bundle gives exit status 4, and a blacklisted one 3. An intact one is reported as unsigned, or as signed by a known or an unknown key.",
    arguments: [{ syntax: "<bundle>", description: "a bundle, zipped or unpacked" }],
    options: [
      {
        flags: "--require-signature",
        description: "exit with 3 unless a key in the policy signed it",
      },
      GLOBAL,
      OFFLINE,
    ],
    examples: ["verify report-writer-1.0.0.zip"],
    load: () => import("../commands/verify.js"),
  },
  {
    name: "keygen",
    summary: "Make an Ed25519 key for signing bundles and reviews",
    details:
      "The private key is written for your eyes only. Give the public key, which is printed, to those who install your skills or list you as an approver.",
    options: [
      {
        flags: "-o, --output <file>",
        description: "where the private key goes; default: signing-key.pem in your Skillberth home",
      },
      { flags: "--show", description: "print the public key of an existing key" },
    ],
    examples: ["keygen", "keygen --show"],
    load: () => import("../commands/keygen.js"),
  },
];
