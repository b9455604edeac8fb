import type { Skill } from "@skillberth/library";
import type { Context, Outcome } from "../cli/command.js";
import { warnOfSkipped, withLibrary, withShortPaths } from "../cli/library.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

const MAX_SHOWN = 10;

export function run(_input: object, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const catalogue = await library.read();
    const { skills, loads, since, byAgent, ...groups } = catalogue.stats();
    const { skipped } = catalogue;
    warnOfSkipped(context, skipped);

    const brief = Object.entries(groups).map(([group, members]) => [
      group,
      members.map(({ name, entry, loads, lastLoad, reason }) => ({
        name,
        entry,
        loads,
        lastLoad,
        reason,
      })),
    ]);
    const use = ({ loads, lastLoad }: Skill): string =>
      `${plural(loads, "load")}, last on ${lastLoad?.slice(0, 10)}`;
    const place = ({ entry }: Skill): string => oneLine(context.display(entry));
    const fault = (skill: Skill): string =>
      `${place(skill)}: ${withShortPaths(context, skill.reason)}`;
    return {
      data: { skills, loads, since, byAgent, ...Object.fromEntries(brief), skipped },
      text: [
        `${plural(skills, "skill")}, ${plural(loads, "load")}${since ? ` since ${since.slice(0, 10)}` : ""}.`,
        ...table(
          Object.entries(byAgent).map(([id, n]) => [oneLine(id), plural(n, "load")]),
          "  ",
        ),
        ...section("Most used", groups.mostUsed, use),
        ...section("Never used", groups.neverUsed, place),
        ...section("Unreadable", groups.unreadable, fault),
        ...section("Shadowed", groups.shadowed, fault),
      ],
    };
  });
}

function section(
  title: string,
  skills: readonly Skill[],
  detail: (skill: Skill) => string,
): string[] {
  if (skills.length === 0) return [];
  const rows = skills.slice(0, MAX_SHOWN).map((skill) => [oneLine(skill.name, 48), detail(skill)]);
  const more =
    skills.length > rows.length
      ? [`  and ${skills.length - rows.length} more; --json lists all`]
      : [];
  return ["", style.bold(`${title} (${skills.length})`), ...table(rows, "  "), ...more];
}
