import { basename, relative, sep } from "node:path";
import type { Agent, Obstacle } from "../agents/agent.js";
import type { DiscoveredSkill } from "../discover.js";
import { barrierTo } from "../reach.js";
import type { Root } from "../roots.js";

/** Whether it is a SKILL.md that lies directly in a skills folder. */
export function liesAtTop({ flat, dir, root, entry }: DiscoveredSkill): boolean {
  return flat && dir === root && basename(entry) === "SKILL.md";
}

/** Why an agent does not even open a skill in one of its roots. `top` is that root's own SKILL.md. */
export function misplacement(
  agent: Agent,
  skill: DiscoveredSkill,
  root: Root,
  top: DiscoveredSkill | undefined,
): Obstacle | null {
  const { id, depth, enters } = agent.harness;
  const misplaced = (reason: string, remedy: string): Obstacle => ({
    status: "misplaced",
    reason,
    remedy,
  });
  if (skill.flat && skill !== top) {
    const remedy = "Install it, which gives it a folder and a SKILL.md.";
    return misplaced(`It is a single file, and ${id} reads only folders.`, remedy);
  }
  if (top && skill !== top && enters?.top && !enters.skills) {
    const reason = `${top.entry} makes the whole folder one skill to ${id}.`;
    return misplaced(reason, "Move that file into a folder of its own.");
  }

  // A plugin's root may itself be the skill, which is then one level deep like any other.
  const trail = skill === top ? [] : relative(root.path, skill.dir).split(sep);
  const { inSkill = false, inClutter = false } = skill;
  const barrier = barrierTo(agent.harness, { trail, inSkill, inClutter });
  if (barrier) {
    const reason = {
      top: `It has no folder of its own, and ${id} needs one.`,
      depth: `It lies ${trail.length} folders deep, and ${id} looks only ${depth} deep.`,
      "dot-folder": `${id} passes over folders whose names begin with a dot.`,
      skill: `It lies inside another skill, where ${id} does not look.`,
      clutter: `${id} passes over archives, dependencies and support folders.`,
    }[barrier];
    const where = barrier === "dot-folder" ? "to a folder without the dot, in" : "directly into";
    return misplaced(reason, `Move it ${where} ${root.path}.`);
  }
  const file = basename(skill.entry);
  if (file === "SKILL.md") return agent.passesOver?.(skill, trail, root) ?? null;
  const reason = `Its file is named ${file}, and ${id} looks for SKILL.md.`;
  return misplaced(reason, "Rename it to SKILL.md.");
}
