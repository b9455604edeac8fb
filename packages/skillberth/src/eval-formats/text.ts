import type { CaseReport } from "@skillberth/forge";
import { oneLine, style, table } from "../cli/terminal.js";
import {
  COMPARISON_COLUMNS,
  comparisonRows,
  type Evaluated,
  GRADED,
  summaryOf,
  tallyOf,
} from "./figures.js";

const COLOURS = { passed: style.green, failed: style.red, incomplete: style.yellow };
const MAX_WIDTH = 160;

export function reportLines({ report }: Evaluated): string[] {
  const comparison = comparisonRows(report);
  const begun = report.cases.some(({ passed }) => passed.of > 0);
  return [
    ...(begun ? report.cases.flatMap((one) => [caseLine(one), ...assertionLines(one), ""]) : []),
    ...(comparison.length > 0
      ? [...table([COMPARISON_COLUMNS.map(style.dim), ...comparison]), ""]
      : []),
    summaryOf(report),
  ];
}

function caseLine({ id, status, passed, triggered }: CaseReport): string {
  const runs =
    passed.of > 0
      ? `  ${tallyOf(passed)} runs passed, ${tallyOf(triggered)} triggered the skill`
      : "";
  return `${COLOURS[status](status)} ${style.bold(oneLine(id))}${style.dim(runs)}`;
}

export function assertionLines({ assertions, runs, passed }: CaseReport): string[] {
  const rows = assertions.flatMap(({ text, judgedBy, withSkill, withoutSkill, failure }) => {
    const mark = judgedBy === "agent" ? style.dim(` (${GRADED})`) : "";
    const held = failure === null ? tallyOf(withSkill) : style.red(tallyOf(withSkill));
    const row = [held, tallyOf(withoutSkill), oneLine(text, MAX_WIDTH) + mark];
    return failure ? [row, ["", "", style.dim(`  ${oneLine(failure, 2 * MAX_WIDTH)}`)]] : [row];
  });
  const errors = new Set(runs.flatMap(({ error }) => error?.message ?? []));
  return [
    ...(passed.of > 0 ? table([["with", "without"].map(style.dim), ...rows], "  ") : []),
    ...[...errors].map((message) => `  ${oneLine(message, MAX_WIDTH)}`),
  ];
}
