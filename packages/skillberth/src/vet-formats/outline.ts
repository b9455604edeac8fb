// The report as headings, tables and code, which Markdown and HTML each then only have to escape.
import type { Comparison } from "@skillberth/review";
import type { Finding, Verdict } from "@skillberth/vet";
import { describeBaseline } from "../cli/comparison.js";
import { diffLines } from "../cli/diff.js";
import { groupFindings, placesOf } from "../cli/finding-groups.js";
import { CAPABILITY_WORDS, coverageSummary, fileAndLine, gapsIn } from "../cli/vet-report.js";
import { plainText } from "./plain.js";
import {
  changeToShow,
  contentsOf,
  isShownInFull,
  trustOf,
  type VetRun,
  type VettedSkill,
  worstFirst,
} from "./run.js";

/** A plain string is our own wording. Anything from a skill, a source or a policy is `outside`. */
export type Cell = string | { outside: string };

export type Block =
  | { line: Cell[] }
  | { title: string; columns: string[]; rows: Cell[][] }
  | { title: string; diff: string[] };

export interface Section {
  verdict: Verdict | null;
  heading: Cell;
  blocks: Block[];
}

const outside = (text: string): Cell => ({ outside: plainText(text.replace(/\s+/g, " ")) });

export function outline(run: VetRun): Section[] {
  const brief = run.skills.filter((skill) => !isShownInFull(skill, run));
  const problems = [
    ...run.unread.map(({ name, error }) => [outside(name), outside(error.message)]),
    ...run.warnings.map((warning) => ["Warning", outside(warning)]),
  ];
  const listing = (heading: string, columns: string[], rows: Cell[][]): Section[] =>
    rows.length > 0 ? [{ verdict: null, heading, blocks: [{ title: "", columns, rows }] }] : [];
  return [
    ...listing("Not vetted, and warnings", ["What", "Why"], problems),
    ...worstFirst(run.skills)
      .filter((skill) => isShownInFull(skill, run))
      .map((skill) => ({
        verdict: skill.verdict,
        heading: outside(skill.name),
        blocks: skillBlocks(skill, run),
      })),
    ...listing(
      "Passed",
      ["Skill", "Path"],
      brief.map(({ name, path }) => [outside(name), outside(path)]),
    ),
  ];
}

function skillBlocks(skill: VettedSkill, run: VetRun): Block[] {
  const { path, digest, changes, signature } = skill;
  const rows = contentsOf(skill).map(([kind, names]) => [kind, outside(names)]);
  return [
    { line: [outside(path), " ", outside(digest)] },
    { line: ["Trust: ", outside(trustOf(skill))] },
    ...(signature
      ? [{ line: [`Signature: ${signature.status}: `, outside(signature.message)] }]
      : []),
    ...(skill.plugin ? [{ title: "Brings", columns: ["Kind", "Names"], rows }] : []),
    ...(changeToShow(skill, run) ? [] : reportBlocks(skill)),
    ...(changes ? changeBlocks(changes) : []),
  ];
}

function reportBlocks({ findings, capabilities, coverage, omitted }: VettedSkill): Block[] {
  const abilities = Object.entries(CAPABILITY_WORDS).flatMap(([kind, [label]]) =>
    capabilities
      .filter((one) => one.kind === kind)
      .map((one) => [label, outside(one.value), outside(fileAndLine(one))]),
  );
  const gaps = gapsIn(coverage).map(({ file, state, reason }) => [state, outside(file), reason]);
  return [
    findingTable("Findings", findings),
    tableOr("Capabilities", ["It", "What", "Where"], abilities),
    { line: [`Coverage: ${coverageSummary(coverage)}.`] },
    ...(gaps.length > 0 ? [{ title: "", columns: ["State", "File", "Why"], rows: gaps }] : []),
    ...omitted.map((line) => ({ line: ["Left out: ", outside(line)] })),
  ];
}

function changeBlocks({ baseline, capabilities, findings, files }: Comparison): Block[] {
  const changed = [
    ...(capabilities?.added ?? []).map((one) => [
      CAPABILITY_WORDS[one.kind][1],
      outside(one.value),
      outside(fileAndLine(one)),
    ]),
    ...(capabilities?.removed ?? []).map(({ kind, value }) => [
      CAPABILITY_WORDS[kind][2],
      outside(value),
      "",
    ]),
  ];
  const blocks: Block[] = [
    { line: ["Changed since ", outside(describeBaseline(baseline))] },
    tableOr("Changed capabilities", ["It", "What", "Where"], changed),
  ];
  if (!files) return blocks;
  return [
    ...blocks,
    findingTable("New findings", findings),
    { title: "Files", diff: diffLines(files).map(plainText) },
  ];
}

function findingTable(title: string, findings: readonly Finding[]): Block {
  const rows = groupFindings(findings)
    .flat()
    .map(({ first, repeats }) => {
      const where = fileAndLine(first) + (repeats.length > 0 ? `, ${placesOf(repeats)}` : "");
      return [first.severity, ...[first.rule, where, first.message, first.excerpt].map(outside)];
    });
  return tableOr(title, ["Severity", "Rule", "Where", "Finding", "Text"], rows);
}

function tableOr(title: string, columns: string[], rows: Cell[][]): Block {
  return rows.length > 0 ? { title, columns, rows } : { line: [`${title}: none found.`] };
}
