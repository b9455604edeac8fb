import { type GuardPlan, type RefusedSkill, withShortHookLines } from "@skillberth/guard";
import { diffText } from "@skillberth/versions";
import type { Context } from "../../cli/command.js";
import { hunkLines } from "../../cli/diff.js";
import { withShortPaths } from "../../cli/library.js";
import { confirm } from "../../cli/prompts.js";
import { oneLine, plural, style } from "../../cli/terminal.js";

const MAX_SHOWN = 20;
const SHORTENED =
  "Each … stands for shell code that finds skillberth and sets it a deadline. --dry-run shows it in full.";

export function changeLines({ changes }: GuardPlan, context: Context): string[] {
  const whole = changes.flatMap(({ path, before, after }) => [
    `${style.bold(oneLine(context.display(path)))} (${actionOf(before, after)})`,
    ...hunkLines(diffText(before ?? "", after ?? "")),
  ]);
  const short = whole.map(withShortHookLines);
  const isShorter = short.some((line, index) => line !== whole[index]);
  return isShorter && !context.dryRun ? [...short, style.dim(SHORTENED)] : whole;
}

/** The files' whole texts are left out, since settings may hold secrets. */
export function planData({ scope, agents, changes, switchedOff }: GuardPlan): object {
  const files = changes.map(({ path, before, after }) => ({
    path,
    change: actionOf(before, after),
    hunks: diffText(before ?? "", after ?? ""),
  }));
  return { scope: scope.kind, agents, changes: files, switchedOff };
}

export function refusedLines(refused: readonly RefusedSkill[], context: Context): string[] {
  if (refused.length === 0) return ["No skill here would be refused today."];
  const more = refused.length - MAX_SHOWN;
  return [
    style.bold(`${plural(refused.length, "skill")} would be refused today`),
    ...refused
      .slice(0, MAX_SHOWN)
      .map(
        ({ path, reason }) =>
          `  ${oneLine(context.display(path))}: ${withShortPaths(context, reason)}`,
      ),
    ...(more > 0 ? [`  and ${more} more; --json lists all`] : []),
    "`skillberth guard check <path>` says how to settle one.",
  ];
}

/** Whether to write. A person sees `preview` first, which is then taken out of it. */
export async function agreed(
  plan: GuardPlan,
  preview: string[],
  context: Context,
): Promise<boolean> {
  if (context.dryRun) return false;
  if (!context.interactive || context.yes || plan.changes.length === 0) return true;
  context.note(preview.splice(0).join("\n"));
  return confirm(context, `Change ${plural(plan.changes.length, "file")}?`);
}

function actionOf(before: string | null, after: string | null): string {
  if (before === null) return "added";
  return after === null ? "removed" : "modified";
}
