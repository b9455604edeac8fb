import { checkInstalled, type InstalledStatus } from "@skillberth/install";
import { SkillberthError } from "@skillberth/schema";
import { optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface Input extends PlanFlags {
  names: string[];
  check?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const skills = await checkInstalled({ ...optionsFrom(input, context), names: input.names });
  const notable = skills.filter(({ status, missing }) => status !== "current" || missing);
  const rows = notable.map((skill) => [
    style.bold(oneLine(skill.name)),
    oneLine(skill.local ?? "-"),
    oneLine(skill.central ?? "-"),
    isBehind(skill) ? style.yellow(skill.status) : skill.status,
    style.dim(oneLine(remarkOn(skill))),
  ]);
  const current = skills.length - notable.length;
  const text = [
    ...(rows.length > 0 ? table([["skill", "here", "source", "status"], ...rows]) : []),
    ...(current > 0 ? [`${plural(current, "skill is", "skills are")} current.`] : []),
    ...(skills.length === 0 ? ["No skills are installed here."] : []),
  ];

  const unknown = skills.filter(({ status }) => status === "unknown");
  const cause = unknown[0]?.error;
  const message = `The status of ${plural(unknown.length, "skill")} is unknown. ${cause?.message}`;
  return {
    data: { skills },
    text,
    problems: input.check && skills.some((skill) => isBehind(skill) && !skill.pinned),
    error: cause ? new SkillberthError({ ...cause, kind: "unsafe", message }) : undefined,
  };
}

function isBehind({ status }: InstalledStatus): boolean {
  return status === "behind" || status === "diverged";
}

function remarkOn(skill: InstalledStatus): string {
  if (skill.error) return skill.error.message;
  if (skill.missing) return "a folder is gone; `skillberth install` restores it";
  if (skill.pinned || skill.disabled) return skill.pinned ? "pinned" : "disabled";
  if (!isBehind(skill)) return "";
  if (skill.outOfRange) return "outside its range; `skillberth update --latest` takes it";
  return `\`skillberth update\` ${skill.status === "diverged" ? "merges" : "takes"} it`;
}
