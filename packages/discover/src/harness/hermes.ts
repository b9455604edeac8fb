import type { Workspace } from "@skillberth/workspace";
import { parse } from "yaml";
import { readSettings, section, texts } from "../settings.js";
import type { Skipped } from "../walk.js";
import { expandFolder, typedPath } from "./folders.js";

/** The further folders that Hermes reads, and the projects whose skills it may read. */
export function hermesSettings(
  workspace: Workspace,
  skipped: Skipped[],
): { file: string; external: string[]; trusted: string[] } {
  const file = expandFolder("$HERMES_HOME/config.yaml", workspace);
  const skills = section(
    readSettings(file, skipped, (text) => parse(text, { logLevel: "error" })).skills,
  );
  const base = { ...workspace, cwd: expandFolder("$HERMES_HOME", workspace) };
  const paths = (value: unknown): string[] => texts(value).map((path) => typedPath(path, base));
  return {
    file,
    external: paths(skills.external_dirs),
    trusted: paths(skills.trusted_project_dirs),
  };
}
