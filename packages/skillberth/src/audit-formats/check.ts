// An audit's issues and findings as the results of a check, for SARIF and GitHub's annotations.
import { relative } from "node:path";
import { sha256 } from "@skillberth/bundle";
import type { AuditIssue } from "@skillberth/review";
import { sentence } from "@skillberth/schema";
import { contains } from "@skillberth/workspace";
import type { Check, CheckResult, Level } from "../formats/check.js";
import { fileIn, resultsOf, unanalysedIn } from "../vet-formats/check.js";
import {
  type AuditRun,
  hasProblem,
  isPlugin,
  reviewersOf,
  skippedLines,
  type Unit,
  unitsOf,
} from "./run.js";

const LEVELS = { problem: "error", notice: "note" } as const;

// biome-ignore format: one kind to a line reads as a table
export const KINDS: Record<AuditIssue["kind"], [summary: string, remedy: string]> = {
  blacklisted: ["Matches a ban.", "Move it out of the agent's reach with `skillberth audit --quarantine`."],
  blocked: ["Has a blocking finding that no review accepts.", "Read the flagged text, then remove the skill or use `skillberth approve --accept`."],
  drift: ["Is not what the lock says.", "See the change with `skillberth diff`, or follow the lock with `skillberth install`."],
  missing: ["Is in the lock, and not on disk.", "Restore it with `skillberth install`, or drop it with `skillberth remove`."],
  "review-lapsed": ["Rested on a review, source or key that no longer counts.", "Read it with `skillberth vet`, then approve it again or remove it."],
  "not-permitted": ["Would be refused by today's policy.", "`skillberth trust` shows which rule decides."],
  yanked: ["Is a release that was withdrawn.", "Move to another; `skillberth audit` says how."],
  deprecated: ["Is a release that its author has deprecated.", "Move to the successor or release that the message names."],
  unreadable: ["Could not be checked.", "Mend the cause that the message names, or remove the skill."],
  "omitted-code": ["Holds code that its digest leaves out.", "Delete that code unless you know where it came from."],
  quarantined: ["Is in the lock, and in quarantine.", "Use `skillberth audit --restore` or `skillberth remove`."],
  unguarded: ["Lacks a guard that the policy requires.", "Add it with `skillberth guard install`."],
  signature: ["Is not wholly vouched for by its publisher's signature.", "Read it with `skillberth vet`, or get a newly signed copy."],
  behind: ["Is a copy of an own skill that has changed since.", "Catch up with `skillberth update`."],
  "acceptance-unused": ["Has an acceptance that matches no finding.", "Approve the present bytes to retire it."],
};

export function auditCheck(run: AuditRun): Check {
  const { cwd } = run.workspace;
  const place = (unit: Unit): Unit => ({
    ...unit,
    path: contains(cwd, unit.path) ? relative(cwd, unit.path) || "." : unit.path,
  });
  const units = unitsOf(run).map(place);
  const reports = units.flatMap(({ path, report }) => (report ? { ...report, path } : []));
  const described = (unit: Unit): object => {
    const { name, path, version, digest, state, trust, verdict } = unit;
    return { name, path, version, digest, state, trust, verdict, reviewers: reviewersOf(unit) };
  };
  // Then a place that could not be searched is what failed the audit.
  const isBlind = !run.passed && run.issues.length === 0 && !units.some(hasProblem);
  const ofSkipped: Level = isBlind ? "error" : "warning";
  return {
    results: withoutRepeats(units.flatMap(resultsFor)),
    notices: [
      ...run.issues.map(({ severity, message, hint }) => ({
        level: LEVELS[severity],
        message: `${sentence(message)} ${hint}`,
      })),
      ...skippedLines(run).map((message) => ({ level: ofSkipped, message })),
      ...run.warnings.map((message) => ({ level: "warning" as const, message })),
    ],
    files: unanalysedIn(reports),
    properties: {
      passed: run.passed,
      skills: units.filter((unit) => !isPlugin(unit)).map(described),
      plugins: units.filter(isPlugin).map(described),
    },
  };
}

function resultsFor(unit: Unit): CheckResult[] {
  const { name, path, report, issues } = unit;
  const properties = isPlugin(unit) ? { plugin: name } : { skill: name };
  const files = report?.coverage.map(({ file }) => file) ?? [];
  const entry = files.find((file) => /^(?:skill\.md|(?:.*\/)?plugin\.json)$/i.test(file));
  const results = issues.map(({ kind, severity, message, hint }): CheckResult => {
    const [summary, remedy] = KINDS[kind];
    const level = LEVELS[severity];
    const id = `audit/${kind}`;
    return {
      rule: { id, level, summary, description: summary, remedy, tags: ["security", "Audit"] },
      level,
      message: `${sentence(message)} ${hint}`,
      file: fileIn(path, entry ?? files[0] ?? "SKILL.md"),
      line: 1,
      fingerprint: sha256(`${kind} ${name}`).slice(0, 32),
      properties,
    };
  });
  return [...results, ...(report ? resultsOf({ ...report, path }, properties) : [])];
}

/** A skill inside another is vetted with it and alone. The outer one comes first, and answers for it. */
function withoutRepeats(results: readonly CheckResult[]): CheckResult[] {
  const seen = new Set<string>();
  return results.filter(({ rule, file, line, message }) => {
    const key = JSON.stringify([rule.id, file, line, message]);
    return !seen.has(key) && seen.add(key);
  });
}
