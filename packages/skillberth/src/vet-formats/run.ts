import type { AssessedPlugin, Comparison } from "@skillberth/review";
import type { SkillberthError } from "@skillberth/schema";
import type { Decision, WeighedFinding, WeighedReport } from "@skillberth/trust";
import type { Verdict } from "@skillberth/vet";
import { verdictLabel } from "../cli/acceptances.js";
import { componentRows, splitPlugins } from "../cli/plugin-lines.js";
import { oneLine, plural } from "../cli/terminal.js";

export interface VettedSkill extends WeighedReport {
  name: string;
  /** Its folder, for a local one; else its place within its source. */
  path: string;
  source: string;
  trust: Decision["class"];
  /** Whether `install` would take it as things stand, and why. */
  allowed: boolean;
  reason: string;
  signature: Decision["signature"];
  /** Set when other bytes were approved under this name. */
  changes: Comparison | null;
  /** Left out of the skill, so neither vetted nor installed. */
  omitted: string[];
  /** How to accept the findings that fail the run, if any do and a review would count. */
  hint?: string;
  /** Set when this is a plugin without its skills. `name` is then `plugin:<name>`. */
  plugin?: AssessedPlugin;
}

export interface UnreadSkill {
  name: string;
  source: string;
  error: SkillberthError;
}

/** All that one `vet` found. Every format is made from this. */
export interface VetRun {
  skills: VettedSkill[];
  unread: UnreadSkill[];
  warnings: string[];
  full: boolean;
  /** The severities that fail the run, unless the finding is accepted. */
  failing: readonly WeighedFinding["severity"][];
}

export const CAVEAT =
  "Rules cannot judge intent. A pass means only that no rule asked for a review.";

export function countVerdicts(
  skills: readonly Pick<VettedSkill, "verdict">[],
): Record<Verdict, number> {
  const counts = { pass: 0, review: 0, block: 0 };
  for (const { verdict } of skills) counts[verdict]++;
  return counts;
}

export function summaryOf({ skills: units, unread }: VetRun): string {
  const tally = (vetted: readonly Omit<VettedSkill, "plugin">[], noun: string): string => {
    const labels = vetted.map(verdictLabel);
    const counts = ["pass", "accepted", "review", "block"].flatMap((label) => {
      const { length } = labels.filter((one) => one === label);
      return label === "accepted" && length === 0 ? [] : `${length} ${label}`;
    });
    return `${plural(vetted.length, noun)} vetted: ${counts.join(", ")}`;
  };
  const { skills, plugins } = splitPlugins(units);
  const tallies = skills.length > 0 || plugins.length === 0 ? [tally(skills, "skill")] : [];
  if (plugins.length > 0) tallies.push(tally(plugins, "plugin"));
  const failed = unread.length > 0 ? `; ${unread.length} could not be read` : "";
  return `${tallies.join(". ")}${failed}.`;
}

/** What a plugin brings, by kind. Nothing for a skill. */
export function contentsOf({ plugin }: VettedSkill): [string, string][] {
  if (!plugin) return [];
  const { components, skills, absentSkills } = plugin;
  const rows = componentRows(components);
  rows.push(["skills", skills.length > 0 ? `${skills.length}, each vetted on its own` : "none"]);
  if (absentSkills.length > 0)
    rows.push(["skills not in the source", oneLine(absentSkills.join(", "))]);
  return rows;
}

/** Its class and why, without saying the class twice. */
export function trustOf({ name, trust, reason }: VettedSkill): string {
  return reason.startsWith(`${name} is ${trust}`)
    ? reason.slice(`${name} is `.length)
    : `${trust}. ${reason}`;
}

/** The change to show in place of a whole report, if the approved bytes are at hand to compare. */
export function changeToShow({ changes }: VettedSkill, { full }: VetRun): Comparison | null {
  return !full && changes?.files ? changes : null;
}

/** The old findings that belong beside a change: what was accepted, and what blocks or fails the run. */
export function carriedOver(skill: VettedSkill, run: VetRun): WeighedFinding[] {
  const change = changeToShow(skill, run);
  if (!change) return [];
  const matters = ({ severity, accepted, notAccepted }: WeighedFinding): boolean =>
    Boolean(accepted ?? notAccepted) || severity === "block" || run.failing.includes(severity);
  return skill.findings.filter((one) => matters(one) && !change.findings.includes(one));
}

/** In a large batch a pass gets one line, unless some of its code was not read. */
export function isShownInFull(skill: VettedSkill, { skills, full }: VetRun): boolean {
  return (
    full ||
    skills.length <= 5 ||
    skill.verdict !== "pass" ||
    skill.capabilitiesIncomplete === true ||
    skill.changes !== null ||
    skill.trust === "blacklisted"
  );
}

export function worstFirst(skills: readonly VettedSkill[]): VettedSkill[] {
  return ["block", "review", "accepted", "pass"].flatMap((label) =>
    skills.filter((skill) => verdictLabel(skill) === label),
  );
}
