// What changes a skill in a library, or vouches for it, takes only an own one.
import { type OwnSkill, requireOwnSkill } from "@skillberth/discover";
import { advise, blank, next, SkillberthError } from "@skillberth/schema";
import type { Scope, Workspace } from "@skillberth/workspace";
import { ownershipOf } from "./ownership.js";

/** @internal Why a batch leaves such a skill out. */
export const NOT_OWN = "it was installed, cloned or linked from outside";

/** @internal The skill of that name in a library. Throws if there is none, or it is not own. */
export function requireOwned(
  workspace: Workspace,
  name: string,
  scopes?: readonly Scope[],
): OwnSkill {
  const skill = requireOwnSkill(workspace, name, scopes);
  if (ownershipOf(skill.path, workspace)) return skill;
  throw notOwn(skill.path);
}

/** @internal */
export function notOwn(path: string): SkillberthError {
  return new SkillberthError({
    kind: "unsafe",
    code: "not-own-skill",
    message: `${path} is not an own skill: ${NOT_OWN}.`,
    hint: advise`Start your own from it with ${next("rewrite", { subject: path })}. An installed skill is taken away with ${next("remove", { subject: blank("name") })}.`,
  });
}
