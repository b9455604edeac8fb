import {
  type Audit,
  type AuditedPlugin,
  type AuditedSkill,
  audit,
  listQuarantine,
  restoreQuarantined,
} from "@skillberth/review";
import { SkillberthError } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import type { Progress } from "../cli/progress.js";
import { trustWord } from "../cli/standing.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface Input {
  strict?: boolean;
  quarantine?: boolean;
  quarantined?: boolean;
  restore?: string;
  global?: boolean;
  offline?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { strict, quarantine, quarantined, restore, global, offline } = input;
  const { workspace, dryRun } = context;
  if ([quarantine, quarantined, restore].filter((flag) => flag !== undefined).length > 1) {
    throw new SkillberthError({
      kind: "usage",
      code: "options-conflict",
      message: "--quarantine, --quarantined and --restore are three different requests.",
      hint: "Give one of them.",
    });
  }
  if (quarantined) return showQuarantine(context);
  if (restore !== undefined) {
    const restored = await restoreQuarantined(workspace, restore, { offline, dryRun });
    const text = restored.map(({ from }) =>
      oneLine(`${dryRun ? "Would restore" : "Restored"} ${context.display(from ?? "")}.`),
    );
    return { data: { restored, dryRun }, text };
  }

  let progress: Progress | undefined;
  const result = await audit(workspace, {
    ...{ strict, quarantine, offline, dryRun },
    scopes: global ? [workspace.user] : undefined,
    onProgress(name, total) {
      progress ??= context.progress("Auditing", total);
      progress.step(name);
    },
  });
  for (const warning of result.warnings) context.warn(oneLine(warning));
  for (const { path, reason } of result.skipped) {
    context.warn(oneLine(`Skipped in ${context.display(path)}: ${reason}`));
  }
  const text = (): string[] => [
    ...[...result.skills, ...result.plugins].flatMap((skill) => describe(skill, context)),
    ...unmanagedLines(result, context),
    ...result.issues.flatMap(({ kind, message, hint }) => [
      `${style.red(kind)} ${oneLine(message)}`,
      `  ${style.dim(oneLine(hint))}`,
    ]),
    summary(result),
  ];
  return { data: { ...result, dryRun }, text, problems: !result.passed };
}

function titleOf(unit: AuditedSkill | AuditedPlugin, context: Context): string {
  return oneLine(context.display(unit.path) + ("key" in unit ? ` (the plugin ${unit.key})` : ""));
}

function describe(unit: AuditedSkill, context: Context): string[] {
  const { issues, quarantined } = unit;
  if (issues.length === 0) return [];
  const lines = issues.flatMap(({ kind, severity, message, hint }) => [
    `  ${(severity === "problem" ? style.red : style.yellow)(kind)} ${oneLine(message)}`,
    ...(quarantined ? [] : [`    ${style.dim(oneLine(hint))}`]),
  ]);
  const moved = context.dryRun
    ? "  Would move it to quarantine."
    : `  Moved to quarantine. \`skillberth audit --restore ${quarantined?.id}\` puts it back.`;
  return [style.bold(titleOf(unit, context)), ...lines, ...(quarantined ? [moved] : [])];
}

/** Nothing is wrong with these, but nobody has vouched for them through the lock either. */
function unmanagedLines({ skills, plugins }: Audit, context: Context): string[] {
  const rows = [...skills, ...plugins]
    .filter(
      ({ state, verdict, issues }) =>
        state === "unmanaged" && verdict && !issues.some(({ severity }) => severity === "problem"),
    )
    .map((unit) => [titleOf(unit, context), trustWord(unit.trust), `verdict ${unit.verdict}`]);
  return rows.length > 0 ? [style.bold("Not installed by Skillberth"), ...table(rows, "  ")] : [];
}

function summary({ skills, plugins, issues, skipped }: Audit): string {
  const all = [...issues, ...[...skills, ...plugins].flatMap((unit) => unit.issues)];
  const count = (severity: string): number =>
    all.filter((issue) => issue.severity === severity).length;
  const managed = skills.filter((skill) => skill.managed).length;
  const tally = `${plural(count("problem"), "problem")}, ${plural(count("notice"), "notice")}`;
  const unread = skipped.length > 0 ? `, ${plural(skipped.length, "path")} skipped` : "";
  const besides = plugins.length > 0 ? `, and ${plural(plugins.length, "plugin")}` : "";
  return `Checked ${plural(skills.length, "skill")}, ${managed} of them in a lock${besides}: ${tally}${unread}.`;
}

function showQuarantine(context: Context): Outcome {
  const quarantined = listQuarantine(context.workspace);
  const lines = quarantined.flatMap(({ id, date, from, path, reason }) => [
    `${style.bold(oneLine(id))} ${date.slice(0, 10)} ${oneLine(from === null ? `kept at ${context.display(path)}` : `from ${context.display(from)}`)}`,
    `  ${style.dim(oneLine(reason))}`,
  ]);
  return { data: { quarantined }, text: lines.length > 0 ? lines : "The quarantine is empty." };
}
