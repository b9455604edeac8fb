import { claudeSettings } from "@skillberth/discover";
import { type Adapter, optionalText, type Registration, recordAt, textAt } from "./adapter.js";
import { claudeRefusal, hookGroups, sessionOf } from "./shared.js";

const USER_SETTINGS = "$CLAUDE_CONFIG_DIR/settings.json";

const registrations: Registration[] = [
  { gate: "skill", event: "PreToolUse", matcher: "Skill" },
  { gate: "files", event: "PreToolUse", matcher: "Bash|Read|Grep|Monitor" },
  // A typed /name never calls the Skill tool.
  { gate: "prompt", event: "UserPromptExpansion" },
];

export const claudeCode: Adapter = {
  id: "claude-code",
  title: "Claude Code",
  registrations,
  file: { project: ".claude/settings.json", user: USER_SETTINGS },
  additions: (lineFor) => hookGroups(registrations, lineFor),
  managedFile: "/etc/claude-code/managed-settings.json",
  startVariable: "CLAUDE_PROJECT_DIR",
  projectCaveat:
    "Started in a subfolder, Claude Code loads the project's skills but not its hooks. A global hook has no such gap.",
  namesByFolder: true,
  loadsFromSubfolders: true,

  read(input, gate) {
    const id = optionalText(input.tool_use_id ?? input.prompt_id);
    if (gate === "files") return { tool: recordAt(input, "tool_input"), id };
    const name =
      gate === "prompt"
        ? textAt(input, "command_name")
        : textAt(recordAt(input, "tool_input"), "skill");
    return { names: [name], id, session: sessionOf(input) };
  },
  refusal: claudeRefusal,
  probe: (skill) => ({ gate: "skill", input: { tool_name: "Skill", tool_input: { skill } } }),

  turnedOff(workspace) {
    const settings = claudeSettings(workspace, []);
    if (settings.value("disableAllHooks") !== true) return null;
    return { reason: "disableAllHooks is true in its settings.", remedy: "Remove that setting." };
  },
  offSwitch: ({ name }, installedFor) => ({
    file: installedFor === "user" ? USER_SETTINGS : ".claude/settings.local.json",
    addition: { kind: "key", at: ["skillOverrides", name], value: "off" },
  }),
};
