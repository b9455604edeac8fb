import { normalize, sep } from "node:path";
import type { Workspace } from "@skillberth/workspace";
import type { Obstacle } from "../agents/agent.js";
import { agentOf } from "../agents/index.js";
import type { DiscoveredSkill } from "../discover.js";
import type { Harness } from "../harness/harness.js";
import { identityOf, type Root } from "../roots.js";
import { foldersSearchedBy } from "./folders.js";
import { misplacement } from "./placement.js";
import type { Sighting } from "./view.js";

/**
 * Why a harness's view leaves out a skill that lies in one of its folders: it is in clutter that
 * the harness does not enter, or the harness would have to be started elsewhere. Null for any other.
 * @internal
 */
export function missedBy(
  harness: Harness,
  workspace: Workspace,
  skill: DiscoveredSkill,
): Sighting | null {
  const { root: path, scope, plugin } = skill;
  const root: Root = { path, scope, plugin, kind: "harness", disabled: null };
  const isSearched = foldersSearchedBy(harness, workspace, [root], []).some(
    (folder) => identityOf(folder) === identityOf(root),
  );
  const obstacle = isSearched
    ? misplacement(agentOf(harness), skill, root, undefined)
    : wrongStart(harness, root);
  if (!obstacle) return null;
  return { ...obstacle, name: skill.name, path: skill.entry, listed: "nothing", tokens: 0, skill };
}

function wrongStart({ id, project, readsSubfolders }: Harness, root: Root): Obstacle | null {
  // A plain `skills` would match the end of every other harness's folder.
  const endings = project.filter((it) => it.startsWith(".")).map((it) => sep + normalize(it));
  const ending = endings.find((it) => root.path.endsWith(it));
  if (root.scope !== "project" || ending === undefined) return null;
  const where = `in the folder that holds it${readsSubfolders ? ", or below" : ""}`;
  return {
    status: "misplaced",
    reason: `${id} reads ${root.path} only when it is started ${where}.`,
    remedy: `Start it in ${root.path.slice(0, -ending.length)}.`,
  };
}
