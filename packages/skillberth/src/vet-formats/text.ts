import { comparisonLines } from "../cli/comparison.js";
import { oneLine, style, table } from "../cli/terminal.js";
import { signatureText, verdictWord, vetReportLines } from "../cli/vet-report.js";
import {
  CAVEAT,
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
  const { name, path, verdict, digest, changes, omitted, signature } = skill;
  const change = changeToShow(skill, run);
  return [
    `${style.bold(oneLine(name))}: ${verdictWord(verdict)}  ${style.dim(oneLine(path))}`,
    `${style.bold("Digest:")} ${digest}`,
    `${style.bold("Trust:")} ${oneLine(trustOf(skill))}`,
    ...(signature ? [`${style.bold("Signature:")} ${signatureText(signature)}`] : []),
    ...(skill.plugin ? [style.bold("Brings:"), ...table(contentsOf(skill), "  ")] : []),
    ...(change ? [] : vetReportLines(skill)),
    ...(changes ? comparisonLines(changes) : []),
    ...omitted.map((line) => style.dim(`  left out: ${oneLine(line)}`)),
  ];
}
