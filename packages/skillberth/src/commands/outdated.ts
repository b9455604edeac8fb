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
    style.dim(oneLine(remarkOn(skill, input.global ? " -g" : ""))),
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

function remarkOn(skill: InstalledStatus, global: string): string {
  const command = (words: string): string => `\`skillberth ${words}${global}\``;
  if (skill.error) return skill.error.message;
  if (skill.yanked) return `${skill.local} was yanked: ${skill.yanked}`;
  if (skill.missing) return `a folder is gone; ${command("install")} restores it`;
  if (skill.pinned || skill.disabled) return skill.pinned ? "pinned" : "disabled";
  if (skill.status === "edited") return `changed only here; ${command("diff <name>")} shows how`;
  if (!isBehind(skill)) return "its source has a lower version";
  if (skill.outOfRange) return `outside its range; ${command("update --latest")} takes it`;
  if (skill.status === "diverged") return `changed on both sides; ${command("update")} merges them`;
  const isSameNumber = skill.local === skill.central;
  return `${isSameNumber ? "its content changed; " : ""}${command("update")} takes it`;
}
