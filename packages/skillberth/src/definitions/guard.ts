import type { CommandDefinition, OptionDefinition } from "../cli/command.js";
import { GLOBAL } from "./options.js";

const AGENTS: OptionDefinition = {
  flags: "-a, --agent <ids...>",
  description: "any of claude-code, codex, gemini-cli, opencode and github-copilot; '*' is all",
};

export const GUARD_COMMANDS: CommandDefinition[] = [
  {
    name: "guard",
    summary: "Let agents use only the skills whose bytes were reviewed",
    details:
      "A hook in each agent's own settings hashes a skill's folder just before it is used. Gold and trusted bytes go ahead, as do the agent's built-in skills. Anything else is refused.",
    subcommands: [
      {
        name: "install",
        summary: "Add the hook to agents' settings",
        details:
          "Shows the change to each file, and which skills would be refused today. Everything else in those files is kept, and it can be repeated. Without -a it takes the agents in use.",
        options: [
          AGENTS,
          GLOBAL,
          { flags: "--warn", description: "refuse nothing; only warn and record" },
          {
            flags: "--switch-off",
            description: "also hide refused skills from the model, with each agent's off switch",
          },
          {
            flags: "--managed",
            description: "only print the hook for an administrator's managed settings",
          },
        ],
        examples: ["guard install -a claude-code codex", "guard install -a gemini-cli -g --warn"],
        load: () => import("../commands/guard/install.js"),
      },
      {
        name: "remove",
        summary: "Take the hook and its off switches out, leaving the settings as they were",
        options: [AGENTS, GLOBAL],
        load: () => import("../commands/guard/remove.js"),
      },
      {
        name: "status",
        summary: "Prove that each hook would run, and list what it refuses",
        details:
          "Runs each hook's command line, and looks for what would make the agent skip it, such as an approval that you have not given. Exits 1 if an agent's hook would not run, or there is none.",
        options: [AGENTS, GLOBAL],
        load: () => import("../commands/guard/status.js"),
      },
      {
        name: "check",
        summary: "Ask what the hook asks: may this skill be used now?",
        details:
          "Exits 0, or 3 with the reason. A name is refused if any folder that it could mean is. One that no folder has is taken for a built-in skill's.",
        arguments: [{ syntax: "<skill>", description: "a name, a folder or a file in one" }],
        options: [AGENTS],
        examples: ["guard check deploy -a claude-code", "guard check .agents/skills/deploy"],
        load: () => import("../commands/guard/check.js"),
      },
    ],
  },
];
