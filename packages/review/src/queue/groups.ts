// The order of the queue, and what in it one decision can settle.
import { compareText, groupBy } from "@skillberth/schema";
import { type CapabilityKind, type Finding, gistOf } from "@skillberth/vet";
import type { Waiting } from "./model.js";
import { stillCounts } from "./why.js";

const VERDICTS = ["block", "review", "pass"];
const FAR_REACHING: readonly CapabilityKind[] = ["credential", "automatic", "write"];

/** What is refused before what still counts; then by verdict; then what agents can load today. */
export function worstFirst(left: Waiting, right: Waiting): number {
  const by = (rank: (item: Waiting) => number): number => rank(left) - rank(right);
  return (
    by(({ why }) => Number(stillCounts(why))) ||
    by(({ report }) => VERDICTS.indexOf(report.verdict)) ||
    by(({ places }) => Number(places.length === 0)) ||
    by((item) => -new Set(flaggedIn(item).map(({ rule }) => rule)).size) ||
    by((item) => -reachOf(item)) ||
    compareText(left.name, right.name) ||
    compareText(left.digest, right.digest)
  );
}

/** Skills that wait for one reason and have the same findings. The order is kept. */
export function groupWaiting<Item extends Waiting>(waiting: readonly Item[]): Item[][] {
  return [...groupBy(waiting, likenessOf).values()];
}

function likenessOf(item: Waiting): string {
  const { digest, why, scopes, approvable, comparison, components } = item;
  // A diff is read on its own, and so are the hooks and servers of a plugin.
  if (comparison?.changed || components?.length) return digest;
  // A blocking finding is accepted for its very code, so only that code is the same finding.
  const findings = flaggedIn(item).map((finding) =>
    finding.severity === "block" ? finding.fingerprint : gistOf(finding),
  );
  const reach = findings.length === 0 ? reachOf(item) : null;
  const kind = components ? "plugin" : "skill";
  return JSON.stringify([kind, why, scopes, approvable, reach, [...new Set(findings)].sort()]);
}

/** Keeps the few that can do much, or were not fully read, from being lost among the many. */
function reachOf({ report: { capabilities, coverage } }: Waiting): number {
  const hasGaps = coverage.some(({ state }) => state === "partial" || state === "opaque");
  if (hasGaps || capabilities.some(({ kind }) => FAR_REACHING.includes(kind))) return 2;
  return capabilities.length > 0 ? 1 : 0;
}

function flaggedIn({ report }: Waiting): Finding[] {
  return report.findings.filter(({ severity }) => severity !== "note");
}
