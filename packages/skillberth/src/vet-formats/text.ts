import { verdictLabel } from "../cli/acceptances.js";
import { comparisonLines } from "../cli/comparison.js";
import { oneLine, style, table } from "../cli/terminal.js";
import { findingLines, signatureText, verdictWord, vetReportLines } from "../cli/vet-report.js";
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

export function toText(run: VetRun): string[] {
  const brief = run.skills.filter((skill) => !isShownInFull(skill, run));
  // A terminal is read from the bottom, so the worst come last.
  const shown = worstFirst(
    run.skills.filter((skill) => isShownInFull(skill, run)).reverse(),
  ).reverse();
  const blocks = [
    table(
      brief.map(({ verdict, name, path }) => [
        verdictWord(verdict),
        oneLine(name, 50),
        style.dim(oneLine(path)),
      ]),
    ),
    ...shown.map((skill) => skillLines(skill, run)),
    run.unread.map(
      ({ name, error }) => `${style.red("not read")} ${oneLine(name)}: ${oneLine(error.message)}`,
    ),
    [summaryOf(run), style.dim(CAVEAT)],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}

function skillLines(skill: VettedSkill, run: VetRun): string[] {
  const { name, path, digest, changes, omitted, signature, hint } = skill;
  const old = carriedOver(skill, run);
  const change = changeToShow(skill, run);
  return [
    `${style.bold(oneLine(name))}: ${verdictWord(verdictLabel(skill))}  ${style.dim(oneLine(path))}`,
    `${style.bold("Digest:")} ${digest}`,
    `${style.bold("Trust:")} ${oneLine(trustOf(skill))}`,
    ...(signature ? [`${style.bold("Signature:")} ${signatureText(signature)}`] : []),
    ...(skill.plugin ? [style.bold("Brings:"), ...table(contentsOf(skill), "  ")] : []),
    ...(change ? [] : vetReportLines(skill)),
    ...(old.length > 0 ? [style.bold("As before:"), ...findingLines(old)] : []),
    ...(changes ? comparisonLines(changes) : []),
    ...omitted.map((line) => style.dim(`  left out: ${oneLine(line)}`)),
    ...(hint ? [style.dim(oneLine(hint))] : []),
  ];
}
