import type { Sighting } from "@skillberth/discover";
import type { Context } from "./command.js";
import { withShortPaths } from "./library.js";
import { oneLine, style } from "./terminal.js";

const COLOURS: Record<Sighting["status"], (text: string) => string> = {
  seen: style.green,
  limited: style.green,
  degraded: style.yellow,
  shadowed: style.yellow,
  disabled: style.yellow,
  broken: style.red,
  misplaced: style.red,
};

export function sightingLines(
  { status, path, reason, remedy }: Omit<Sighting, "name" | "tokens" | "skill">,
  context: Context,
): string[] {
  return [
    `  ${COLOURS[status](status)} ${oneLine(context.display(path))}`,
    ...(reason ? [`    ${withShortPaths(context, reason)}`] : []),
    ...(remedy ? [`    ${style.dim(withShortPaths(context, remedy))}`] : []),
  ];
}

/** For `--json`: `list` and `show` give the skill itself. */
export function withoutSkill({ skill: _, ...sighting }: Sighting): object {
  return sighting;
}
