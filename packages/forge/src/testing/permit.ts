import type { SkillTree } from "@skillberth/bundle";
import { exportOptionsFor, prepareExport } from "@skillberth/export";
import { refusalOf, type TrustClass } from "@skillberth/trust";
import { type Scope, scopeFor, type Workspace } from "@skillberth/workspace";
import { withLibrary } from "../library.js";

export interface Permitted {
  name: string;
  version: string | null;
  /** An own skill as it would be exported; any other as it lies. */
  tree: SkillTree;
  /** Its folder as it lies, with whatever export leaves out. */
  source: SkillTree;
  dir: string;
  trust: TrustClass;
  /** The library that it was written in, whose ledger gets the result. */
  owner: Scope | null;
}

/** Reads a skill once, and throws unless its standing permits those bytes. */
export async function permitTest(
  workspace: Workspace,
  wanted: string,
  dryRun?: boolean,
): Promise<Permitted> {
  const { skill, inspection } = await withLibrary(workspace, dryRun, async (library) => {
    const skill = (await library.read()).get(wanted);
    return { skill, inspection: (await library.inspector())(skill) };
  });
  if (inspection.refusal) throw inspection.refusal;

  const owner = inspection.state === "own" ? scopeFor(workspace, skill.scope === "user") : null;
  const path = skill.flat ? skill.entry : skill.dir;
  const exported = owner && (await prepareExport(path, exportOptionsFor(workspace, path)));
  const { decision } = await inspection.assess(exported ?? undefined);
  if (!decision.allowed) throw refusalOf(decision);
  const { tree } = exported ?? inspection;
  const { name, version, dir } = skill;
  return { name, version, tree, source: inspection.tree, dir, trust: decision.class, owner };
}
