import { type ValidatedSkill, validateSkills } from "@skillberth/library";
import { hasErrors, type Profile, type Severity } from "@skillberth/schema";
import { namingOf } from "../cli/authored.js";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { oneLine, plural, style } from "../cli/terminal.js";
import { keepHeapTight } from "../cli/tuning.js";

interface Input {
  paths: string[];
  profile: Profile | "forge";
  fix?: boolean;
}

export async function run({ paths, profile, fix }: Input, context: Context): Promise<Outcome> {
  let progress: ReturnType<Context["progress"]> | undefined;
  const { skills, skipped, leftAlone } = await validateSkills(context.workspace, {
    ...namingOf(paths, context),
    // The forge profile is the standard one, and rules for the body on top.
    profile: profile === "forge" ? "standard" : profile,
    check: profile === "forge" ? (await import("@skillberth/forge")).checkForgedAt : undefined,
    fix,
    dryRun: context.dryRun,
    onStart(count) {
      keepHeapTight(count);
      progress = context.progress("Validating", count);
    },
    onProgress: ({ name }) => progress?.step(name ?? ""),
  });
  for (const { path, reason } of leftAlone) {
    context.warn(oneLine(`Nothing is fixed in ${context.display(path)}: ${reason}.`));
  }
  return {
    data: { profile, skills, skipped, ...(fix && { leftAlone }) },
    text: () => [...skills.flatMap((skill) => describe(skill, context)), summary(skills, profile)],
    problems: skills.some(({ diagnostics }) => hasErrors(diagnostics)),
  };
}

function describe(
  { path, folder, diagnostics, fixed = [] }: ValidatedSkill,
  context: Context,
): string[] {
  const repairs = `${oneLine(context.display(path))} ${style.green(context.dryRun ? "would fix" : "fixed")} ${fixed.join(", ")}`;
  return [
    ...(fixed.length > 0 ? [repairs] : []),
    ...diagnostics.flatMap((item) => diagnosticLines(item, context.display(folder))),
  ];
}

function summary(results: readonly ValidatedSkill[], profile: string): string {
  const count = (severity: Severity): number =>
    results.flatMap(({ diagnostics }) => diagnostics).filter((item) => item.severity === severity)
      .length;
  const tally = `${plural(count("error"), "error")}, ${plural(count("warning"), "warning")}`;
  return `Checked ${plural(results.length, "skill")} against the ${profile} profile: ${tally}.`;
}
