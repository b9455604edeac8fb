import { type GuardStatus, guardStatus, type HookStatus } from "@skillberth/guard";
import type { Context, Outcome } from "../../cli/command.js";
import { oneLine, plural, style, table } from "../../cli/terminal.js";
import { refusedLines } from "./wording.js";

export async function run(
  { agent: agents, global }: { agent?: string[]; global?: boolean },
  context: Context,
): Promise<Outcome> {
  const status = await guardStatus(context.workspace, { agents, global, dryRun: context.dryRun });
  const { hooks, fault, refused, passed } = status;
  const text = (): string[] => [
    ...hooks.flatMap((hook) => hookLines(hook, context)),
    ...(hooks.length === 0
      ? ["No agent is guarded. Use `skillberth guard install -a <agent>`."]
      : []),
    ...(fault ? [`${style.red("Every skill is refused.")} ${oneLine(fault)}`] : []),
    ...(hooks.length > 0 && !fault ? refusedLines(refused, context) : []),
    ...recordedLines(status, context),
  ];
  return { data: status, text, problems: !passed };
}

function hookLines(hook: HookStatus, context: Context): string[] {
  const { agent, file, mode, wouldRun, problems, caveat } = hook;
  let state = style.yellow("not guarded");
  if (file) state = wouldRun ? style.green("the hook runs") : style.red("the hook is not working");
  const where = file ? ` (${oneLine(context.display(file))})` : "";
  return [
    `${style.bold(agent)}: ${state}${wouldRun && mode === "warn" ? ", and only warns" : ""}${where}`,
    ...problems.map(({ reason, remedy }) => `  ${oneLine(`${reason} ${remedy}`)}`),
    ...(caveat ? [`  ${style.dim(caveat)}`] : []),
  ];
}

function recordedLines({ recorded }: GuardStatus, context: Context): string[] {
  const rows = recorded.map(({ outcome, agent, path, times, last }) => [
    oneLine(context.display(path)),
    oneLine(agent),
    `${outcome} ${plural(times, "time")}, last on ${last.slice(0, 10)}`,
  ]);
  return rows.length > 0 ? [style.bold("Recorded on this machine"), ...table(rows, "  ")] : [];
}
