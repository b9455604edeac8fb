import type { Audit, AuditedPlugin, AuditedSkill, AuditIssue } from "@skillberth/review";
import { describeSource } from "@skillberth/standing";
import type { Context } from "../cli/command.js";
import { plural } from "../cli/terminal.js";

export type Unit = AuditedSkill | AuditedPlugin;

/** All that one `audit` found, and where. Every format is made from this. */
export type AuditRun = Audit & Pick<Context, "workspace" | "display">;

export function unitsOf({ skills, plugins }: Audit): Unit[] {
  return [...skills, ...plugins];
}

export function isPlugin(unit: Unit): unit is AuditedPlugin {
  return "key" in unit;
}

export function hasProblem({ issues }: Unit): boolean {
  return issues.some(({ severity }) => severity === "problem");
}

/** Those whose review of the bytes found counts. */
export function reviewersOf({ reviews }: Unit): string[] {
  return [...new Set(reviews.filter(({ doubt }) => !doubt).map(({ by }) => by))];
}

export function sourceOf({ source }: Unit): string | null {
  return source && describeSource(source);
}

export function commitOf({ source }: Unit): string | undefined {
  return source?.kind === "git" ? source.resolved : undefined;
}

export function skippedLines({ skipped, display }: AuditRun): string[] {
  return skipped.map(({ path, reason }) => `Skipped in ${display(path)}: ${reason}`);
}

export function summaryOf(audit: Audit): string {
  const { skills, plugins, issues, skipped } = audit;
  const all = [...issues, ...unitsOf(audit).flatMap((unit) => unit.issues)];
  const count = (wanted: AuditIssue["severity"]): string =>
    plural(all.filter(({ severity }) => severity === wanted).length, wanted);
  const managed = skills.filter((skill) => skill.managed).length;
  const unread = skipped.length > 0 ? `, ${plural(skipped.length, "path")} skipped` : "";
  const besides = plugins.length > 0 ? `, and ${plural(plugins.length, "plugin")}` : "";
  return `Checked ${countOf(skills)}, ${managed} of them in a lock${besides}: ${count("problem")}, ${count("notice")}${unread}.`;
}

/** An audit lists each agent's copy by itself. */
function countOf(copies: readonly AuditedSkill[]): string {
  const distinct = new Set(copies.map(({ name, digest }) => `${name} ${digest}`)).size;
  const skills = plural(distinct, "skill");
  return distinct < copies.length ? `${copies.length} copies of ${skills}` : skills;
}
