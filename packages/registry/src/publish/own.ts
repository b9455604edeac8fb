import { carrierOf, listOwnSkills, type OwnSkill } from "@skillberth/discover";
import { NOT_OWN, ownershipIn } from "@skillberth/standing";
import { scopeFor, type Workspace } from "@skillberth/workspace";

export interface SortedLibrary {
  own: OwnSkill[];
  /** Those of `own` that are released by themselves. */
  publishable: OwnSkill[];
  /** The others, each of which goes only as a part of the skill that it lies `inside`. */
  carried: { name: string; path: string; inside: string }[];
  /** What lies in the library and is not own. */
  skipped: { name: string; path: string; reason: string }[];
}

/** What a bump or a publish that names no skill is about. */
export function sortLibrary(workspace: Workspace, scope = scopeFor(workspace)): SortedLibrary {
  const ownershipOf = ownershipIn(workspace);
  const sorted: SortedLibrary = { own: [], publishable: [], carried: [], skipped: [] };
  for (const skill of listOwnSkills(scope)) {
    if (ownershipOf(skill.path)) sorted.own.push(skill);
    else sorted.skipped.push({ name: skill.name, path: skill.path, reason: NOT_OWN });
  }
  for (const skill of sorted.own) {
    const carrier = carrierOf(skill, sorted.own);
    if (carrier) sorted.carried.push({ name: skill.name, path: skill.path, inside: carrier.name });
    else sorted.publishable.push(skill);
  }
  return sorted;
}
