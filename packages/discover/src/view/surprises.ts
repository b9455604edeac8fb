import { ENTRY_FILE } from "@skillberth/bundle";
import { listSome } from "@skillberth/schema";
import type { Agent } from "../agents/agent.js";
import { CHECKED_AGENTS } from "../agents/index.js";
import type { Harness } from "../harness/harness.js";
import { barrierTo } from "../reach.js";
import { fileAmong, type Reading } from "./files.js";
import { isLoadable } from "./view.js";

const MAX_NAMED = 5;

/** The skills beside it, by folder. `name` is the header's, where that differs. */
type Neighbours = ReadonlyMap<string, { name?: string | undefined }>;

/**
 * What agents would make of a skill that its user does not expect, if its files were put in a
 * folder of this name: one that they will not load, further skills inside it, a name already taken.
 * Only agents that were run are spoken for.
 * @internal
 */
export function surprisesOf(
  { files }: { files: readonly { path: string; bytes: Uint8Array }[] },
  folder: string,
  harnesses: readonly Harness[],
  neighbours: Neighbours = new Map(),
  reading?: Reading,
): string[] {
  const agents = CHECKED_AGENTS.filter(({ harness }) =>
    harnesses.some(({ id }) => id === harness.id),
  );
  const own = fileAmong(files, ENTRY_FILE, folder, reading);
  const inner = files
    .filter(({ path }) => path.endsWith(`/${ENTRY_FILE}`))
    .map(({ path }) => ({ path, file: fileAmong(files, path, folder) }));

  const extrasIn = (agent: Agent): string[] =>
    inner.flatMap(({ path, file }) => {
      const trail = [folder, ...path.split("/").slice(0, -1)];
      if (barrierTo(agent.harness, { trail, inSkill: true, inClutter: false })) return [];
      const { name, obstacle } = agent.read(file);
      return obstacle?.status === "broken" ? [] : `${name} (${path})`;
    });

  return agents.flatMap((agent) => {
    const { id } = agent.harness;
    const { name, obstacle } = agent.read(own);
    const surprises: string[] = [];
    if (barrierTo(agent.harness, { trail: [folder], inSkill: false, inClutter: false })) {
      surprises.push(`${id} will not load it: the folder's name begins with a dot.`);
    } else if (obstacle && !isLoadable(obstacle)) {
      surprises.push(`${id} will not load it. ${obstacle.reason}`);
    } else {
      if (obstacle?.status === "degraded")
        surprises.push(`${id} will misread it. ${obstacle.reason}`);
      const rival = agent.namesByFolder ? null : rivalFor(name, folder, neighbours);
      if (rival)
        surprises.push(`${id} calls both it and ${rival} "${name}", and ${outcomeIn(agent)}.`);
    }
    const extras = extrasIn(agent);
    if (extras.length > 0)
      surprises.push(`${id} will also load what lies inside it: ${listSome(extras, MAX_NAMED)}.`);
    return surprises;
  });
}

function rivalFor(name: string, folder: string, neighbours: Neighbours): string | null {
  for (const [other, { name: itsName = other }] of neighbours) {
    if (itsName === name && other !== folder) return other;
  }
  return null;
}

function outcomeIn({ harness, namesakesVary }: Agent): string {
  if (harness.clash === "both-stay") return "will list both";
  return namesakesVary ? "will keep either, from run to run" : "will load only one";
}
