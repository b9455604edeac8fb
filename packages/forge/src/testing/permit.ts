import type { SkillTree } from "@skillberth/bundle";
import { exportOptionsFor, prepareExport } from "@skillberth/export";
import { receiptsFor } from "@skillberth/standing";
import {
  type Decision,
  decide,
  loadPolicy,
  refusalOf,
  type Subject,
  type TrustClass,
} from "@skillberth/trust";
import { vetTree } from "@skillberth/vet";
import { type Scope, scopeFor, type Workspace } from "@skillberth/workspace";
import { withLibrary } from "../library.js";

export interface Permitted {
  name: string;
  version: string | null;
  /** An own skill as it would be exported; any other as it lies. */
  tree: SkillTree;
  trust: TrustClass;
  /** The library that it was written in, whose ledger gets the result. */
  owner: Scope | null;
}

/** Reads a skill once, and throws unless policy calls those bytes gold or trusted. */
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

  const { name, version } = skill;
  const scope = scopeFor(workspace, skill.scope === "user");
  const own = inspection.standing === "own" ? scope.kind : null;
  const path = skill.flat ? skill.entry : skill.dir;
  const { tree } = own ? await prepareExport(path, exportOptionsFor(workspace, path)) : inspection;
  const policy = await loadPolicy(workspace, scope, { offline: true, dryRun });
  const report = await vetTree(tree, { teamRules: policy.teamRules });

  // The lock is only a claim. A receipt is what this machine saw when it fetched these bytes.
  const receipts = receiptsFor(workspace, tree.digest);
  const judge = ({ origin, signer }: Pick<Subject, "origin" | "signer">): Decision =>
    decide(policy, { name, version, tree, origin, signer, own, report }, workspace.now());
  const decisions = receipts.map(judge);
  const decision =
    decisions.find(({ code }) => code === "blacklisted") ??
    decisions.find(({ allowed }) => allowed) ??
    judge({ origin: null, signer: null });
  if (!decision.allowed) throw refusalOf(decision);
  return { name, version, tree, trust: decision.class, owner: own && scope };
}
