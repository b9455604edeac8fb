import type { Signature, WeighedFinding } from "@skillberth/trust";
import type {
  Capability,
  CapabilityDiff,
  CapabilityKind,
  FileCoverage,
  Place,
  Verdict,
  VetReport,
} from "@skillberth/vet";
import { gapsIn } from "@skillberth/vet";
import { remarksOn } from "./acceptances.js";
import { groupFindings, placesOf } from "./finding-groups.js";
import { oneLine, plural, style, table } from "./terminal.js";

/** For each kind: its label in a report, then what gaining and losing one is called. */
export const CAPABILITY_WORDS: Record<CapabilityKind, [string, string, string]> = {
  automatic: ["runs unasked", "now runs unasked:", "no longer runs unasked:"],
  grant: ["grants", "now grants", "no longer grants"],
  host: ["contacts", "now contacts", "no longer contacts"],
  listen: ["listens on", "now listens on", "no longer listens on"],
  credential: ["reads credentials", "now reads the credentials in", "no longer reads"],
  env: ["reads variables", "now reads the variable", "no longer reads the variable"],
  write: ["writes outside", "now writes to", "no longer writes to"],
  package: ["installs", "now installs", "no longer installs"],
  program: ["runs", "now runs", "no longer runs"],
};

const COLOURS = {
  pass: style.green,
  accepted: style.green,
  note: style.dim,
  review: style.yellow,
  block: style.red,
};

export function verdictWord(verdict: Verdict | "accepted"): string {
  return COLOURS[verdict](verdict);
}

export function severityWord(severity: WeighedFinding["severity"]): string {
  return COLOURS[severity](severity);
}

export function fileAndLine({ file, line }: Place): string {
  return oneLine(`${file}:${line}`);
}

/**
 * Severity, place, message and rule; then the flagged text; then where else the same is said.
 * Past `most` different texts the rest are counted, unless they block.
 */
export function findingLines(
  findings: readonly WeighedFinding[],
  indent = "  ",
  most = Infinity,
): string[] {
  const below = (text: string): string[] => (text ? [`${indent}       ${text}`] : []);
  return groupFindings(findings).flatMap((group) =>
    group.flatMap(({ first, repeats }, index) => {
      const { severity, message, rule, excerpt } = first;
      if (index >= most && severity !== "block") {
        return index > most
          ? []
          : below(style.dim(`and ${plural(group.length - most, "other text")}`));
      }
      const text = excerpt && style.dim(oneLine(excerpt));
      if (index > 0) return below(`also ${oneLine(placesOf([first, ...repeats]))}  ${text}`);
      const label = (first.accepted ? style.dim : COLOURS[severity])(severity.padEnd(6));
      return [
        `${indent}${label} ${fileAndLine(first)} ${oneLine(message)} ${style.dim(`[${oneLine(rule)}]`)}`,
        ...below(text),
        ...remarksOn(first).flatMap((remark) => below(oneLine(remark))),
        ...below(repeats.length > 0 ? `also ${oneLine(placesOf(repeats))}` : ""),
      ];
    }),
  );
}

/** What each is called, its value and its place. Everyday programs share the last row. */
export function capabilityRows(capabilities: readonly Capability[]): [string, string, string][] {
  const rows = Object.entries(CAPABILITY_WORDS).flatMap(([kind, [label]]) =>
    capabilities
      .filter((one) => one.kind === kind && !one.everyday)
      .map((one): [string, string, string] => [label, one.value, fileAndLine(one)]),
  );
  const everyday = capabilities.filter((one) => one.everyday).map(({ value }) => value);
  return everyday.length > 0 ? [...rows, ["everyday programs", everyday.join(", "), ""]] : rows;
}

function capabilityLines(capabilities: readonly Capability[]): string[] {
  const rows = capabilityRows(capabilities).map(([label, value, place], index, all) => [
    all[index - 1]?.[0] === label ? "" : label,
    place ? `${oneLine(value)}  ${style.dim(place)}` : style.dim(value),
  ]);
  return table(rows, "  ");
}

/** Why the capabilities that are listed may not be all. Null when all code was read. */
export function incompleteText(coverage: readonly FileCoverage[]): string | null {
  const count = coverage.filter(({ unreadCode }) => unreadCode).length;
  if (count === 0) return null;
  return `The list of capabilities is incomplete: the code in ${plural(count, "file")} was not read in full.`;
}

/** Such as "3 analysed, 1 opaque". */
export function coverageSummary(coverage: readonly FileCoverage[]): string {
  return (["analysed", "text-only", "partial", "opaque"] as const)
    .map((state) => [coverage.filter((file) => file.state === state).length, state] as const)
    .filter(([count]) => count > 0)
    .map(([count, state]) => `${count} ${state.replace("-", " ")}`)
    .join(", ");
}

/** Its status and why. Only a signature that a listed certificate stands behind is green. */
export function signatureText({ status, message }: Signature): string {
  const colour =
    status === "verified" ? style.green : status === "unknown-signer" ? style.dim : style.yellow;
  return `${colour(status)}: ${oneLine(message)}`;
}

/** A whole report, below a heading that the caller writes. */
export function vetReportLines({ findings, capabilities, coverage }: VetReport): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [style.bold(title), ...lines] : [`${style.bold(title)} none found`];
  const incomplete = incompleteText(coverage);
  const gaps = gapsIn(coverage).map(({ file, state, reason }) => [state, oneLine(file), reason]);
  return [
    ...section("Findings:", findingLines(findings)),
    ...section("Capabilities:", capabilityLines(capabilities)),
    ...(incomplete ? [`  ${style.yellow(incomplete)}`] : []),
    `${style.bold("Coverage:")} ${plural(coverage.length, "file")}: ${coverageSummary(coverage)}`,
    ...table(gaps, "  "),
  ];
}

/** One line for each capability gained or lost. Empty when there is no change. */
export function capabilityDiffLines(
  { added, removed }: CapabilityDiff<Pick<Capability, "kind" | "value">>,
  indent = "  ",
): string[] {
  return [
    ...added.map((capability) => {
      const change = `+ ${CAPABILITY_WORDS[capability.kind][1]} ${oneLine(capability.value)}`;
      return `${indent}${style.yellow(change)}  ${style.dim(fileAndLine(capability))}`;
    }),
    ...removed.map(({ kind, value }) =>
      style.dim(`${indent}- ${CAPABILITY_WORDS[kind][2]} ${oneLine(value)}`),
    ),
  ];
}
