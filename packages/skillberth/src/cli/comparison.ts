import type { Baseline, Comparison } from "@skillberth/review";
import { diffLines } from "./diff.js";
import { oneLine, style } from "./terminal.js";
import { capabilityDiffLines, findingLines } from "./vet-report.js";

/** Such as "Kim approved it on 2026-03-01" or "it was installed". */
export function describeBaseline({ review, version }: Baseline): string {
  const what = version === null ? "it" : `version ${oneLine(version)}`;
  return review
    ? `${oneLine(review.reviewer)} approved ${what} on ${review.date.slice(0, 10)}`
    : `${what} was installed`;
}

/** Only what changed: capabilities, findings, then text. */
export function comparisonLines(comparison: Comparison): string[] {
  const { baseline, changed, files, capabilities, findings } = comparison;
  const since = `since ${describeBaseline(baseline)}`;
  if (!changed) return [`Unchanged ${since}.`];
  const section = (title: string, lines: string[], otherwise: string): string[] =>
    lines.length > 0 ? [style.bold(title), ...lines] : [`${style.bold(title)} ${otherwise}`];
  return [
    `Changed ${since} ${style.dim(`(${baseline.digest})`)}`,
    ...(capabilities
      ? section("Capabilities:", capabilityDiffLines(capabilities), "no change")
      : section("Capabilities:", [], "the earlier ones are not known")),
    ...section(files ? "New findings:" : "Findings:", findingLines(findings), "none"),
    ...section(
      "Files:",
      diffLines(files ?? []),
      "the earlier bytes are not on this machine, so there is no text diff; read the whole skill",
    ),
  ];
}
