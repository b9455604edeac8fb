// A pass is a line in the ledger, which is committed: CI can ask for one without running an agent.
import { advise, next, type SkillberthError } from "@skillberth/schema";
import type { Scope, Workspace } from "@skillberth/workspace";
import { notMet } from "../failures.js";
import { type LedgerEntry, newEntry, readLedger, record } from "../ledger.js";
import type { EvalPlan } from "./plan.js";
import type { Status } from "./report.js";

/** Null if the newest whole eval of these very bytes passed. */
export function lackOfPass(
  scope: Scope,
  { name, digest, draft }: { name: string; digest: string; draft?: boolean },
): SkillberthError | null {
  const entries = evalsOf(scope, name);
  const newest = entries.findLast((entry) => entry.digest === digest);
  if (newest?.outcome === "success") return null;
  const again = next("eval", { subject: name, draft });
  if (newest) {
    const message = `${name} failed its evals on ${newest.time.slice(0, 10)}.`;
    return notMet("eval-failed", message, advise`Mend it until ${again} passes.`);
  }
  const message =
    entries.length > 0
      ? `${name} has changed since its evals were run.`
      : `${name} has not passed its evals.`;
  return notMet(
    "eval-required",
    message,
    advise`Use ${again}. A pass counts for the exact bytes, the version included.`,
  );
}

/** Whether the ledger now has this outcome. Showing kept runs again adds no line. */
export async function recordOutcome(
  workspace: Workspace,
  plan: EvalPlan,
  status: Status,
): Promise<boolean> {
  const { name, version, tree, owner } = plan.skill;
  if (!owner || !plan.isWhole || status === "incomplete") return false;
  const { agent, model, cases, repeats, counts } = plan;
  const entry = newEntry(workspace, {
    event: "skill_tested",
    ...{ name, version, digest: tree.digest },
    outcome: status === "passed" ? "success" : "failure",
    evals: { agent: agent.id, model, cases: cases.length, repeats },
    scored_by: `evals in ${agent.id}`,
  });
  const gist = (one?: LedgerEntry): string => JSON.stringify({ ...one, time: null });
  const newest = evalsOf(owner, name).findLast(({ digest }) => digest === tree.digest);
  if (counts.runs > 0 || gist(newest) !== gist(entry)) await record(workspace, owner, entry);
  return true;
}

function evalsOf(scope: Scope, name: string): LedgerEntry[] {
  return readLedger(scope).entries.filter((entry) => entry.name === name && entry.evals);
}
