import { audit, listQuarantine, restoreQuarantined } from "@skillberth/review";
import { usage } from "@skillberth/schema";
import { auditCheck } from "../audit-formats/check.js";
import { auditPage } from "../audit-formats/outline.js";
import { type AuditRun, skippedLines, summaryOf } from "../audit-formats/run.js";
import { toText } from "../audit-formats/text.js";
import type { Context, Outcome } from "../cli/command.js";
import type { Progress } from "../cli/progress.js";
import { oneLine, style } from "../cli/terminal.js";
import { tuneForBatch } from "../cli/tuning.js";
import { deliver, destinationOf, type ReportInput } from "../formats/deliver.js";
import { toAnnotations } from "../formats/github.js";
import { toHtml } from "../formats/html.js";
import { toMarkdown } from "../formats/markdown.js";
import { toSarif } from "../formats/sarif.js";

interface Input extends ReportInput<keyof typeof FORMATS> {
  strict?: boolean;
  quarantine?: boolean;
  quarantined?: boolean;
  restore?: string;
  global?: boolean;
  offline?: boolean;
}

const FORMATS = {
  sarif: (run: AuditRun): string => toSarif(auditCheck(run)),
  github: (run: AuditRun): string => toAnnotations(auditCheck(run)),
  markdown: (run: AuditRun): string => toMarkdown(auditPage(run)),
  html: (run: AuditRun): string => toHtml(auditPage(run)),
  cyclonedx: async (run: AuditRun): Promise<string> =>
    (await import("../audit-formats/cyclonedx.js")).toCycloneDx(run),
};

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { strict, quarantine, quarantined, restore, global, offline } = input;
  const { workspace, dryRun } = context;
  if ([quarantine, quarantined, restore].filter((flag) => flag !== undefined).length > 1) {
    throw usage(
      "options-conflict",
      "--quarantine, --quarantined and --restore are three different requests.",
      "Give one of them.",
    );
  }
  if ((quarantined || restore !== undefined) && (input.format ?? input.output) !== undefined) {
    throw usage(
      "options-conflict",
      "--format and --output are for an audit's report, and this request makes none.",
      "Drop them. --json gives the answer as data.",
    );
  }
  if (quarantined) return showQuarantine(context);
  if (restore !== undefined) {
    const restored = await restoreQuarantined(workspace, restore, { offline, dryRun });
    const text = restored.map(({ from }) =>
      oneLine(`${dryRun ? "Would restore" : "Restored"} ${context.display(from ?? "")}.`),
    );
    return { data: { restored, dryRun }, text };
  }

  const destination = destinationOf(input, FORMATS, context);
  let progress: Progress | undefined;
  const result = await audit(workspace, {
    ...{ strict, quarantine, offline, dryRun },
    vetOwn: destination.format === "cyclonedx",
    scopes: global ? [workspace.user] : undefined,
    onProgress(name, total) {
      if (!progress) tuneForBatch(total);
      progress ??= context.progress("Auditing", total);
      progress.step(name);
    },
  });
  const audited = { ...result, workspace, display: context.display };
  for (const line of [...result.warnings, ...skippedLines(audited)]) context.warn(line);
  const report = {
    data: { ...result, dryRun },
    text: () => toText(audited, dryRun),
    summary: summaryOf(result),
    problems: !result.passed,
  };
  return deliver(audited, report, destination, context);
}

function showQuarantine(context: Context): Outcome {
  const quarantined = listQuarantine(context.workspace);
  const lines = quarantined.flatMap(({ id, date, from, path, reason }) => [
    `${style.bold(oneLine(id))} ${date.slice(0, 10)} ${oneLine(from === null ? `kept at ${context.display(path)}` : `from ${context.display(from)}`)}`,
    `  ${style.dim(oneLine(reason))}`,
  ]);
  return { data: { quarantined }, text: lines.length > 0 ? lines : "The quarantine is empty." };
}
