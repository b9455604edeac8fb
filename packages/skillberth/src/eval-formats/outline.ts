import type { CaseReport } from "@skillberth/forge";
import { type Block, listing, outside, type Page, type Section } from "../formats/page.js";
import { plainText } from "../formats/plain.js";
import {
  COMPARISON_COLUMNS,
  comparisonRows,
  type Evaluated,
  GRADED,
  settingOf,
  summaryOf,
  tallyOf,
} from "./figures.js";

export function toPage({ plan, report }: Evaluated): Page {
  const { name, tree } = plan.skill;
  const overview: Section = {
    label: report.status,
    heading: outside(name),
    blocks: [
      {
        line: [
          outside(tree.digest),
          ", in ",
          outside(settingOf(plan)),
          `. Repeats: ${plan.repeats}.`,
        ],
      },
      { title: "", columns: COMPARISON_COLUMNS, rows: comparisonRows(report) },
    ],
  };
  const faults = plan.diagnostics.map(({ file, line, message }) => [
    outside(`${file}:${line}`),
    outside(message),
  ]);
  // Only the first sections of a page stand open.
  const cases = report.cases.toSorted(
    (left, right) => Number(left.status === "passed") - Number(right.status === "passed"),
  );
  return {
    title: "Skill evals",
    summary: summaryOf(report),
    caveat:
      "± is the standard deviation between repeats. What the agent graded is a model's opinion.",
    sections: [
      overview,
      ...listing("Not checked as written", ["Where", "What"], faults),
      ...cases.map(sectionOf),
    ],
  };
}

function sectionOf({ id, prompt, status, assertions, runs }: CaseReport): Section {
  const label = ({ withSkill, repeat }: CaseReport["runs"][number]): string =>
    `${withSkill ? "With" : "Without"} the skill, run ${repeat}`;
  const blocks: Block[] = [
    { line: [outside(prompt)] },
    {
      title: "Assertions",
      columns: ["Assertion", "With", "Without", "Judged", "Why it did not hold"],
      rows: assertions.map(({ text, withSkill, withoutSkill, judgedBy, failure }) => [
        ...[outside(text), tallyOf(withSkill), tallyOf(withoutSkill)],
        ...[judgedBy === "agent" ? GRADED : "checked by code", outside(failure ?? "")],
      ]),
    },
    {
      title: "Runs",
      columns: ["Run", "Outcome", "Triggered", "Seconds", "Tokens", "Tool calls", "Files written"],
      rows: runs.map((run) => {
        const { passed, result, error } = run;
        const outcome =
          passed === null ? outside(error?.message ?? "Not made") : passed ? "passed" : "failed";
        if (!result) return [label(run), outcome];
        const { triggered, seconds, tokens, calls, files } = result;
        return [
          ...[label(run), outcome, triggered ? "yes" : "no", seconds.toFixed(1)],
          ...[String(tokens ?? "-"), String(calls.length), outside(files.join(", "))],
        ];
      }),
    },
    ...runs.flatMap((run) =>
      run.result?.answer
        ? { title: `${label(run)}: the answer`, text: plainText(run.result.answer) }
        : [],
    ),
  ];
  return { label: status, heading: outside(id), blocks };
}
