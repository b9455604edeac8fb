import { existsSync } from "node:fs";
import { closestMatch, usage } from "@skillberth/schema";
import { type Scope, scopeFor, type Workspace } from "@skillberth/workspace";
import type { Harness } from "./harness.js";
import { expandFolder } from "./paths.js";
import { HARNESSES } from "./table.js";
import { folderAgent, isFolderAgent } from "./unlisted.js";

const SHORT_NAMES = new Map([
  ["claude", "claude-code"],
  ["copilot", "github-copilot"],
  ["gemini", "gemini-cli"],
  ["hermes", "hermes-agent"],
]);

/** Throws a usage error, with the nearest id, when there is no such harness. */
export function findHarness(id: string): Harness {
  if (isFolderAgent(id)) return folderAgent(id);
  const wanted = SHORT_NAMES.get(id.toLowerCase()) ?? id.toLowerCase();
  const harness = HARNESSES.find((candidate) => candidate.id === wanted);
  if (harness) return harness;
  const ids = HARNESSES.map((candidate) => candidate.id);
  const near = closestMatch(id, ids);
  throw usage(
    "agent-unknown",
    `There is no agent called "${id}".`,
    near ? `Did you mean ${near}?` : `The agents are: ${ids.toSorted().join(", ")}.`,
  );
}

/** The harnesses that the user has. For a project, also those that have a folder in it. */
export function detectHarnesses(
  workspace: Workspace,
  scope: Scope = scopeFor(workspace),
): Harness[] {
  return HARNESSES.filter(({ markers }) =>
    markers.some(
      (marker) =>
        (scope.kind === "project" || /^[~$/]/.test(marker)) &&
        existsSync(expandFolder(marker, workspace, scope)),
    ),
  );
}

/** Where to install for a harness. Null when it has no folder in that scope. */
export function installFolderOf(
  harness: Harness,
  workspace: Workspace,
  scope: Scope,
): string | null {
  const folder = harness.install[scope.kind];
  return folder && expandFolder(folder, workspace, scope);
}

const SHARED = /(^|\/)\.?agents\/skills$/;

/** Its strongest folder that is not the shared one. With no such folder, where it installs. */
export function ownFolderOf(harness: Harness, workspace: Workspace, scope: Scope): string | null {
  const own = harness[scope.kind].find((folder) => !SHARED.test(folder));
  const isShared = SHARED.test(harness.install[scope.kind] ?? "");
  return own && isShared
    ? expandFolder(own, workspace, scope)
    : installFolderOf(harness, workspace, scope);
}

/** The folders that a harness reads in a scope, strongest first. They need not exist. */
export function foldersReadBy(harness: Harness, workspace: Workspace, scope: Scope): string[] {
  return [...new Set(harness[scope.kind].map((folder) => expandFolder(folder, workspace, scope)))];
}
