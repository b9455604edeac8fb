import type { OptionDefinition } from "../cli/command.js";

export const COMMON_OPTIONS: OptionDefinition[] = [
  { flags: "--json", description: "print one JSON document" },
  {
    flags: "-y, --yes",
    description: "answer yes to questions; never grants trust or discards edits",
  },
  { flags: "--dry-run", description: "show what would happen, and write nothing" },
];

export const GLOBAL: OptionDefinition = {
  flags: "-g, --global",
  description: "act for the user instead of the project",
};

export const SKILLS: OptionDefinition = {
  flags: "-s, --skill <names...>",
  description: "which of the source's skills to take; '*' takes all",
};

export const AGENTS: OptionDefinition = {
  flags: "-a, --agent <ids...>",
  description: "which agents, such as claude-code or codex",
};

export const SOURCE: OptionDefinition = {
  flags: "--source <source>",
  description: "only the skills that came from this source or set",
};

export const REGISTRY: OptionDefinition = {
  flags: "--registry <registry>",
  description: "a registry's folder, URL or configured name",
};

export const REVIEW_KEY: OptionDefinition = {
  flags: "--key <file>",
  description: "sign the review with this key; under approvers, by default git's user.signingkey",
};

export const OFFLINE: OptionDefinition = {
  flags: "--offline",
  description: "use only what is cached",
};

export const OUTPUT: OptionDefinition = {
  flags: "-o, --output <file>",
  description: "write the report to a file",
};

export const REQUIRE_EVALS: OptionDefinition = {
  flags: "--require-evals",
  description: "take only bytes that have passed `eval`",
};

export const SIGNING_KEY: OptionDefinition = {
  flags: "--key <file>",
  description: "sign with the private key in this file",
};

export const LIMIT: OptionDefinition = {
  flags: "--limit <count>",
  description: "the most results; 0 for all",
  integer: true,
  default: "20",
};

export const PROFILE: OptionDefinition = {
  flags: "--profile <profile>",
  description: "the rules to judge by",
  choices: ["lenient", "spec", "standard", "claude-code", "claude-ai", "forge"],
};

/** For a command that checks something, with any formats that it has of its own. */
export function reportOptions(...formats: string[]): OptionDefinition[] {
  return [
    {
      flags: "--format <format>",
      description: "default: by the extension of --output, else text",
      choices: ["text", "json", "sarif", "github", ...formats],
    },
    OUTPUT,
  ];
}
