import { expandFolder, parseJsonc, readSettings, texts } from "@skillberth/discover";
import { formatDocument } from "@skillberth/schema";
import { contains, realPath, type Workspace } from "@skillberth/workspace";
import { AGENT_PATIENCE_SECONDS } from "../hook/line.js";
import { type Adapter, type Input, type Registration, recordAt, textAt } from "./adapter.js";

const SETTINGS = "$COPILOT_HOME/settings.json";

const registrations: Registration[] = [
  { gate: "skill", event: "preToolUse", matcher: "skill" },
  { gate: "files", event: "preToolUse", matcher: "bash|view|grep|rg" },
];

export const githubCopilot: Adapter = {
  id: "github-copilot",
  title: "Copilot CLI",
  registrations,
  file: {
    project: ".github/hooks/skillberth-guard.json",
    user: "$COPILOT_HOME/hooks/skillberth-guard.json",
  },
  additions(lineFor) {
    const preToolUse = registrations.map(({ gate, matcher }) => ({
      type: "command",
      matcher,
      bash: lineFor(gate),
      timeoutSec: AGENT_PATIENCE_SECONDS,
    }));
    return [{ kind: "file", value: formatDocument({ version: 1, hooks: { preToolUse } }) }];
  },
  ignoresStderr: true,

  read(input, gate) {
    const tool = argumentsOf(input);
    const id = input.timestamp === undefined ? undefined : String(input.timestamp);
    return gate === "files" ? { tool, id } : { names: [textAt(tool, "skill")], id };
  },
  refusal: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
  probe: (skill) => ({ gate: "skill", input: { toolName: "skill", toolArgs: { skill } } }),

  turnedOff(workspace) {
    const path = expandFolder(SETTINGS, workspace);
    if (readSettings(path, [], parseJsonc).disableAllHooks !== true) return null;
    return { reason: `disableAllHooks is true in ${path}.`, remedy: "Remove that setting." };
  },
  unapproved(workspace, { kind, root }) {
    if (kind === "user" || trustedFolders(workspace).some((it) => contains(it, root))) return [];
    const reason =
      "Copilot loads the skills of a folder that you have not trusted, and skips its hooks.";
    const remedy =
      "Start Copilot in the project, and answer that it should remember the folder. The user's hooks need no approval.";
    return [{ reason, remedy }];
  },
  // Its one switch is the user's, and goes by name.
  offSwitch: ({ name, scope }) =>
    scope === "user"
      ? { file: SETTINGS, addition: { kind: "item", at: ["disabledSkills"], value: name } }
      : null,
};

/** Earlier releases send them as JSON text. */
function argumentsOf({ toolArgs }: Input): Input {
  const parsed = typeof toolArgs === "string" ? JSON.parse(toolArgs) : toolArgs;
  return recordAt({ toolArgs: parsed }, "toolArgs");
}

function trustedFolders(workspace: Workspace): string[] {
  const path = expandFolder("$COPILOT_HOME/config.json", workspace);
  return texts(readSettings(path, [], parseJsonc).trustedFolders).map(realPath);
}
