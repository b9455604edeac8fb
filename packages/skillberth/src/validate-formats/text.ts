import type { ValidatedSkill } from "@skillberth/library";
import type { Diagnostic, Severity } from "@skillberth/schema";
import { groupBy } from "@skillberth/schema";
import type { Context } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { oneLine, plural, style } from "../cli/terminal.js";

const REPEATS_SHOWN = 5;
/** The gravest come last, where a terminal leaves them in sight. */
const ORDER: readonly Severity[] = ["info", "warning", "error"];

interface Repeat {
  diagnostic: Diagnostic;
  skill: ValidatedSkill;
}

/** Diagnostics of one kind stand together, above their one remedy. No error is ever folded away. */
export function validationLines(
  skills: readonly ValidatedSkill[],
  full: boolean,
  context: Context,
): string[] {
  const repeats = skills.flatMap((skill) =>
    skill.diagnostics.map((diagnostic) => ({ diagnostic, skill })),
  );
  const groups = groupBy(repeats, ({ diagnostic: it }) => `${it.severity} ${it.code} ${it.remedy}`);
  return [
    ...skills.flatMap((skill) => repairLines(skill, context)),
    ...(full ? skills.flatMap((skill) => mutedLines(skill, context)) : []),
    ...ORDER.flatMap((severity) =>
      [...groups.values()]
        .filter(([first]) => first?.diagnostic.severity === severity)
        .flatMap((group) => groupLines(group, full || severity === "error", context)),
    ),
  ];
}

function groupLines(group: readonly Repeat[], isWhole: boolean, { display }: Context): string[] {
  const count = isWhole || group.length <= REPEATS_SHOWN + 1 ? group.length : REPEATS_SHOWN;
  const shown = group
    .slice(0, count)
    .map(({ diagnostic, skill }) => diagnosticLines(diagnostic, display(skill.folder)));
  const rest = group.slice(count);
  const where = plural(new Set(rest.map(({ skill }) => skill)).size, "skill");
  return [
    ...shown.flatMap((lines) => lines.slice(0, 1)),
    ...(rest.length > 0
      ? [`  and ${rest.length} more like these in ${where}; --full lists all`]
      : []),
    ...(shown[0]?.slice(1) ?? []),
  ];
}

function repairLines(skill: ValidatedSkill, { display, dryRun }: Context): string[] {
  const { path, name, formerName, fixed = [] } = skill;
  const renaming = formerName ? oneLine(`: ${formerName} becomes ${name}`) : "";
  const verb = style.green(dryRun ? "would fix" : "fixed");
  return fixed.length > 0
    ? [`${oneLine(display(path))} ${verb} ${fixed.join(", ")}${renaming}`]
    : [];
}

function mutedLines({ folder, muted = [] }: ValidatedSkill, { display }: Context): string[] {
  return muted.flatMap((one) =>
    diagnosticLines({ ...one, severity: "info", remedy: `Muted: ${one.reason}` }, display(folder)),
  );
}

export function summaryOf(skills: readonly ValidatedSkill[], profile: string): string {
  const all = skills.flatMap(({ diagnostics }) => diagnostics);
  const count = (wanted: Severity): string =>
    plural(all.filter(({ severity }) => severity === wanted).length, wanted);
  const muted = skills.flatMap((skill) => skill.muted ?? []).length;
  const tally = [count("error"), count("warning"), ...(muted > 0 ? [`${muted} muted`] : [])];
  return `Checked ${plural(skills.length, "skill")} against the ${profile} profile: ${tally.join(", ")}.`;
}
