import { expandFolder, parseJsonc, readSettings, section } from "@skillberth/discover";
import { scopesOf } from "@skillberth/workspace";
import { AGENT_PATIENCE_SECONDS } from "../hook/line.js";
import { type Adapter, optionalText, type Registration, recordAt, textAt } from "./adapter.js";
import { hookGroups, sessionOf } from "./shared.js";

const file = { project: ".gemini/settings.json", user: "~/.gemini/settings.json" };

const registrations: Registration[] = [
  { gate: "skill", event: "BeforeTool", matcher: "activate_skill" },
  {
    gate: "files",
    event: "BeforeTool",
    matcher: "run_shell_command|read_file|read_many_files|grep_search",
  },
];

export const geminiCli: Adapter = {
  id: "gemini-cli",
  title: "Gemini CLI",
  registrations,
  file,
  additions: (lineFor) => hookGroups(registrations, lineFor, AGENT_PATIENCE_SECONDS * 1000),
  managedFile: "/etc/gemini-cli/settings.json",
  projectCaveat:
    "Gemini CLI reads a project's hooks only if it is started at its top and you trust that folder. A global hook has no such limits.",

  read(input, gate) {
    const [tool, id] = [recordAt(input, "tool_input"), optionalText(input.timestamp)];
    if (gate === "files") return { tool, id };
    return { names: [textAt(tool, "name")], id, session: sessionOf(input) };
  },
  refusal: (reason) => ({ decision: "deny", reason }),
  probe: (name) => ({
    gate: "skill",
    input: { tool_name: "activate_skill", tool_input: { name } },
  }),

  turnedOff(workspace) {
    for (const scope of scopesOf(workspace)) {
      const path = expandFolder(file[scope.kind], workspace, scope);
      const { enabled } = section(readSettings(path, [], parseJsonc).hooksConfig);
      if (enabled === undefined) continue;
      const reason = `hooksConfig.enabled is false in ${path}.`;
      return enabled === false ? { reason, remedy: "Remove that setting." } : null;
    }
    return null;
  },
  offSwitch: ({ name }, installedFor) => ({
    file: file[installedFor],
    addition: { kind: "item", at: ["skills", "disabled"], value: name },
  }),
};
