import {
  type AddedSkill,
  checkSources,
  describeMove,
  type InstalledStatus,
  planUpdate,
  type SourcesStatus,
} from "@skillberth/install";
import { describeInstalled, type VersionCheck } from "@skillberth/library";
import { describeWait } from "@skillberth/review";
import { commandLine, type NextStep, next, SkillberthError } from "@skillberth/schema";
import { describeDeprecation } from "@skillberth/versions";
import type { Scope, Workspace } from "@skillberth/workspace";
import { optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";
import { versionLabel } from "../cli/plan-lines.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";
import { updateMarkdown } from "../formats/update.js";

interface Input extends PlanFlags {
  names: string[];
  source?: string;
  check?: boolean;
  format?: string;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const options = { ...optionsFrom(input, context), source: input.source };
  const found = await checkSources({ ...options, names: input.names });
  const { skills, added, sets, warnings } = found;
  if (!context.json) for (const warning of warnings) context.warn(warning);

  const unknown = skills.filter(({ status }) => status === "unknown");
  const cause = unknown[0]?.error;
  const message = `The status of ${plural(unknown.length, "skill")} is unknown. ${cause?.message}`;
  const isOwed = (skill: InstalledStatus): boolean => isBehind(skill) && !skill.pinned;
  const hasNews = sets.length > 0 || added.some(({ waiting }) => !waiting);
  const isMarkdown = input.format === "markdown" && !context.json;
  // What `update --latest` would do, which has the diffs that a status lacks.
  const preview = { ...options, latest: true, dryRun: true };
  return {
    data: found,
    text: isMarkdown
      ? updateMarkdown(await planUpdate(input.names, preview))
      : linesOf(found, options),
    verbatim: isMarkdown,
    problems: input.check && (skills.some(isOwed) || hasNews),
    error: cause ? new SkillberthError({ ...cause, kind: "unsafe", message }) : undefined,
  };
}

function linesOf(
  { skills, added, sets }: SourcesStatus,
  { workspace, scope, registry }: { workspace: Workspace; scope: Scope; registry?: string },
): string[] {
  const notable = skills.filter(isNotable);
  const rows = notable.map((skill) => {
    const { name, local, central, tags, status, deleted } = skill;
    const check = describeInstalled(workspace, scope, skill, { registry });
    const word = deleted && status === "unpublished" ? "deleted" : status;
    return [
      style.bold(oneLine(name)),
      oneLine(versionLabel(local, tags?.local) ?? "-"),
      oneLine(versionLabel(central, tags?.central) ?? "-"),
      isBehind(skill) ? style.yellow(word) : word,
      style.dim(oneLine(remarkOn(skill, check, scope))),
    ];
  });
  rows.push(...added.map((skill) => addedRow(skill, scope)));
  const current = skills.length - notable.length;
  return [
    ...(rows.length > 0 ? table([["skill", "here", "source", "status"], ...rows]) : []),
    ...sets.map(({ name, location, wanted, dropped }) => {
      const facts = [
        wanted.length > 0 && `wants ${wanted.join(", ")}`,
        dropped.length > 0 && `has dropped ${dropped.join(", ")}`,
      ];
      const step = quoted(next("install-locked", { scope }));
      return oneLine(
        `The set ${name} (${location}) ${facts.filter(Boolean).join(", and ")}; ${step}`,
      );
    }),
    ...(current > 0 ? [`${plural(current, "skill is", "skills are")} current.`] : []),
    ...(skills.length === 0 ? ["No skills are installed here."] : []),
  ];
}

function addedRow(
  { name, version, source, outOfRange, waiting }: AddedSkill,
  scope: Scope,
): string[] {
  const step = waiting
    ? describeWait(waiting)
    : quoted(next("update", { scope, latest: outOfRange }));
  const remark = `added upstream, at ${source.location}; ${step}`;
  return [
    style.bold(oneLine(name)),
    "-",
    oneLine(version ?? "-"),
    style.yellow("new"),
    style.dim(oneLine(remark)),
  ];
}

function isNotable({
  status,
  missing,
  movedTag,
  waiting,
  deleted,
  tags,
  yanked,
  deprecated,
}: InstalledStatus): boolean {
  if (yanked || deprecated) return true;
  const hasNewerTag = tags && tags.local !== tags.central;
  return status !== "current" || Boolean(missing || movedTag || waiting || deleted || hasNewerTag);
}

function isBehind({ status }: InstalledStatus): boolean {
  return status === "behind" || status === "diverged";
}

/** What the row's status does not say, and the step that `version` would give. */
function remarkOn(skill: InstalledStatus, { catchup }: VersionCheck, scope: Scope): string {
  const { name, error, deleted, movedTag, waiting } = skill;
  const it = { subject: name, scope };
  const ways = [next("remove", it), next("pin", it)].map(quoted).join(" or ");
  if (deleted && error) return `deleted upstream; ${skill.pinned ? "pinned" : ways}`;
  const deprecation = skill.deprecated && describeDeprecation(skill.deprecated);
  if (error) return [error.message, deprecation].filter(Boolean).join("; ");
  if (skill.disabled) return skill.yanked ? `disabled; ${yankNote(skill)}` : "disabled";
  const step = skill.missing ? next("install-locked", { scope }) : catchup.step;
  const facts = [
    movedTag && describeMove(movedTag).replace(/^T(.*)\.$/, "t$1"),
    factOf(skill),
    deprecation,
    deleted && `deleted upstream in the highest tag${skill.pinned ? "" : `; ${ways}`}`,
    waiting && describeWait(waiting),
  ];
  return [...facts, step && quoted(step)].filter(Boolean).join("; ");
}

function factOf(skill: InstalledStatus): string | null {
  const { status, tags } = skill;
  const hasNewerTag = tags && tags.local !== tags.central;
  if (skill.yanked) return yankNote(skill);
  if (skill.missing) return "a folder is gone";
  if (skill.pinned) return "pinned";
  if (status === "current") return hasNewerTag ? "the newer tag has the same content" : null;
  if (status === "edited") return "changed only here";
  if (!isBehind(skill)) return "its source has a lower version";
  if (skill.outOfRange)
    return skill.set ? `outside the range that ${skill.set} gives` : "outside its range";
  if (status === "diverged") return "changed on both sides";
  return skill.local === skill.central && !hasNewerTag ? "its content changed" : null;
}

function yankNote({ local, yanked }: InstalledStatus): string {
  return `${local} was yanked: ${yanked}`;
}

function quoted(step: NextStep): string {
  return `\`${commandLine(step)}\``;
}
