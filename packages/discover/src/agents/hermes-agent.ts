// From its documents and source; it has not been run.
import type { Workspace } from "@skillberth/workspace";
import { parse } from "yaml";
import { ANY_DEPTH, documented, SHARED_PROJECT_FOLDER } from "../harness/harness.js";
import { expandFolder, typedPath } from "../harness/paths.js";
import { readSettings, section, texts } from "../settings.js";
import { realOrSame, type Skipped } from "../walk.js";
import type { Agent } from "./agent.js";
import { readStrictly } from "./assumed.js";

const CONFIG_FILE = "$HERMES_HOME/config.yaml";

export const hermesAgent: Agent = {
  harness: documented("hermes-agent", {
    project: [".hermes/skills", SHARED_PROJECT_FOLDER],
    user: ["$HERMES_HOME/skills"],
    markers: [".hermes", "$HERMES_HOME"],
    depth: ANY_DEPTH,
    enters: { dotFolders: true, skills: true, clutter: false, top: false },
    clash: "project",
  }),
  moreFolders: (workspace, scope, skipped) =>
    scope.kind === "user" ? foldersIn("external_dirs", workspace, skipped) : [],
  read: readStrictly,
  configure(workspace, skipped) {
    const project = workspace.project?.root;
    const trusted = foldersIn("trusted_project_dirs", workspace, skipped);
    const isTrusted = trusted.some((folder) => realOrSame(folder) === project);
    return {
      switchedOff({ skill }) {
        if (skill.scope === "user" || isTrusted) return null;
        return {
          status: "disabled",
          reason: "Hermes reads only the projects that are in skills.trusted_project_dirs.",
          remedy: `Add ${project} to that list in ${expandFolder(CONFIG_FILE, workspace)}.`,
        };
      },
    };
  },
};

function foldersIn(setting: string, workspace: Workspace, skipped: Skipped[]): string[] {
  const file = expandFolder(CONFIG_FILE, workspace);
  const { skills } = readSettings(file, skipped, (text) => parse(text, { logLevel: "error" }));
  const base = { ...workspace, cwd: expandFolder("$HERMES_HOME", workspace) };
  return texts(section(skills)[setting]).map((path) => typedPath(path, base));
}
