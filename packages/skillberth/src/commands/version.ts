// Local against central: `version` for one skill or tool in full, `outdated` for what is installed.

import { requireTool } from "@skillberth/export";
import { checkInstalled, type InstalledStatus } from "@skillberth/install";
import {
  checkToolVersion,
  checkVersion,
  describeInstalled,
  type VersionCheck,
} from "@skillberth/library";
import { commandLine, next, SkillberthError } from "@skillberth/schema";
import type { VersionStatus } from "@skillberth/versions";
import { type Scope, scopeFor } from "@skillberth/workspace";
import { optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";
import { ownNameOf } from "../cli/own-name.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface VersionInput {
  name: string;
  registry?: string;
  tool?: boolean;
  installed?: boolean;
  global?: boolean;
}

interface OutdatedInput extends PlanFlags {
  names: string[];
  check?: boolean;
}

const NEWEST: Record<VersionStatus, "local" | "central" | "same" | null> = {
  current: "same",
  behind: "central",
  ahead: "local",
  edited: "local",
  unpublished: "local",
  diverged: null,
  unknown: null,
};

const LOCAL_SIDE = { own: "as it would be exported", installed: "installed", tool: "in tools/" };

export async function version(input: VersionInput, context: Context): Promise<Outcome> {
  const { catchup, error, ...facts } = await checkNamed(input, context);
  const { name, kind, status, local, central, source, newer, yanked } = facts;
  const command = catchup.step ? commandLine(catchup.step) : null;
  if (yanked) context.warn(oneLine(`${name}@${local} was yanked: ${yanked}`));

  const absent = status === "unknown" ? "?" : status === "unpublished" ? "none" : "no version";
  const sides = [
    ["local", oneLine(local ?? "no version"), style.dim(LOCAL_SIDE[kind])],
    ["central", oneLine(central ?? absent), style.dim(oneLine(source ?? ""))],
  ];
  return {
    data: { ...facts, newest: NEWEST[status], command },
    text: [
      `${style.bold(oneLine(name))}: ${(status === "current" ? style.green : style.yellow)(status)}`,
      ...table(sides, "  "),
      ...newer.flatMap(({ version, changes }) =>
        changes ? [`  new in ${version}`, ...changes.split("\n").map((line) => `    ${line}`)] : [],
      ),
      catchup.says,
      ...(command ? [`  ${oneLine(command)}`] : []),
    ],
    error: (status === "unknown" && error) || undefined,
  };
}

function checkNamed(input: VersionInput, context: Context): Promise<VersionCheck> {
  const { workspace, interactive } = context;
  const { registry, global, installed: installedOnly } = input;
  const scope = scopeFor(workspace, global);
  const name = ownNameOf(input.name, scope, context);
  return input.tool
    ? checkToolVersion(workspace, scope, requireTool(scope, name), { registry, interactive })
    : checkVersion(workspace, name, { registry, interactive, global, installedOnly });
}

export async function outdated(input: OutdatedInput, context: Context): Promise<Outcome> {
  const options = optionsFrom(input, context);
  const skills = await checkInstalled({ ...options, names: input.names });
  const notable = skills.filter(({ status, missing }) => status !== "current" || missing);
  const rows = notable.map((skill) => {
    const check = describeInstalled(options.workspace, options.scope, skill, input);
    return [
      style.bold(oneLine(skill.name)),
      oneLine(skill.local ?? "-"),
      oneLine(skill.central ?? "-"),
      isBehind(skill) ? style.yellow(skill.status) : skill.status,
      style.dim(oneLine(remarkOn(skill, check, options.scope))),
    ];
  });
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

/** What the row's status does not say, and the step that `version` would give. */
function remarkOn(skill: InstalledStatus, { catchup }: VersionCheck, scope: Scope): string {
  if (skill.error) return skill.error.message;
  if (skill.disabled) return skill.yanked ? `disabled; ${yankNote(skill)}` : "disabled";
  const step = skill.missing ? next("install-locked", { scope }) : catchup.step;
  return [factOf(skill), step && `\`${commandLine(step)}\``].filter(Boolean).join("; ");
}

function factOf(skill: InstalledStatus): string | null {
  if (skill.yanked) return yankNote(skill);
  if (skill.missing) return "a folder is gone";
  if (skill.pinned) return "pinned";
  if (skill.status === "edited") return "changed only here";
  if (!isBehind(skill)) return "its source has a lower version";
  if (skill.outOfRange) return "outside its range";
  if (skill.status === "diverged") return "changed on both sides";
  return skill.local === skill.central ? "its content changed" : null;
}

function yankNote({ local, yanked }: InstalledStatus): string {
  return `${local} was yanked: ${yanked}`;
}
