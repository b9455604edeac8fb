import type { CommandDefinition, OptionDefinition } from "../cli/command.js";
import { GLOBAL, PROFILE, REGISTRY, REQUIRE_EVALS, SIGNING_KEY } from "./options.js";

const TOOL: OptionDefinition = {
  flags: "--tool",
  description: "the name is that of a general tool in tools/",
};

export const PUBLISH_COMMANDS: CommandDefinition[] = [
  {
    name: "publish",
    summary: "Release changed skills to a registry",
    details:
      "Each skill is validated, vetted, exported and uploaded under its own version. A published version never changes: a repeat does nothing, and new content needs `bump`. Without --registry it uses the configured registry, else a folder in the user's Skillberth home.",
    arguments: [{ syntax: "[names...]", description: "own skills; by default all that changed" }],
    options: [
      REGISTRY,
      { ...PROFILE, description: "the validation profile to pass, in place of the configured one" },
      { flags: "--sign", description: "sign each bundle; implied by SKILLBERTH_SIGNING_KEY" },
      SIGNING_KEY,
      {
        flags: "--test",
        description: "publish only skills whose verification test passes; it is no sandbox",
      },
      {
        flags: "--timeout <seconds>",
        description: "the time limit of each test; default 60",
        integer: true,
      },
      REQUIRE_EVALS,
      {
        flags: "--accept <rules...>",
        list: true,
        description: "publish this once despite these blocking findings",
      },
      {
        flags: "--transfer",
        description:
          "take over names that another repository or key published; installers are told",
      },
      GLOBAL,
    ],
    examples: [
      "publish --registry ../registry",
      "publish release-notes --registry npm:@acme --sign",
      "publish --registry https://skills.example.com --dry-run",
    ],
    load: () => import("../commands/publish.js"),
  },
  {
    name: "version",
    summary: "Compare a skill or tool with its central copy",
    details:
      "The status is current, behind, ahead, edited, diverged, unpublished or unknown (exit 4). Content is compared as well as numbers. An own skill is compared as it would be exported; an installed one against the lock and its source. Nothing is written. `outdated` gives one line for each installed skill.",
    arguments: [{ syntax: "<name>", description: "an own or installed skill" }],
    options: [
      REGISTRY,
      TOOL,
      { flags: "--installed", description: "the installed skill, where an own one has its name" },
      GLOBAL,
    ],
    examples: ["version release-notes --registry ../registry", "version --tool word-count"],
    load: async () => ({ run: (await import("../commands/version.js")).version }),
  },
  {
    name: "bump",
    summary: "Raise a skill's version and write its changelog entry",
    details:
      "It also dates the header's `updated`. Notes under an Unreleased heading in CHANGELOG.md become part of the entry. With --changed it bumps every own skill whose version is published with other content, as after a change to a shared tool. A skill that was installed, cloned or linked into the library is never bumped.",
    arguments: [
      { syntax: "[name]", description: "an own skill; left out with --changed or --all" },
      { syntax: "[release]", description: "patch (the default), minor, major, or a version" },
    ],
    options: [
      { flags: "-m, --message <notes...>", description: "what changed; each is one list item" },
      { flags: "--changed", description: "every skill that differs from its release" },
      {
        flags: "--all",
        description: "every own skill; one with no version gets 0.1.0, and 1.0 becomes 1.0.0",
      },
      REGISTRY,
      TOOL,
      GLOBAL,
    ],
    examples: [
      'bump release-notes minor -m "Group changes by package"',
      "bump --tool word-count",
      'bump --changed --registry ../registry -m "Count hyphenated words once"',
    ],
    load: () => import("../commands/bump.js"),
  },
  {
    name: "yank",
    summary: "Withdraw a published version from new installs",
    details: "Its files stay, so a lock that records it still restores.",
    arguments: [
      { syntax: "<release>", description: "name@version" },
      { syntax: "[version]", description: "the version, if it is not part of the first argument" },
    ],
    options: [
      REGISTRY,
      { flags: "--reason <text>", description: "shown to whoever asks for that version" },
      { flags: "--undo", description: "offer the version again" },
    ],
    examples: ['yank release-notes@1.2.0 --reason "Drops the last commit" --registry ../registry'],
    load: () => import("../commands/yank.js"),
  },
  {
    name: "deprecate",
    summary: "Tell a skill's users to move on",
    details:
      "It stays installable. Install, update, outdated, audit and search show the message and the successor. A version published later is not deprecated.",
    arguments: [{ syntax: "<releases>", description: "a name for every version, or name@range" }],
    options: [
      REGISTRY,
      { flags: "-m, --message <text>", description: "why, and what to do" },
      { flags: "--reason <text>", description: "the same as --message" },
      { flags: "--successor <name>", description: "the skill in this registry that replaces it" },
      { flags: "--undo", description: "take the deprecation back" },
    ],
    examples: ['deprecate changelog -m "No longer kept up" --successor release-notes'],
    load: () => import("../commands/deprecate.js"),
  },
];
