// What `audit` found, as a page for an auditor.
import type { AuditIssue } from "@skillberth/review";
import { verdictLabel } from "../cli/acceptances.js";
import {
  type Block,
  type Cell,
  listing,
  outside,
  type Page,
  type Section,
} from "../formats/page.js";
import { reportBlocks } from "../vet-formats/outline.js";
import { CAVEAT } from "../vet-formats/run.js";
import {
  type AuditRun,
  commitOf,
  hasProblem,
  isPlugin,
  reviewersOf,
  skippedLines,
  sourceOf,
  summaryOf,
  type Unit,
  unitsOf,
} from "./run.js";

const ISSUE_COLUMNS = ["Is a", "Kind", "What", "Next"];
const WORST_FIRST = ["problem", "notice", "block", "review", "accepted"];

export function auditPage(run: AuditRun): Page {
  const units = unitsOf(run);
  const warnings = [...skippedLines(run), ...run.warnings].map((line) => [outside(line)]);
  const columns = ["Name", "Version", "Where", "State", "Trust", "Reviewers", "Verdict"];
  const detailed = WORST_FIRST.flatMap((label) => units.filter((unit) => labelOf(unit) === label));
  return {
    title: `Skill audit: ${run.passed ? "passed" : "failed"}`,
    summary: `${summaryOf(run)} Made on ${run.workspace.now().toISOString().slice(0, 10)}.`,
    caveat: CAVEAT,
    sections: [
      ...listing("Of the whole", ISSUE_COLUMNS, run.issues.map(issueRow)),
      ...listing("Not searched, and warnings", ["What"], warnings),
      ...listing(
        "Inventory",
        [...columns, "Digest"],
        units.map((unit) => inventoryRow(unit, run)),
      ),
      ...detailed.map((unit) => sectionOf(unit, run)),
    ],
  };
}

function labelOf(unit: Unit): string | null {
  if (unit.issues.length > 0) return hasProblem(unit) ? "problem" : "notice";
  return unit.report && verdictLabel(unit.report);
}

function nameOf(unit: Unit): Cell {
  return outside(isPlugin(unit) ? `plugin:${unit.key}` : unit.name);
}

function inventoryRow(unit: Unit, { display }: AuditRun): Cell[] {
  const { version, path, state, trust, report, digest } = unit;
  return [
    nameOf(unit),
    outside(version ?? ""),
    outside(display(path)),
    state,
    trust ?? "",
    outside(reviewersOf(unit).join(", ")),
    report ? verdictLabel(report) : "not vetted",
    outside(digest ?? ""),
  ];
}

function sectionOf(unit: Unit, { display }: AuditRun): Section {
  const { path, issues, reason, signature, report, quarantined } = unit;
  const facts = {
    Where: display(path),
    Source: sourceOf(unit),
    Commit: commitOf(unit),
    Trust: reason,
    Signature: signature && `${signature.status}: ${signature.message}`,
    Quarantine: quarantined?.id,
  };
  const blocks: Block[] = [
    ...Object.entries(facts).flatMap(([key, text]) =>
      text ? { line: [`${key}: `, outside(text)] } : [],
    ),
    ...(issues.length > 0
      ? [{ title: "Issues", columns: ISSUE_COLUMNS, rows: issues.map(issueRow) }]
      : []),
    ...(report ? reportBlocks(report) : []),
  ];
  return { label: labelOf(unit), heading: nameOf(unit), blocks };
}

function issueRow({ severity, kind, message, hint }: AuditIssue): Cell[] {
  return [severity, kind, outside(message), outside(hint)];
}
