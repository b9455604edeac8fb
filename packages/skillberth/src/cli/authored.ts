import { existsSync } from "node:fs";
import {
  findOwnSkill,
  type SkillAtPath,
  type SkillsAtPath,
  skillsAtPath,
} from "@skillberth/discover";
import { type Limits, SkillberthError } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import type { Context } from "./command.js";

/** The skills below the paths or names an author typed; with none, the library, else the working folder. */
export async function skillsNamedBy(
  paths: readonly string[],
  context: Context,
  limits: Limits,
): Promise<SkillsAtPath> {
  const { skillsDir } = scopeFor(context.workspace);
  const fallback = existsSync(skillsDir) ? skillsDir : context.workspace.cwd;
  const skills = new Map<string, SkillAtPath>();
  const skipped: SkillsAtPath["skipped"] = [];
  const empty: string[] = [];

  const locate = (typed: string): string => {
    const path = context.resolve(typed);
    return existsSync(path) ? path : (findOwnSkill(context.workspace, typed)?.path ?? path);
  };

  for (const path of paths.length > 0 ? paths.map(locate) : [fallback]) {
    const found = await skillsAtPath(path, limits);
    for (const skill of found.skills) skills.set(skill.path, skill);
    skipped.push(...found.skipped);
    if (found.skills.length === 0) empty.push(path);
  }
  if (skills.size > 0)
    skipped.push(...empty.map((path) => ({ path, reason: "it holds no SKILL.md" })));
  for (const { path, reason } of skipped)
    context.warn(`Skipped ${context.display(path)}: ${reason}`);
  if (skills.size === 0) {
    throw new SkillberthError({
      kind: "problems",
      code: "no-skills",
      message: `There is no SKILL.md in ${empty.map(context.display).join(", ")}.`,
      hint: "Name a skill's folder, or start one with `skillberth create <name>`.",
    });
  }
  return { skills: [...skills.values()], skipped };
}
