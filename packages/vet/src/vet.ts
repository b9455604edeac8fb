import { publisherSignaturesIn, type SkillTree, sha256 } from "@skillberth/bundle";
import { compareText } from "@skillberth/schema";
import { withReader } from "@skillberth/syntax";
import { version } from "../package.json";
import type { Collector } from "./collector.js";
import { isLocal } from "./flow/hosts.js";
import type { TeamRule, Verdict, VetReport } from "./report.js";
import { RULES } from "./rules.js";
import { type CheckedSignature, flagSignatures } from "./signature.js";
import { Reading } from "./skill/reading.js";
import { compileTeamRules } from "./team-rules.js";

export interface VetOptions {
  teamRules?: readonly TeamRule[];
}

/** Names the rules in force. A report may be reused for the same digest and the same id. */
export function ruleSetId({ teamRules = [] }: VetOptions = {}): string {
  return sha256(JSON.stringify([version, RULES, teamRules])).slice(0, 16);
}

/**
 * Reads every file of a skill and runs none. The report depends only on what the digest covers,
 * paths and bytes, so modes and omitted files play no part.
 */
export async function vetTree(tree: SkillTree, options: VetOptions = {}): Promise<VetReport> {
  return vetChecked(tree, publisherSignaturesIn(tree), options);
}

/** `vetTree`, for a tree whose signatures are verified already. */
export async function vetChecked(
  tree: SkillTree,
  signatures: readonly CheckedSignature[],
  { teamRules = [] }: VetOptions,
): Promise<VetReport> {
  const matchTeamRules = await compileTeamRules(teamRules);
  return withReader(
    (reader) => reportOn(new Reading(tree, reader, matchTeamRules), signatures),
    tree.files.map(({ path }) => path),
  );
}

function reportOn(reading: Reading, signatures: readonly CheckedSignature[]): VetReport {
  const { tree, collector } = reading;
  const coverage = reading.readAll();
  flagSignatures(collector, tree, signatures);

  if (reading.claimsOffline) flagFirstContact(collector);

  const capabilities = collector.capabilities();
  const findings = collector.findings();
  const worst = findings[0]?.severity ?? "note";
  const verdict: Verdict = worst === "note" ? "pass" : worst;
  const report: VetReport = { digest: tree.digest, verdict, capabilities, findings, coverage };
  if (coverage.some(({ unreadCode }) => unreadCode)) report.capabilitiesIncomplete = true;
  return report;
}

function flagFirstContact(collector: Collector): void {
  const [first] = [...collector.contactedByCode]
    .filter(([host]) => !isLocal(host))
    .sort(([left], [right]) => compareText(left, right));
  if (!first) return;
  const [host, place] = first;
  collector.flag("undeclared-capability", place, host);
}
