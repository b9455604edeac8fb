import type { CommandDefinition, OptionDefinition } from "../cli/command.js";
import { AGENTS, GLOBAL, LIMIT, OFFLINE, REGISTRY, SKILLS, SOURCE } from "./options.js";

const REVIEW: OptionDefinition[] = [
  { flags: "--approve", description: "record a review of bytes that would be refused" },
  { flags: "--reason <text>", description: "with --approve: what you checked (required)" },
  { flags: "--digest <digest>", description: "with --approve: only the bytes that vet showed" },
  {
    flags: "--accept <rules...>",
    list: true,
    description: "with --approve: accept these rules' findings",
  },
  { flags: "--expires <when>", description: "with --approve: as YYYY-MM-DD, or days as 90d" },
  { flags: "--key <file>", description: "with --approve: sign the review with this key" },
];

const OVERWRITE: OptionDefinition = {
  flags: "--overwrite",
  description: "replace edited or unmanaged folders, keeping a backup",
};

const PREFER: OptionDefinition = {
  flags: "--prefer <side>",
  description: "who wins a conflict: your edits or branch (local), or what comes in",
  choices: ["local", "incoming"],
};

const NO_DEPS: OptionDefinition = {
  flags: "--no-deps",
  description: "ignore what skills need of each other",
};

const FORMAT: OptionDefinition = {
  flags: "--format <format>",
  description: "markdown is the text of a pull request",
  choices: ["text", "markdown"],
};

const NAMES = [{ syntax: "<names...>", description: "installed skills; '*' is all" }];
const NAMES_OR_ALL = [{ syntax: "[names...]", description: "installed skills; by default all" }];

const COMPARING: OptionDefinition[] = [
  GLOBAL,
  {
    flags: "--check",
    description: "exit with status 1 if a skill that is not pinned is behind",
  },
  SOURCE,
  FORMAT,
  REGISTRY,
  OFFLINE,
];

