// The order of the queue, and what in it one decision can settle.
import { compareText } from "@skillberth/schema";
import { type Finding, gistOf } from "@skillberth/vet";
import type { Waiting } from "./model.js";

const VERDICTS = ["block", "review", "pass"];

/** What is refused before what still counts; then by verdict; then what agents can load today. */
export function worstFirst(left: Waiting, right: Waiting): number {
  const by = (rank: (item: Waiting) => number): number => rank(left) - rank(right);
  return (
    by(({ why }) => Number(why === "lapsing" || why === "dependency")) ||
    by(({ report }) => VERDICTS.indexOf(report.verdict)) ||
    by(({ places }) => Number(places.length === 0)) ||
    by((item) => -new Set(flaggedIn(item).map(({ rule }) => rule)).size) ||
    by(({ report }) => Number(report.capabilities.length === 0)) ||
    compareText(left.name, right.name) ||
    compareText(left.digest, right.digest)
  );
}

/** Skills that wait for one reason and have the same findings. The order is kept. */
export function groupWaiting(waiting: readonly Waiting[]): Waiting[][] {
  const groups = new Map<string, Waiting[]>();
  for (const item of waiting) {
    const key = likenessOf(item);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return [...groups.values()];
}

function likenessOf(item: Waiting): string {
  const { digest, why, scopes, approvable, report, comparison, components } = item;
  // A diff is read on its own, and so are the hooks and servers of a plugin.
  if (comparison?.changed || components?.length) return digest;
  // A blocking finding is accepted for its very code, so only that code is the same finding.
  const findings = flaggedIn(item).map((finding) =>
    finding.severity === "block" ? finding.fingerprint : gistOf(finding),
  );
  const isOnlyProse = findings.length === 0 && report.capabilities.length === 0;
  const kind = components ? "plugin" : "skill";
  return JSON.stringify([
    kind,
    why,
    scopes,
    approvable,
    isOnlyProse,
    [...new Set(findings)].sort(),
  ]);
}

function flaggedIn({ report }: Waiting): Finding[] {
  return report.findings.filter(({ severity }) => severity !== "note");
}
