// What `vet` found, as a page.
import type { Comparison } from "@skillberth/review";
import type { WeighedFinding, WeighedReport } from "@skillberth/trust";
import { gapsIn } from "@skillberth/vet";
import { remarksOn, verdictLabel } from "../cli/acceptances.js";
import { describeBaseline } from "../cli/comparison.js";
import { diffLines } from "../cli/diff.js";
import { groupFindings, placesOf } from "../cli/finding-groups.js";
import {
  CAPABILITY_WORDS,
  capabilityRows,
  coverageSummary,
  fileAndLine,
  incompleteText,
} from "../cli/vet-report.js";
import { type Block, type Cell, listing, outside, type Page } from "../formats/page.js";
import { plainText } from "../formats/plain.js";
import {
  CAVEAT,
  carriedOver,
  changeToShow,
  contentsOf,
  isShownInFull,
  summaryOf,
  trustOf,
  type VetRun,
  type VettedSkill,
  worstFirst,
} from "./run.js";

export function vetPage(run: VetRun): Page {
  const brief = run.skills.filter((skill) => !isShownInFull(skill, run));
  const problems = [
    ...run.unread.map(({ name, error }) => [outside(name), outside(error.message)]),
    ...run.warnings.map((warning) => ["Warning", outside(warning)]),
  ];
  const sections = [
    ...listing("Not vetted, and warnings", ["What", "Why"], problems),
    ...worstFirst(run.skills)
      .filter((skill) => isShownInFull(skill, run))
      .map((skill) => ({
        label: verdictLabel(skill),
        heading: outside(skill.name),
        blocks: skillBlocks(skill, run),
      })),
    ...listing(
      "Passed",
      ["Skill", "Path"],
      brief.map(({ name, path }) => [outside(name), outside(path)]),
    ),
  ];
  return { title: "Skill vetting", summary: summaryOf(run), caveat: CAVEAT, sections };
}

function skillBlocks(skill: VettedSkill, run: VetRun): Block[] {
  const { path, digest, changes, signature, omitted, hint } = skill;
  const old = carriedOver(skill, run);
  const rows = contentsOf(skill).map(([kind, names]) => [kind, outside(names)]);
  return [
    { line: [outside(path), " ", outside(digest)] },
    { line: ["Trust: ", outside(trustOf(skill))] },
    ...(signature
      ? [{ line: [`Signature: ${signature.status}: `, outside(signature.message)] }]
      : []),
    ...(skill.plugin ? [{ title: "Brings", columns: ["Kind", "Names"], rows }] : []),
    ...(changeToShow(skill, run) ? [] : reportBlocks(skill)),
    ...(old.length > 0 ? [findingTable("As before", old)] : []),
    ...(changes ? changeBlocks(changes) : []),
    ...omitted.map((line) => ({ line: ["Left out: ", outside(line)] })),
    ...(hint ? [{ line: [outside(hint)] }] : []),
  ];
}

export function reportBlocks({
  findings,
  capabilities,
  coverage,
}: Pick<WeighedReport, "findings" | "capabilities" | "coverage">): Block[] {
  const abilities = capabilityRows(capabilities).map(([label, value, place]) => [
    label,
    outside(value),
    place && outside(place),
  ]);
  const incomplete = incompleteText(coverage);
  const gaps = gapsIn(coverage).map(({ file, state, reason }) => [state, outside(file), reason]);
  return [
    findingTable("Findings", findings),
    tableOr("Capabilities", ["It", "What", "Where"], abilities),
    ...(incomplete ? [{ line: [incomplete] }] : []),
    { line: [`Coverage: ${coverageSummary(coverage)}.`] },
    ...(gaps.length > 0 ? [{ title: "", columns: ["State", "File", "Why"], rows: gaps }] : []),
  ];
}

function changeBlocks(comparison: Comparison): Block[] {
  const since = outside(describeBaseline(comparison.baseline));
  return [{ line: ["Changed since ", since] }, ...differenceBlocks(comparison)];
}

export function differenceBlocks({
  capabilities,
  findings,
  files,
}: Pick<Comparison, "capabilities" | "findings" | "files">): Block[] {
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
  const blocks = [tableOr("Changed capabilities", ["It", "What", "Where"], changed)];
  if (!files) return blocks;
  return [
    ...blocks,
    findingTable("New findings", findings),
    { title: "Files", diff: diffLines(files).map(plainText) },
  ];
}

function findingTable(title: string, findings: readonly WeighedFinding[]): Block {
  const rows = groupFindings(findings)
    .flat()
    .map(({ first, repeats }) => {
      const where = fileAndLine(first) + (repeats.length > 0 ? `, ${placesOf(repeats)}` : "");
      const said = [first.message, ...remarksOn(first)].join(" ");
      const severity = first.accepted ? `${first.severity}, accepted` : first.severity;
      return [severity, ...[first.rule, where, said, first.excerpt].map(outside)];
    });
  return tableOr(title, ["Severity", "Rule", "Where", "Finding", "Text"], rows);
}

function tableOr(title: string, columns: string[], rows: Cell[][]): Block {
  return rows.length > 0 ? { title, columns, rows } : { line: [`${title}: none found.`] };
}
