import type { Agent, Candidate, Obstacle } from "../agents/agent.js";
import type { SkillFile } from "../agents/skill-file.js";
import { realOrSame } from "../walk.js";

export interface Contender extends Candidate {
  file: SkillFile;
  /** Something to say of a skill that has no obstacle. */
  remark?: string;
  /** True when the listing holds a namesake in its place, or may. */
  isSpare?: boolean;
}

/** Applies an agent's rule to the skills that it has loaded, which are given strongest first. */
export function settleNamesakes(agent: Agent, loaded: readonly Contender[]): void {
  const { id, clash } = agent.harness;
  const winners = new Map<string, Contender>();
  for (const later of loaded) {
    const first = winners.get(later.name);
    if (!first) {
      winners.set(later.name, later);
      continue;
    }
    const sameName = `${first.skill.entry} has the same name`;
    const isSameFile = realOrSame(first.skill.entry) === realOrSame(later.skill.entry);
    if (clash === "user" || clash === "project") {
      const isSameScope = first.skill.scope === later.skill.scope;
      const rule = isSameScope ? "that folder comes first" : `${clash} beats ${later.skill.scope}`;
      later.obstacle = shadowed(`${sameName}, and in ${id} ${rule}.`);
    } else if (clash === "both-stay") {
      if (isSameFile) later.obstacle = shadowed(`${first.skill.entry} is the same file.`);
      else later.remark = `${sameName}; in ${id} both stay in its list.`;
    } else if (agent.namesakesVary) {
      later.isSpare = true;
      later.remark = `${sameName}; ${id} keeps one of the two.`;
      if (later.file.bytes.equals(first.file.bytes)) continue;
      later.obstacle = contested(id, first);
      first.obstacle ??= contested(id, later);
    } else {
      later.remark = `${sameName}; in ${id} which one wins is not documented.`;
    }
  }
}

const REMEDY = "Rename or remove one of the two.";

function shadowed(reason: string): Obstacle {
  return { status: "shadowed", reason, remedy: REMEDY };
}

function contested(id: string, rival: Contender): Obstacle {
  const reason = `${rival.skill.entry} has the same name, and which of the two ${id} keeps varies from run to run.`;
  return { status: "degraded", reason, remedy: REMEDY, listed: "description" };
}
