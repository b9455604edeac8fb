import { verdictLabel } from "../cli/acceptances.js";
import { trustWord } from "../cli/standing.js";
import { oneLine, style, table } from "../cli/terminal.js";
import { type AuditRun, hasProblem, isPlugin, summaryOf, type Unit, unitsOf } from "./run.js";

export function toText(run: AuditRun, dryRun: boolean): string[] {
  return [
    ...unitsOf(run).flatMap((unit) => issueLines(unit, run, dryRun)),
    ...unmanagedLines(run),
    ...run.issues.flatMap(({ kind, message, hint }) => [
      `${style.red(kind)} ${oneLine(message)}`,
      `  ${style.dim(oneLine(hint))}`,
    ]),
    summaryOf(run),
  ];
}

function titleOf(unit: Unit, { display }: AuditRun): string {
  return oneLine(display(unit.path) + (isPlugin(unit) ? ` (the plugin ${unit.key})` : ""));
}

function issueLines(unit: Unit, run: AuditRun, dryRun: boolean): string[] {
  const { issues, quarantined } = unit;
  if (issues.length === 0) return [];
  const lines = issues.flatMap(({ kind, severity, message, hint }) => [
    `  ${(severity === "problem" ? style.red : style.yellow)(kind)} ${oneLine(message)}`,
    ...(quarantined ? [] : [`    ${style.dim(oneLine(hint))}`]),
  ]);
  const moved = dryRun
    ? "  Would move it to quarantine."
    : `  Moved to quarantine. \`skillberth audit --restore ${quarantined?.id}\` puts it back.`;
  return [style.bold(titleOf(unit, run)), ...lines, ...(quarantined ? [moved] : [])];
}

/** Nothing is wrong with these, but nobody has vouched for them through the lock either. */
function unmanagedLines(run: AuditRun): string[] {
  const rows = unitsOf(run).flatMap((unit) => {
    const { state, trust, report } = unit;
    if (state !== "unmanaged" || !report || hasProblem(unit)) return [];
    return [[titleOf(unit, run), trustWord(trust), `verdict ${verdictLabel(report)}`]];
  });
  return rows.length > 0 ? [style.bold("Not installed by Skillberth"), ...table(rows, "  ")] : [];
}
