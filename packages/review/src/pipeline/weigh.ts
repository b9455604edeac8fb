import { expected } from "@skillberth/schema";
import { folderOf } from "@skillberth/standing";
import { type WeighedReport, weighReport, withMatches } from "@skillberth/trust";
import type { Finding } from "@skillberth/vet";
import type { Pipeline } from "./assess.js";
import type { Assessment } from "./judge.js";

/** An own skill has two forms, its folder and its export. An acceptance may be for either. */
export async function weighAssessment(
  { options, sources, judge }: Pipeline,
  { decision, report, origin, own }: Assessment,
): Promise<WeighedReport> {
  const weighed = weighReport(judge.policy, decision, report, options.workspace.now());
  if (!own || !origin || weighed.unusedAcceptances.length === 0) return weighed;

  const { offers } = await sources.open(folderOf(origin));
  const findings: Finding[][] = [];
  for (const form of [offers[0], sources.own(decision.name)]) {
    // What keeps a skill from being exported is for `export` to report.
    const skill = await form?.load().catch((error) => void expected(error));
    if (skill) findings.push((await judge.vet(skill.tree)).findings);
  }
  return withMatches(weighed, findings.flat());
}
