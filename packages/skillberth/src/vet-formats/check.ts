// Findings as the results of a check, for SARIF and GitHub's annotations.
import { posix } from "node:path";
import type { WeighedReport } from "@skillberth/trust";
import { type Finding, RULES, type Rule } from "@skillberth/vet";
import { describeAcceptance } from "../cli/acceptances.js";
import { splitPlugins } from "../cli/plugin-lines.js";
import type { Check, CheckResult, CheckRule } from "../formats/check.js";
import type { VetRun } from "./run.js";

/** A report, and the folder that its files lie in. */
export interface PlacedReport extends Pick<WeighedReport, "findings" | "coverage"> {
  path: string;
}

const LEVELS = { block: "error", review: "warning", note: "note" } as const;

export function vetCheck({ skills, unread, warnings }: VetRun): Check {
  const described = skills.map(({ name, path, digest, trust, verdict, capabilities, plugin }) => {
    return { name, path, digest, trust, verdict, capabilities, plugin };
  });
  return {
    results: skills.flatMap((skill) =>
      resultsOf(skill, skill.plugin ? { plugin: skill.plugin.name } : { skill: skill.name }),
    ),
    notices: [
      ...unread.map(({ name, error }) => ({
        level: "error" as const,
        message: `${name}: ${error.message}`,
      })),
      ...warnings.map((message) => ({ level: "warning" as const, message })),
    ],
    files: unanalysedIn(skills),
    properties: splitPlugins(described),
  };
}

export function resultsOf({ path, findings }: PlacedReport, properties: object): CheckResult[] {
  return findings.map((finding) => {
    const { severity, message, file, line, excerpt, fingerprint, accepted, notAccepted } = finding;
    return {
      rule: ruleOf(finding),
      level: LEVELS[severity],
      message: notAccepted ? `${message} Not accepted: ${notAccepted}.` : message,
      file: fileIn(path, file),
      line,
      snippet: excerpt,
      fingerprint,
      suppressions: accepted?.map(describeAcceptance),
      properties: { ...properties, severity },
    };
  });
}

/** A file of a skill inside another is listed once. */
export function unanalysedIn(reports: readonly PlacedReport[]): Check["files"] {
  const files = reports.flatMap(({ path, coverage }) =>
    coverage
      .filter(({ state }) => state !== "analysed")
      .map(({ file, state, reason }) => ({
        file: fileIn(path, file),
        properties: { coverage: state, reason },
      })),
  );
  return [...new Map(files.map((one) => [one.file, one])).values()];
}

/** A skill that is one file has that file for its path. */
export function fileIn(path: string, file: string): string {
  const isOneFile = /\.md$/i.test(path) && file === "SKILL.md";
  return posix.join(path.replaceAll("\\", "/"), isOneFile ? "" : file);
}

function ruleOf({ rule: id, severity, message }: Finding): CheckRule {
  const rule = Object.hasOwn(RULES, id) ? (RULES as Record<string, Rule>)[id] : undefined;
  const level = LEVELS[rule?.severity ?? severity];
  return {
    id,
    level,
    summary: rule?.summary ?? message,
    description: rule?.description ?? message,
    remedy:
      level === "note"
        ? "Check that this is what the skill is meant to do. A note fails no check."
        : `Read the flagged text, and take it out unless the skill needs it. If it is harmless, run \`skillberth approve <skill> --accept ${id} --reason <why>\` and commit the review. The acceptance ends when that text changes.`,
    tags: ["security", rule?.category ?? "Team rule"],
  };
}