export const INSTALL_COMMANDS: CommandDefinition[] = [
  {
    name: "install",
    aliases: ["add", "i"],
    summary: "Install skills from a source, or restore what the lock records",
    details:
      "Each skill is vetted and must be permitted by trust policy. A terminal asks which skills, for which agents, and for any review. Otherwise, without -a, it serves the configured agents, else those it detects, else .agents/skills.",
    arguments: [
      {
        syntax: "[source]",
        description: "a folder, archive, repository, URL, npm:package, own skill or name[@range]",
      },
    ],
    options: [
      AGENTS,
      SKILLS,
      GLOBAL,
      { flags: "-l, --list", description: "list the source's skills, and install nothing" },
      { flags: "--all", description: "every skill, also those to come; without -a, every agent" },
      { flags: "--dir <folder>", description: "install into this folder, for an unlisted agent" },
      { flags: "--set <sets...>", description: "follow these sets of skills, by path or URL" },
      { flags: "--copy", description: "put a copy in each agent's folder (the default)" },
      { flags: "--link", description: "link each agent's folder to one managed copy" },
      { flags: "--as <name>", description: "install one skill under another folder name" },
      { flags: "--self-contained", description: "copy in what a skill uses outside its folder" },
      { flags: "--frozen", description: "restore the lock's exact bytes, or fail" },
      REGISTRY,
      OFFLINE,
      OVERWRITE,
      PREFER,
      NO_DEPS,
      ...REVIEW,
    ],
    examples: [
      "install anthropics/skills -s pdf -a claude-code",
      'install ./notes.zip --approve --reason "Read every file"',
      "install deploy@^2 --registry ../team-registry",
      "install --set https://skills.example.com/backend.json",
      "install --frozen",
    ],
    load: () => import("../commands/install.js"),
  },
  {
    name: "remove",
    aliases: ["rm"],
    summary: "Remove installed skills",
    details:
      "With no names a terminal asks. `rollback` brings a removed skill back. One with local edits needs --overwrite.",
    arguments: [{ syntax: "[names...]", description: "installed skills; '*' is all" }],
    options: [
      { ...AGENTS, description: "only for these agents" },
      { flags: "--dir <folder>", description: "only from this folder" },
      { ...SKILLS, description: "the same as naming them" },
      GLOBAL,
      { flags: "--all", description: "every installed skill" },
      SOURCE,
      { ...OVERWRITE, description: "remove edited folders too, keeping a backup" },
      NO_DEPS,
    ],
    examples: ["remove pdf", "remove pdf -a cursor"],
    load: () => import("../commands/remove.js"),
  },
  {
    name: "update",
    summary: "Show what changed at each skill's source, and install it",
    details:
      "Local edits are merged and added files kept. A conflict leaves the skill as it is. Changed bytes from an untrusted source need a new review, which a terminal asks for.",
    arguments: NAMES_OR_ALL,
    options: [
      GLOBAL,
      PREFER,
      { flags: "--from <source>", description: "take one skill from this source from now on" },
      SOURCE,
      { flags: "--latest", description: "leave the tag or range that a skill was installed with" },
      { flags: "--prune", description: "remove the skills that their source has deleted" },
      { flags: "--no-additions", description: "take no skill that is new at a followed source" },
      { flags: "--decline <names...>", description: "never offer these new skills again" },
      FORMAT,
      { flags: "--branch <name>", description: "commit the update on this new branch" },
      { flags: "--pull-request", description: "in CI, with --branch: push it and open a request" },
      { flags: "--allow-downgrade", description: "take a lower version than the one here" },
      REGISTRY,
      OFFLINE,
      { ...OVERWRITE, description: "drop local edits instead of merging them, keeping a backup" },
      NO_DEPS,
      ...REVIEW,
    ],
    examples: ["update", "update pdf --dry-run", "update notes --from ./notes-1.1.0.zip"],
    load: () => import("../commands/update.js"),
  },
  {
    name: "outdated",
    summary: "Compare installed skills with their sources",
    details:
      "It gives the status that `version` gives, one line a skill, and changes nothing. A source that cannot be reached is unknown, with exit status 4.",
    arguments: NAMES_OR_ALL,
    options: COMPARING,
    load: () => import("../commands/outdated.js"),
  },
  {
    name: "check",
    summary: "Say which skills have updates, and write nothing",
    details: "It is `outdated`, without even filling the cache.",
    arguments: NAMES_OR_ALL,
    options: COMPARING,
    writesNothing: true,
    load: () => import("../commands/outdated.js"),
  },
  {
    name: "find",
    summary: "Search registries, sets and marketplaces for skills to install",
    details:
      "It asks those that are configured, and the sets that the lock follows. On a terminal and with no terms, you search a list and go on to install. `search` looks in the skills that are here.",
    arguments: [
      { syntax: "[terms...]", description: "words that must all be in a name, tag or description" },
    ],
    options: [
      {
        flags: "--source <sources...>",
        description: "search these in place of the configured ones",
      },
      REGISTRY,
      LIMIT,
      GLOBAL,
      OFFLINE,
    ],
    examples: ["find", "find pdf forms", "find pdf --source anthropics/skills"],
    load: () => import("../commands/find.js"),
  },
  {
    name: "rollback",
    summary: "Undo the last install, update or removal of a skill, edits included",
    details: "What it replaces becomes a backup in turn, so a second rollback undoes the first.",
    arguments: [{ syntax: "<name>", description: "an installed or removed skill" }],
    options: [
      GLOBAL,
      { flags: "-l, --list", description: "list its backups, and change nothing" },
      { flags: "--to <number>", description: "a backup other than the newest", integer: true },
      OFFLINE,
      { ...OVERWRITE, description: "replace edits made since that change, keeping a backup" },
      PREFER,
      ...REVIEW,
    ],
    load: () => import("../commands/rollback.js"),
  },
  {
    name: "pin",
    summary: "Hold skills at their present bytes",
    arguments: NAMES,
    options: [GLOBAL, { flags: "--reason <text>", description: "shown when update skips it" }],
    examples: ['pin pdf --reason "2.0 drops the form filler"'],
    load: async () => ({ run: (await import("../commands/hold.js")).pin }),
  },
  {
    name: "unpin",
    summary: "Let update change pinned skills again",
    arguments: NAMES,
    options: [GLOBAL],
    load: async () => ({ run: (await import("../commands/hold.js")).unpin }),
  },
  {
    name: "disable",
    summary: "Take skills out of every agent's sight, keeping their edits",
    arguments: NAMES,
    options: [GLOBAL],
    load: async () => ({ run: (await import("../commands/hold.js")).disable }),
  },
  {
    name: "enable",
    summary: "Put disabled skills back",
    arguments: NAMES,
    options: [GLOBAL, OFFLINE, OVERWRITE, PREFER, ...REVIEW],
    load: async () => ({ run: (await import("../commands/hold.js")).enable }),
  },
  {
    name: "import",
    summary: "Adopt skills that were installed by hand or by the skills installer",
    details:
      "It reads skills-lock.json (with -g, .skill-lock.json) for their sources, and leaves that file and your edits as they are. Trust policy applies as it does to an install.",
    arguments: [{ syntax: "[names...]", description: "folder names; by default all" }],
    options: [GLOBAL, OFFLINE, ...REVIEW],
    examples: ["import --dry-run", 'import --approve --reason "In use since March"'],
    load: () => import("../commands/import.js"),
  },
];
