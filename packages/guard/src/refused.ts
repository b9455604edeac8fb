import { discoverSkills, findHarness, viewOf } from "@skillberth/discover";
import type { Workspace } from "@skillberth/workspace";
import type { Adapter } from "./adapters/adapter.js";
import { Assessor } from "./hook/assess.js";
import { targetOf } from "./hook/target.js";
import type { Verdict } from "./hook/verdict.js";

export interface RefusedSkill extends Verdict {
  entry: string;
  /** Each agent that finds it, with the name that it has there. */
  agents: { id: string; name: string }[];
}

/** The skills in these agents' folders that the guard would refuse now. */
export async function refusedSkills(
  workspace: Workspace,
  adapters: readonly Adapter[],
  dryRun = false,
): Promise<RefusedSkill[]> {
  const discovery = discoverSkills(workspace, { everywhere: true });
  const agentsByEntry = new Map<string, RefusedSkill["agents"]>();
  for (const { id } of adapters) {
    const { sightings } = await viewOf(findHarness(id), workspace, discovery);
    for (const { path, name } of sightings.filter(({ status }) => status !== "misplaced")) {
      agentsByEntry.set(path, [...(agentsByEntry.get(path) ?? []), { id, name }]);
    }
  }

  const assessor = new Assessor(dryRun);
  const refused: RefusedSkill[] = [];
  try {
    for (const skill of discovery.skills) {
      const agents = agentsByEntry.get(skill.entry);
      if (!agents) continue;
      const verdict = await assessor.verdictOn(targetOf(skill, workspace));
      if (!verdict.allowed) refused.push({ ...verdict, entry: skill.entry, agents });
    }
  } finally {
    await assessor.close();
  }
  return refused;
}
