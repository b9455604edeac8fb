import { sizeOf } from "@skillberth/discover";
import type { Catalogue, Filter, Skill } from "@skillberth/library";
import { formatBytes, SKILL_TYPES } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import {
  parseType,
  summaryOf,
  warnOfSkipped,
  withLibrary,
  withShortPaths,
} from "../cli/library.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface Input extends Pick<Filter, "category" | "tag" | "distribution" | "status"> {
  global?: boolean;
  project?: boolean;
  agent?: string[];
  type?: string;
  size?: boolean;
}

const NAME_WIDTH = 48;
const DESCRIPTION_WIDTH = 80;

export function run(input: Input, context: Context): Promise<Outcome> {
  const {
    global = false,
    project = false,
    agent: agents,
    category,
    tag,
    distribution,
    status,
  } = input;
  const scope = global === project ? undefined : global ? "user" : "project";
  const type = parseType(input.type);

  return withLibrary(context, async (library) => {
    const catalogue = await library.read();
    const skills = catalogue.list({ scope, type, agents, category, tag, distribution, status });
    if (input.size) for (const skill of skills) skill.size = sizeOf(skill);
    warnOfSkipped(context, catalogue.skipped);

    const counts = Object.fromEntries(
      SKILL_TYPES.map(
        (kind) => [kind, skills.filter((skill) => skill.type === kind).length] as const,
      ).filter(([, count]) => count > 0),
    );
    return {
      data: {
        skills: skills.map(summaryOf),
        counts,
        skipped: catalogue.skipped,
      },
      text: () =>
        skills.length > 0
          ? [...sections(catalogue, skills, context), footer(skills, counts)]
          : nothing(catalogue),
    };
  });
}

function sections(catalogue: Catalogue, skills: readonly Skill[], context: Context): string[] {
  return catalogue.roots.flatMap(({ path, scope, plugin }) => {
    const within = skills.filter((skill) => skill.root === path && skill.plugin === plugin);
    if (within.length === 0) return [];
    const title = style.bold(oneLine(plugin ? `plugin ${plugin}` : context.display(path)));
    return [
      `${title} ${style.dim(`(${scope})`)}`,
      ...table(
        within.map((skill) => row(skill, catalogue, context)),
        "  ",
      ),
      "",
    ];
  });
}

function row(skill: Skill, catalogue: Catalogue, context: Context): string[] {
  const { name, version, type, size, loads, warnings } = skill;
  const facts = [
    type === "skill" ? "" : type,
    oneLine(version ?? "", 20),
    size === undefined ? "" : size === null ? "size unknown" : formatBytes(size),
    loads > 0 ? plural(loads, "use") : "",
    warnings.length > 0 && !skill.broken ? plural(warnings.length, "warning") : "",
  ];
  return [
    oneLine(name, NAME_WIDTH),
    facts.filter(Boolean).join(", "),
    remark(skill, catalogue, context),
  ];
}

function remark(
  { name, hash, broken, shadowedBy, active, reason, description }: Skill,
  catalogue: Catalogue,
  context: Context,
): string {
  if (broken) return style.red(`broken: ${withShortPaths(context, reason)}`);
  if (shadowedBy) {
    const text = oneLine(`shadowed by ${context.display(shadowedBy)}`);
    // As when one skill is installed for two agents, which is no cause for alarm.
    return catalogue.find(name)?.hash === hash
      ? style.dim(`${text}, which is identical`)
      : style.yellow(text);
  }
  return active
    ? oneLine(description?.slice(0, 2 * DESCRIPTION_WIDTH) ?? "", DESCRIPTION_WIDTH)
    : style.dim("inactive");
}

function footer(skills: readonly Skill[], counts: Record<string, number>): string {
  const types = Object.entries(counts).map(([type, count]) => `${type} ${count}`);
  const states = (["shadowed", "broken"] as const).flatMap((state) => {
    const count = skills.filter((skill) => skill[state]).length;
    return count > 0 ? `; ${count} ${state}` : [];
  });
  const warned = skills.some(({ warnings }) => warnings.length > 0);
  const hint = warned ? " `skillberth show <name>` gives a skill's warnings." : "";
  return `${plural(skills.length, "skill")} (${types.join(", ")})${states.join("")}.${hint}`;
}

function nothing({ skills }: Catalogue): string {
  return skills.length > 0
    ? `No skill matches; there ${skills.length === 1 ? "is" : "are"} ${skills.length} in all.`
    : "No skills found. Add one with `skillberth create <name>` or `skillberth install <source>`.";
}
