import { type Approval, approveSource } from "@skillberth/review";
import { describeShortfall, type ReviewRequest } from "@skillberth/trust";
import type { Finding } from "@skillberth/vet";
import type { Context, Outcome } from "../cli/command.js";
import { comparisonLines } from "../cli/comparison.js";
import { splitPlugins } from "../cli/plugin-lines.js";
import { ask } from "../cli/prompts.js";
import {
  batchError,
  failureLines,
  readingOptions,
  type SourceInput,
} from "../cli/review-source.js";
import { oneLine, style } from "../cli/terminal.js";
import { findingLines, verdictWord, vetReportLines } from "../cli/vet-report.js";

interface Input extends SourceInput, ReviewRequest {
  source: string;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { source, reason, reviewer, digest, accept = [], expires, key } = input;
  const { warnings, ...options } = readingOptions(input, context);
  const asking = context.interactive && !context.yes && !context.dryRun;
  const confirm = (approval: Approval): Promise<boolean> => {
    context.note(reportLines(approval).join("\n"));
    return ask(`Approve these bytes of ${approval.name}?`);
  };
  const request = { reason, reviewer, digest, accept, expires, key };
  const skills = await approveSource(source, request, {
    ...options,
    plugins: true,
    ...(asking && { confirm }),
  });

  const found = skills.flatMap(({ report }) => report?.findings ?? []);
  for (const rule of accept) {
    if (found.some((finding) => finding.rule === rule && finding.severity !== "note")) continue;
    warnings.push(`--accept ${rule} matches no finding above a note, and was not recorded.`);
    context.warn(warnings.at(-1) as string);
  }

  const text = (): string[] =>
    skills.flatMap((approval, index) => [
      ...(index > 0 ? [""] : []),
      ...(asking && approval.status !== "refused" ? [] : reportLines(approval)),
      ...failureLines(approval.error, skills.length > 1),
      ...resultLines(approval, context.dryRun),
    ]);
  const data = { ...splitPlugins(skills), warnings, dryRun: context.dryRun };
  return { data, text, error: batchError(skills, "approved") };
}

function reportLines({ name, status, report, review, comparison }: Approval): string[] {
  if (!report || status === "unchanged") return [];
  const heading = `${style.bold(oneLine(name))} ${verdictWord(report.verdict)} ${style.dim(report.digest)}`;
  if (!comparison?.changed) return [heading, ...vetReportLines(report)];
  if (!comparison.files)
    return [heading, ...comparisonLines(comparison), ...vetReportLines(report)];
  // Findings that this review accepts are shown even if they are old.
  const isAccepted = ({ severity, fingerprint }: Finding): boolean =>
    severity === "block" || (review?.accepted ?? []).some((one) => one.fingerprint === fingerprint);
  const standing = report.findings.filter(
    (finding) => isAccepted(finding) && !comparison.findings.includes(finding),
  );
  return [
    heading,
    ...comparisonLines(comparison),
    ...(standing.length > 0 ? [style.bold("As before:"), ...findingLines(standing)] : []),
  ];
}

function resultLines({ name, status, review, approvals }: Approval, dryRun: boolean): string[] {
  if (status === "declined") return [`${oneLine(name)} was not approved.`];
  if (!review) return [];
  const until = review.expires ? `, until ${review.expires}` : "";
  const by = `${oneLine(review.reviewer)}${until}${review.key ? `, with the key ${review.key}` : ""}`;
  const shortfall = approvals ? describeShortfall(approvals) : "";
  const waiting = shortfall ? [style.yellow(`${oneLine(shortfall)}.`)] : [];
  if (status === "unchanged") {
    return [`${oneLine(name)} (${review.digest}) already has a review, by ${by}.`, ...waiting];
  }
  return [
    `${style.green(dryRun ? "Would approve" : "Approved")} ${oneLine(name)} as ${by}.`,
    ...waiting,
  ];
}
