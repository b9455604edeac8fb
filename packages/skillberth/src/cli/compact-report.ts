// A report that fits a screen or two, of one skill or of several at once. Whatever it leaves out
// is counted, and it leaves out no blocking finding.
import { compareText } from "@skillberth/schema";
import { type Capability, gapsIn, type Place, type VetReport } from "@skillberth/vet";
import { oneLine, plural, style } from "./terminal.js";
import { CAPABILITY_WORDS, coverageSummary, findingLines, incompleteText } from "./vet-report.js";

interface Reported {
  name: string;
  report: VetReport;
}

const TEXTS_SHOWN = 3;
const VALUES_SHOWN = 8;

export function compactReportLines(skills: readonly Reported[]): string[] {
  const { findings, coverage } = mergedReport(skills);
  const flagged = findings.filter(({ severity }) => severity !== "note");
  const notes = findings.length - flagged.length;
  const besides = notes > 0 ? style.dim(` (and ${plural(notes, "note")})`) : "";
  const capabilities = capabilitySummary(skills);
  const incomplete = incompleteText(coverage);
  const gaps = gapsIn(coverage).map(({ file }) => file);
  return [
    `${style.bold("Findings:")}${flagged.length > 0 ? "" : " none"}${besides}`,
    ...findingLines(flagged, "  ", TEXTS_SHOWN),
    `${style.bold("Capabilities:")}${capabilities.length > 0 ? "" : " none found"}`,
    ...capabilities,
    ...(incomplete ? [`  ${style.yellow(incomplete)}`] : []),
    `${style.bold("Coverage:")} ${plural(coverage.length, "file")}: ${coverageSummary(coverage)}`,
    ...(gaps.length > 0 ? [`  ${style.yellow("not fully read")} ${someOf(gaps)}`] : []),
  ];
}

/** Among several skills, each file is named with its skill. */
function mergedReport(skills: readonly Reported[]): Pick<VetReport, "findings" | "coverage"> {
  const placed = <T extends Pick<Place, "file">>(name: string, facts: readonly T[]): T[] =>
    facts.map((fact) => (skills.length > 1 ? { ...fact, file: `${name}/${fact.file}` } : fact));
  return {
    findings: skills.flatMap(({ name, report }) => placed(name, report.findings)),
    coverage: skills.flatMap(({ name, report }) => placed(name, report.coverage)),
  };
}

/** Such as "a, b, c and 4 more". */
export function someOf(words: readonly string[], most = VALUES_SHOWN): string {
  const more = words.length - most;
  const listed = words.slice(0, most).map((word) => oneLine(word, 120));
  return listed.join(", ") + (more > 0 ? style.dim(` and ${more} more`) : "");
}

/** A line for each kind. The rarest values come first, so that no odd one out is buried. */
function capabilitySummary(skills: readonly Reported[]): string[] {
  const all: Capability[] = skills.flatMap(({ report }) => report.capabilities);
  const groups = Object.entries(CAPABILITY_WORDS).map(([kind, [label]]) => ({
    label,
    members: all.filter((one) => one.kind === kind && !one.everyday),
  }));
  groups.push({ label: "everyday programs", members: all.filter((one) => one.everyday) });
  return groups.flatMap(({ label, members }) => {
    const counts = new Map<string, number>();
    for (const { value } of members) counts.set(value, (counts.get(value) ?? 0) + 1);
    const values = [...counts]
      .sort(([left, few], [right, many]) => few - many || compareText(left, right))
      .map(([value]) => value);
    return values.length > 0 ? `  ${style.cyan(label)} ${someOf(values)}` : [];
  });
}
