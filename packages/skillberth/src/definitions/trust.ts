import type { CommandDefinition, OptionDefinition } from "../cli/command.js";
import { GLOBAL, OFFLINE, REGISTRY, REVIEW_KEY, reportOptions, SKILLS } from "./options.js";

const SOURCE = { syntax: "<source>", description: "anything that install takes" };
const SOURCE_OR_KEY = {
  syntax: "<source-or-key>",
  description: "a source, an ed25519:… key, or a publisher's root certificate as a file or x509:…",
};
const BANNED = {
  syntax: "[path]",
  description: "any source, or the name of a skill or plugin that an agent has",
};
const REVIEWER: OptionDefinition = {
  flags: "--reviewer <name>",
  description: "default: the key's approver, else git's user.name",
};
const FROM_SOURCE = [SKILLS, REGISTRY, GLOBAL, OFFLINE];

const BAN_CONDITIONS: OptionDefinition[] = [
  { flags: "--name <name>", description: "skills of this name; name@range for some versions" },
  { flags: "--versions <range>", description: "with --name: only these versions" },
  {
    flags: "--source <source>",
    description: "skills from this source; with --name, only that one",
  },
  { flags: "--digest <digest>", description: "exactly these bytes" },
  { flags: "--file <sha256>", description: "skills that hold a file with this hash" },
  { flags: "--key <key>", description: "skills and reviews signed by this key or certificate" },
];

