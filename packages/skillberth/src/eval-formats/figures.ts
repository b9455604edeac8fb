// The words and numbers that every format of an eval's report shares.
import type { EvalPlan, EvalReport, Measures, Spread, Tally } from "@skillberth/forge";
import { plural } from "../cli/terminal.js";

export interface Evaluated {
  plan: EvalPlan;
  report: EvalReport;
}

type Arms = Pick<EvalReport, "withSkill" | "withoutSkill">;

export const GRADED = "graded by the agent";
export const COMPARISON_COLUMNS = ["", "With the skill", "Without", "Difference"];

const MEASURES: [
  keyof Measures,
  label: string,
  (value: number) => string,
  unit: string,
  change: string,
][] = [
  ["score", "Assertions held", (share) => (share * 100).toFixed(0), "%", " points"],
  ["seconds", "Time for a run", (seconds) => seconds.toFixed(1), " s", " s"],
  ["tokens", "Tokens for a run", (count) => Math.round(count).toLocaleString("en"), "", ""],
];

export function tallyOf(tally: Tally | null): string {
  return tally && tally.of > 0 ? `${tally.held}/${tally.of}` : "-";
}

/** A row for each measure that was taken: its mean, and its deviation between repeats. */
export function comparisonRows({ withSkill, withoutSkill }: Arms): string[][] {
  return MEASURES.flatMap(([key, label, digits, unit, changeUnit]) => {
    const [given, bare] = [withSkill[key], withoutSkill?.[key] ?? null];
    if (!given) return [];
    const shown = ({ mean, deviation }: Spread): string =>
      `${digits(mean)}${unit}${deviation === null ? "" : ` ± ${digits(deviation)}`}`;
    if (!bare) return [[label, shown(given), "-", "-"]];
    const change = digits(Math.abs(given.mean - bare.mean));
    const sign = given.mean < bare.mean && change !== digits(0) ? "-" : "+";
    return [[label, shown(given), shown(bare), `${sign}${change}${changeUnit}`]];
  });
}

export function summaryOf({ cases }: EvalReport): string {
  const count = (status: string): number => cases.filter((one) => one.status === status).length;
  const rest = ["failed", "incomplete"].flatMap((status) =>
    count(status) > 0 ? `${count(status)} ${status}` : [],
  );
  return `${[`${count("passed")} of ${plural(cases.length, "case")} passed`, ...rest].join(", ")}.`;
}

export function settingOf({ agent, model }: EvalPlan): string {
  return model === null ? agent.id : `${agent.id} with ${model}`;
}
