import { join } from "node:path";
import type { SkillType } from "@skillberth/schema";
import type { Scope } from "./workspace.js";

/** Where each type of own skill lives below `skills/`. */
export const TYPE_FOLDERS: Readonly<Record<SkillType, string>> = {
  skill: "",
  agent: "_agents",
  expert: "_experts",
  service: "_services",
  connector: "_connectors",
  partner: "partners",
  os: "_os",
  workflow: "_workflows",
};

export const TEMPLATES_FOLDER = "_templates";
export const ARCHIVE_FOLDER = "_archive";

/** The folder of a new own skill; for a workflow, its one file. */
export function placeOf(scope: Scope, type: SkillType, name: string): string {
  return join(scope.skillsDir, TYPE_FOLDERS[type], type === "workflow" ? `${name}.md` : name);
}
