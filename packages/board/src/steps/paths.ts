// Paths as the page shows them, alone and within sentences.
import { relative, sep } from "node:path";
import { contains, portableRelative, type Workspace } from "@skillberth/workspace";
import type { Remark, Warning } from "../wire.js";
import type { About } from "./buttons.js";
import { remarkOf } from "./wording.js";

/** Relative to the project, or under `~`. */
export function displayPath({ project, home }: Workspace, path: string): string {
  if (project && contains(project.root, path) && relative(project.root, path) !== "") {
    return portableRelative(project.root, path);
  }
  return contains(home, path) ? `~/${portableRelative(home, path)}` : path;
}

/** A library's sentence, with the paths in it as short as the page's own. */
export function withShortPaths({ project, home }: Workspace, sentence: string): string {
  const text = ` ${sentence}`;
  const local = project ? text.replaceAll(` ${project.root}${sep}`, ` .${sep}`) : text;
  return local.replaceAll(` ${home}${sep}`, ` ~${sep}`).slice(1);
}

/** Warnings as the page shows them: with short paths, and with buttons for commands. */
export function remarksOf(
  workspace: Workspace,
  warnings: readonly Warning[],
  about?: About,
): Remark[] {
  return warnings.map((warning) => {
    const { text, steps } = typeof warning === "string" ? remarkOf(warning, about) : warning;
    return { text: withShortPaths(workspace, text), steps };
  });
}
