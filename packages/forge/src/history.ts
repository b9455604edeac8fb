import { findOwnSkill, requireOwnSkill } from "@skillberth/discover";
import { requireOwned } from "@skillberth/standing";
import { authorOf, scopesOf, type Workspace } from "@skillberth/workspace";
import { readEvidence } from "./evidence/evidence.js";
import { masked } from "./evidence/secrets.js";
import {
  type Ledger,
  type LedgerEntry,
  newEntry,
  type RunOutcome,
  readLedger,
  record,
} from "./ledger.js";

export interface RunRequest {
  name: string;
  outcome: RunOutcome;
  note?: string;
  /** Paths of files that show the outcome. */
  evidence?: readonly string[];
  scoredBy?: string;
  dryRun?: boolean;
}

/** Notes how one use of an own skill went. */
export async function recordRun(workspace: Workspace, request: RunRequest): Promise<LedgerEntry> {
  const { name, header, scope } = requireOwned(workspace, request.name);
  const entry = newEntry(workspace, {
    event: "run_recorded",
    name,
    version: header.version,
    outcome: request.outcome,
    note: request.note && masked(request.note),
    evidence: request.evidence?.map((path) => readEvidence(workspace, scope, path).evidence),
    scored_by: request.scoredBy ?? authorOf(workspace, scope),
  });
  if (!request.dryRun) await record(workspace, scope, entry);
  return entry;
}

/** One skill's entries, a retired one's too; without a name, the whole of the nearest ledger. */
export function readHistory(workspace: Workspace, name?: string): Ledger {
  const living = name === undefined ? null : findOwnSkill(workspace, name);
  const wanted = living?.name ?? name;
  const warnings: string[] = [];
  for (const scope of living ? [living.scope] : scopesOf(workspace)) {
    const ledger = readLedger(scope);
    warnings.push(...ledger.warnings);
    const entries = ledger.entries.filter((entry) => entry.name === (wanted ?? entry.name));
    if (entries.length > 0 || living || wanted === undefined) return { entries, warnings };
  }
  // No ledger knows it and it is no skill, so this throws and suggests a name.
  if (wanted !== undefined && warnings.length === 0) requireOwnSkill(workspace, wanted);
  return { entries: [], warnings };
}
