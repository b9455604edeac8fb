import { join } from "node:path";
import { type DocumentFormat, parseDocument, SkillberthError } from "@skillberth/schema";
import { type Scope, type Transaction, transact, type Workspace } from "@skillberth/workspace";
import type { Evidence } from "./evidence/evidence.js";
import { appendLine, readLines } from "./lines.js";

export type RunOutcome = "success" | "failure";

/** One line of `ledger.jsonl`; ledger.schema.json describes each key. */
export interface LedgerEntry {
  formatVersion: 1;
  time: string;
  event:
    | "skill_created"
    | "skill_revised"
    | "skill_tested"
    | "run_recorded"
    | "skill_renamed"
    | "skill_retired"
    | "skill_restored";
  /** As the skill is called now, if a later line renames it. */
  name: string;
  formerly?: string;
  version?: string | null;
  digest?: string;
  previous?: string;
  trigger?: string;
  evidence?: Evidence[];
  recurs?: number;
  distinct_from?: string[];
  step?: string;
  outcome?: RunOutcome;
  note?: string;
  successor?: string;
  evals?: { agent: string; model: string | null; cases: number; repeats: number };
  scored_by: string;
}

export interface Ledger {
  /** Oldest first. */
  entries: LedgerEntry[];
  /** One for each line that could not be read. Such lines stay in the file. */
  warnings: string[];
}

const FORMAT: DocumentFormat<LedgerEntry> = { name: "ledger", version: 1 };

function ledgerPath({ stateDir }: Scope): string {
  return join(stateDir, "ledger.jsonl");
}

/** A damaged line costs only itself. A line of a newer format is thrown, not passed over. */
export function readLedger(scope: Scope): Ledger {
  const path = ledgerPath(scope);
  const ledger: Ledger = { entries: [], warnings: [] };
  readLines(path).forEach((line, index) => {
    if (line.trim() === "") return;
    try {
      ledger.entries.push(parseDocument(FORMAT, line, `Line ${index + 1} of ${path}`));
    } catch (error) {
      if (!(error instanceof SkillberthError) || error.code !== "ledger-corrupt") throw error;
      ledger.warnings.push(`${error.message} It is torn or damaged; the other lines still count.`);
    }
  });
  // A merge of two branches leaves their lines out of order.
  ledger.entries.sort((left, right) => Date.parse(left.time) - Date.parse(right.time));
  followRenames(ledger.entries);
  return ledger;
}

function followRenames(entries: readonly LedgerEntry[]): void {
  for (const [index, { name, formerly }] of entries.entries()) {
    if (formerly === undefined) continue;
    for (const entry of lifeOf({ entries: entries.slice(0, index) }, formerly)) entry.name = name;
  }
}

export function newEntry(
  { now }: Workspace,
  facts: Omit<LedgerEntry, "formatVersion" | "time">,
): LedgerEntry {
  const entry = { formatVersion: 1, time: now().toISOString(), ...facts };
  return parseDocument(FORMAT, JSON.stringify(entry), "The new ledger entry");
}

export function appendEntry(transaction: Transaction, scope: Scope, entry: LedgerEntry): void {
  appendLine(transaction, ledgerPath(scope), JSON.stringify(entry));
}

/** For an entry that goes with no other change. */
export function record(workspace: Workspace, scope: Scope, entry: LedgerEntry): Promise<void> {
  return transact(workspace, scope, (transaction) => appendEntry(transaction, scope, entry));
}

/** A skill's entries, without those of an earlier skill that had its name. */
export function lifeOf({ entries }: Pick<Ledger, "entries">, name: string): LedgerEntry[] {
  const own = entries.filter((entry) => entry.name === name);
  return own.slice(
    Math.max(
      0,
      own.findLastIndex(({ event }) => event === "skill_created"),
    ),
  );
}

export function runsAmong(entries: readonly LedgerEntry[]): LedgerEntry[] {
  return entries.filter(({ event }) => event === "run_recorded");
}
