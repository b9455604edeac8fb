import type { CommandDefinition } from "../cli/command.js";

export const SHELL_COMMANDS: CommandDefinition[] = [
  {
    name: "completions",
    summary: "Print a shell's completion script",
    details:
      "For bash or zsh, add `source <(skillberth completions bash)`, or `zsh`, to the start-up file. For fish, save the output as `~/.config/fish/completions/skillberth.fish`.",
    arguments: [{ syntax: "<shell>", description: "bash, zsh or fish" }],
    load: () => import("../commands/completions.js"),
  },
];