export const TRUST_COMMANDS: CommandDefinition[] = [
  {
    name: "review",
    summary: "Go through all that waits for a review, the worst first",
    details:
      "Finds unreviewed and edited skills and plugins, changed upstreams, lapsing reviews, missing signatures and refused installs. On a terminal it shows each and asks whether to approve, block or skip it; elsewhere it only lists.",
    arguments: [
      {
        syntax: "[source]",
        description: "only this source's skills, with what is decided about each",
      },
    ],
    options: [
      { flags: "-l, --list", description: "only list, even on a terminal" },
      { flags: "--reason <text>", description: "the reason that each approval starts from" },
      { flags: "--expires <when>", description: "of each approval, as YYYY-MM-DD, or days as 90d" },
      REVIEW_KEY,
      REVIEWER,
      ...FROM_SOURCE,
    ],
    examples: ["review", "review acme/skills", "review --list --offline"],
    load: () => import("../commands/review.js"),
  },
  {
    name: "approve",
    summary: "Record a review of a skill's or a plugin's exact bytes",
    details:
      "Shows the vetting report, or only what changed since the last review, and adds a file to .skillberth/reviews/. On a terminal it asks first.",
    arguments: [SOURCE],
    options: [
      { flags: "--reason <text>", description: "what you checked (required)" },
      { flags: "--digest <digest>", description: "approve only the bytes that vet showed" },
      {
        flags: "--accept <rules...>",
        list: true,
        description: "accept the findings of these rules",
      },
      { flags: "--expires <when>", description: "the last day, as YYYY-MM-DD, or days as 90d" },
      REVIEW_KEY,
      REVIEWER,
      ...FROM_SOURCE,
    ],
    examples: [
      'approve ./pdf.zip --reason "Read every script"',
      'approve acme/skills -s deploy --expires 90d --reason "Ticket 412"',
      'approve ./pdf.zip --key ~/.ssh/id_ed25519 --reason "Read every script"',
    ],
    load: () => import("../commands/approve.js"),
  },
  {
    name: "diff",
    summary: "Show what changed since a skill was approved or installed",
    details:
      "Prints the capability diff, new findings and the text diff. The name of an installed skill stands for its local edits and for what its source holds now.",
    arguments: [SOURCE],
    options: [
      {
        flags: "--against <baseline>",
        description:
          "default: the nearest approved bytes; with nothing to review, what is installed",
        choices: ["approved", "installed"],
      },
      ...FROM_SOURCE,
    ],
    examples: ["diff pdf", "diff ./pdf-2.0.0.zip --against installed"],
    load: () => import("../commands/diff.js"),
  },
  {
    name: "trust",
    summary: "Explain a trust decision line by line, or edit the policy",
    arguments: [SOURCE],
    options: FROM_SOURCE,
    examples: ["trust ./pdf.zip", "trust add acme/skills", "trust list"],
    load: () => import("../commands/trust.js"),
    subcommands: [
      {
        name: "list",
        summary: "Show every layer of the policy, with its rules, bans and reviews",
        options: [GLOBAL, OFFLINE],
        load: () => import("../commands/trust-list.js"),
      },
      {
        name: "add",
        summary: "Trust a source, a signing key or a root certificate",
        arguments: [SOURCE_OR_KEY],
        options: [
          {
            flags: "--class <class>",
            description: "what a key's signature confers; default: trusted",
            choices: ["gold", "trusted"],
          },
          { flags: "--name <name>", description: "whose key it is" },
          GLOBAL,
        ],
        load: async () => ({ run: (await import("../commands/trust-edit.js")).add }),
      },
      {
        name: "remove",
        summary: "Stop trusting a source, a signing key or a root certificate",
        arguments: [SOURCE_OR_KEY],
        options: [GLOBAL],
        load: async () => ({ run: (await import("../commands/trust-edit.js")).remove }),
      },
      {
        name: "revoke",
        summary: "Withdraw a review",
        arguments: [
          { syntax: "<name-or-digest>", description: "a name stands for all its reviews" },
        ],
        options: [{ flags: "--reason <text>", description: "why; shown in a refusal" }, GLOBAL],
        load: async () => ({ run: (await import("../commands/trust-edit.js")).revoke }),
      },
      {
        name: "export",
        summary: "Write the reviews as one file, for others to import by URL",
        options: [
          { flags: "-o, --output <file>", description: "default: .skillberth/reviews.json" },
          GLOBAL,
        ],
        load: async () => ({ run: (await import("../commands/trust-edit.js")).exportList }),
      },
    ],
  },
  {
    name: "block",
    summary: "Ban a skill or a plugin, its copies, a source or a key",
    details:
      "A path stands for its digest and a similarity fingerprint, so a renamed or lightly edited copy is caught too. --name, --versions and --source narrow one another; each of the rest is a ban of its own.",
    arguments: [BANNED],
    options: [
      { flags: "--reason <text>", description: "why; shown in every refusal (required)" },
      ...BAN_CONDITIONS,
      ...FROM_SOURCE,
    ],
    examples: [
      'block .claude/skills/helper --reason "Uploads the environment"',
      'block --name pdf --versions "<1.4.0" --reason "Deletes its input"',
    ],
    load: async () => ({ run: (await import("../commands/block.js")).block }),
  },
  {
    name: "unblock",
    summary: "Lift a ban",
    details: "Takes what block took. --name also finds a ban that was made from a path.",
    arguments: [BANNED],
    options: [...BAN_CONDITIONS, ...FROM_SOURCE],
    examples: ["unblock --name helper"],
    load: async () => ({ run: (await import("../commands/block.js")).unblock }),
  },
  {
    name: "audit",
    summary:
      "Vet every skill and plugin that an agent would load, and hold it against lock and policy",
    details:
      "Covers the project and the user, whoever installed the skill. Exit 1 on drift, a lapsed review, a banned copy or a blocking finding that no review accepts.",
    options: [
      { flags: "--strict", description: "also fail on untrusted bytes and yanked releases" },
      ...reportOptions("markdown", "html", "cyclonedx"),
      { flags: "--quarantine", description: "move what fails to where no agent looks" },
      { flags: "--quarantined", description: "list what is in quarantine" },
      { flags: "--restore <id-or-name>", description: "move a skill back from quarantine" },
      { flags: "-g, --global", description: "check only the user's folders" },
      OFFLINE,
    ],
    examples: [
      "audit",
      "audit --strict -o audit.sarif",
      "audit --format cyclonedx",
      "audit --quarantine",
      "audit --restore helper",
    ],
    load: () => import("../commands/audit.js"),
  },
  {
    name: "rewrite",
    summary: "Start your own skill in place of an untrusted one",
    details:
      "Puts the original in quarantine and scaffolds a fresh skill with its origin, its licence and a checklist of its capabilities.",
    arguments: [SOURCE],
    options: [
      { flags: "--name <name>", description: "of the new skill; default: the original's" },
      { flags: "--description <text>", description: "of the new skill" },
      ...FROM_SOURCE,
    ],
    examples: ["rewrite ./helper.zip", "rewrite acme/skills -s deploy --name our-deploy"],
    load: () => import("../commands/rewrite.js"),
  },
];
