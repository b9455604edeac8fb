import { dirname } from "node:path";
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
import { shortSource, stateWord, trustWord } from "../cli/standing.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface Input
  extends Pick<Filter, "category" | "tag" | "distribution" | "state" | "status" | "source"> {
  global?: boolean;
  project?: boolean;
  agent?: string[];
  type?: string;
  size?: boolean;
}

const NAME_WIDTH = 48;
const SOURCE_WIDTH = 32;
const DESCRIPTION_WIDTH = 60;
/** The states that a pull leaves. */
const PULLED = ["stale", "missing", "removed"];

export function run(input: Input, context: Context): Promise<Outcome> {
  const { global = false, project = false, agent: agents, size, type: typed, ...filter } = input;
  const scope = global === project ? undefined : global ? "user" : "project";
  const type = parseType(typed);

  return withLibrary(context, async (library) => {
    const catalogue = await library.read();
    const skills = catalogue.list({ ...filter, scope, type, agents, absent: true });
    if (size) for (const skill of skills) skill.size = sizeOf(skill);
    warnOfSkipped(context, catalogue.skipped);

    return {
      data: {
        skills: skills.map(summaryOf),
        counts: countsOf(skills.filter(({ state }) => state !== "missing")),
        skipped: catalogue.skipped,
      },
      text: () =>
        skills.length > 0
          ? [...sections(catalogue, skills, context), footer(skills)]
          : nothing(catalogue),
    };
  });
}

function countsOf(skills: readonly Skill[]): Record<string, number> {
  const counts = SKILL_TYPES.map((type) => [type, skills.filter((it) => it.type === type).length]);
  return Object.fromEntries(counts.filter(([, count]) => count !== 0));
}

function sections({ roots }: Catalogue, skills: readonly Skill[], context: Context): string[] {
  const keyOf = (root: string, plugin: string | null): string => `${root}\0${plugin}`;
  const groups = new Map(roots.map(({ path, plugin }) => [keyOf(path, plugin), [] as Skill[]]));
  for (const skill of skills) {
    const key = keyOf(skill.root, skill.plugin);
    // A missing skill's root may be missing too.
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(skill);
  }
  return [...groups.values()].flatMap((within) => {
    const [first] = within;
    if (!first) return [];
    const title = first.plugin ? `plugin ${first.plugin}` : context.display(first.root);
    const rows = within.map((skill) => row(skill, context));
    return [
      `${style.bold(oneLine(title))} ${style.dim(`(${first.scope})`)}`,
      ...table(rows, "  "),
      "",
    ];
  });
}

function row(skill: Skill, context: Context): string[] {
  const { name, version, type, size, loads, warnings, state, trust, source } = skill;
  const facts = [
    type === "skill" ? "" : type,
    oneLine(version ?? "", 20),
    size === undefined ? "" : size === null ? "size unknown" : formatBytes(size),
    loads > 0 ? plural(loads, "use") : "",
    warnings.length > 0 && !skill.broken ? plural(warnings.length, "warning") : "",
  ];
  // The heading says where those come from.
  const isLocal = state === "own" || skill.plugin !== null;
  return [
    oneLine(name, NAME_WIDTH),
    facts.filter(Boolean).join(", "),
    stateWord(state),
    trustWord(trust),
    isLocal ? "" : oneLine(shortSource(source), SOURCE_WIDTH),
    remark(skill, context),
  ];
}

function remark(skill: Skill, context: Context): string {
  const { broken, shadowedBy, copyOf, behind, active, reason, description, source } = skill;
  if (broken) return style.red(`broken: ${withShortPaths(context, reason)}`);
  if (behind) return style.yellow(oneLine(`behind its own skill ${source?.path}; update it`));
  if (shadowedBy) return style.yellow(oneLine(`shadowed by ${context.display(shadowedBy)}`));
  if (copyOf) return style.dim(oneLine(`a copy of ${context.display(dirname(copyOf))}`));
  if (skill.buildOf)
    return style.dim(oneLine(`another build of ${context.display(dirname(skill.buildOf))}`));
  if (!active) return style.dim("inactive");
  return oneLine(description?.slice(0, 2 * DESCRIPTION_WIDTH) ?? "", DESCRIPTION_WIDTH);
}

function footer(listed: readonly Skill[]): string {
  // A copy counts with its original, and a missing one with whatever has its name.
  const keyOf = ({ name, entry, shadowed, broken }: Skill): string =>
    shadowed || broken ? entry : name;
  const skills = [...new Map(listed.toReversed().map((it) => [keyOf(it), it])).values()];
  const types = Object.entries(countsOf(skills)).map(([type, count]) => `${type} ${count}`);
  const places = listed.length > skills.length ? ` in ${listed.length} places` : "";

  const tally = (word: string, test: (skill: Skill) => boolean): string => {
    const count = listed.filter(test).length;
    return count > 0 ? `; ${count} ${word}` : "";
  };
  const states = ["edited", ...PULLED].map((word) => tally(word, ({ state }) => state === word));
  const faults = (["shadowed", "broken"] as const).map((word) => tally(word, (it) => it[word]));
  const hints = [
    listed.some(({ state }) => PULLED.includes(state ?? "")) &&
      " `skillberth install` makes the folders what the lock says.",
    listed.some(({ warnings }) => warnings.length > 0) &&
      " `skillberth show <name>` gives a skill's warnings.",
  ];
  const counts = `${plural(skills.length, "skill")} (${types.join(", ")})${places}`;
  return `${counts}${[...states, ...faults].join("")}.${hints.filter(Boolean).join("")}`;
}

function nothing({ skills }: Catalogue): string {
  return skills.length > 0
    ? `No skill matches; there ${skills.length === 1 ? "is" : "are"} ${skills.length} in all.`
    : "No skills found. Add one with `skillberth create <name>` or `skillberth install <source>`.";
}
