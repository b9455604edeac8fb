import type { SkillTree } from "@skillberth/bundle";
import type { Assessment, Permit } from "@skillberth/review";
import { type Arrival, libraryOf } from "@skillberth/standing";
import { assertPermitted, type Decision } from "@skillberth/trust";
import type { Scope, Workspace } from "@skillberth/workspace";
import type { HeldTrees } from "./held-trees.js";
import type { Site } from "./place.js";

/** Bytes that policy permits. `from` says whether reading them left new evidence. */
export interface Permitted extends Permit {
  assessment: Assessment;
  from: "source" | "cache" | "disk";
  /** The evidence that a backup kept with them, which the cache may have lost. */
  arrivals?: Arrival[];
}

/** Holds the bytes for a plan. Each time that they are loaded, the decision is checked again. */
export function holdPermitted(
  trees: HeldTrees,
  { workspace, scope }: Pick<Site, "workspace" | "scope">,
  permitted: Permitted,
): () => SkillTree {
  const { assessment, decision } = permitted;
  const load = trees.hold(assessment.skill.tree, arrivalsToKeep(workspace, permitted));
  assertPermitted(decision, assessment.skill.tree, scope);
  return checked(load, decision, scope);
}

/** Null for bytes that came from the cache, which has their arrivals. */
function arrivalsToKeep(
  workspace: Workspace,
  { assessment: { skill, origin, own, subject }, from, arrivals = [] }: Permitted,
): Arrival[] | null {
  if (from === "cache") return null;
  if (from === "disk" || !origin) return arrivals;
  const { name, signer, tree } = skill;
  const library = libraryOf(workspace, own);
  return [{ name, version: subject.version, origin, signer, own: library, linked: tree.linked }];
}

/** Apart from its caller, so that the closure does not keep the tree alive. */
function checked(load: () => SkillTree, decision: Decision, scope: Scope): () => SkillTree {
  return () => {
    const tree = load();
    assertPermitted(decision, tree, scope);
    return tree;
  };
}
