import type { Skill } from "@skillberth/library";
import { advise, next, usage, wordHint } from "@skillberth/schema";
import { type Scope, scopeFor, type Workspace } from "@skillberth/workspace";
import { type LedgerEntry, lifeOf, readLedger, runsAmong } from "./ledger.js";
import { withLibrary } from "./library.js";

export interface Verdict {
  name: string;
  /** `unused` and `failing` are proposals to retire it; `unknown` is too little history to tell. */
  verdict: "keep" | "unused" | "failing" | "unknown";
  reason: string;
  /** Its last load or recorded run, as an ISO time. */
  lastUsed: string | null;
}

export interface LibraryAudit {
  days: number;
  skills: Verdict[];
  warnings: string[];
}

export interface AuditOptions {
  /** Default 30. */
  days?: number;
  scope?: Scope;
  dryRun?: boolean;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** Judges each own skill by its loads and its ledger. It retires nothing. */
export async function auditLibrary(
  workspace: Workspace,
  options: AuditOptions = {},
): Promise<LibraryAudit> {
  const { days = 30, scope = scopeFor(workspace), dryRun } = options;
  if (!(days >= 1)) throw usage("usage", "An audit needs a period.", "Give one day or more.");
  const ledger = readLedger(scope);
  const ageOf = (time: string): number =>
    Math.max(0, Math.floor((workspace.now().getTime() - Date.parse(time)) / DAY_MS));

  return withLibrary(workspace, dryRun, async (library) => {
    const own = (await library.read()).list({ scope: scope.kind, distribution: "own" });
    const skills = own.map((skill) => judge(skill, lifeOf(ledger, skill.name), days, ageOf));
    const warnings = [...ledger.warnings, ...library.warnings];
    const anyUse = skills.some(({ lastUsed }) => lastUsed !== null && ageOf(lastUsed) < days);
    if (!anyUse && skills.some(({ verdict }) => verdict === "unused")) {
      warnings.push(
        wordHint(
          advise`No use of any skill is recorded in the last ${days} days. An agent that reads skills itself is counted only after ${next("import-usage")}.`,
        ),
      );
    }
    return { days, skills, warnings };
  });
}

function judge(
  { name, lastLoad, firstSeen }: Skill,
  life: readonly LedgerEntry[],
  days: number,
  ageOf: (time: string) => number,
): Verdict {
  const uses = [lastLoad, runsAmong(life).at(-1)?.time].filter((time) => typeof time === "string");
  const lastUsed = uses.sort((left, right) => Date.parse(left) - Date.parse(right)).at(-1) ?? null;
  const verdict = (verdict: Verdict["verdict"], reason: string): Verdict => ({
    name,
    verdict,
    reason,
    lastUsed,
  });

  // A skill that was mended, or brought back from the archive, starts afresh.
  const start = life.findLastIndex(({ outcome, formerly }) => !outcome && !formerly);
  const failing = Math.max(
    ...(["run_recorded", "skill_tested"] as const).map((kind) => {
      const first = firstOfFailures(life.slice(start + 1).filter(({ event }) => event === kind));
      return first ? ageOf(first.time) : -1;
    }),
  );
  if (failing >= days)
    return verdict("failing", `It has failed without a success for ${failing} days.`);

  const idle = lastUsed === null ? null : ageOf(lastUsed);
  if (idle !== null && idle < days) {
    return verdict(
      "keep",
      `It was used ${idle === 0 ? "today" : `${idle} days ago`}${failing >= 0 ? ", but is failing" : ""}.`,
    );
  }
  const watched =
    start >= 0 ? ageOf((life[start] as LedgerEntry).time) : Math.max(ageOf(firstSeen), idle ?? 0);
  if (watched < days)
    return verdict("unknown", `There is too little history to tell: ${watched} of ${days} days.`);
  return verdict(
    "unused",
    idle === null
      ? `No use is recorded in its ${watched} days.`
      : `It was last used ${idle} days ago.`,
  );
}

/** The first of the failures since the last success. */
function firstOfFailures(results: readonly LedgerEntry[]): LedgerEntry | undefined {
  return results[results.findLastIndex(({ outcome }) => outcome === "success") + 1];
}
