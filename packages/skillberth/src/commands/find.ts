import { type Findings, type FoundSkill, findInCatalogues } from "@skillberth/install";
import { labelOf } from "@skillberth/review";
import { commandLine, hintOf, next, type SkillberthError, unsafe, usage } from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";
import { cancelled, optionsFrom } from "../cli/carry-out.js";
import { PRESENCE_WORDS } from "../cli/choosers.js";
import type { Context, Outcome } from "../cli/command.js";
import { chooseOne, isConversation, unlessCancelled } from "../cli/prompts.js";
import { oneLine, plural, style } from "../cli/terminal.js";

interface Input {
  terms: string[];
  source?: string[];
  limit: number;
  global?: boolean;
  registry?: string;
  offline?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const options = { ...optionsFrom(input, context), sources: input.source };
  const found = await findInCatalogues(input.terms.join(" "), options);
  if (found.searched.length === 0) {
    throw usage(
      "nowhere-to-search",
      "No registry, set or marketplace is configured, and there is no central index.",
      'Name a place with --source owner/repo, or list some in .skillberth/config.json, as "marketplaces": ["owner/repo"].',
    );
  }
  const misses = found.unread.map(
    ({ catalogue, error }) => `${catalogue} was not searched: ${error.message}`,
  );
  if (!context.json) for (const text of [...found.warnings, ...misses]) context.warn(text);

  if (isConversation(context) && input.terms.length === 0 && found.skills.length > 0) {
    const skill = await unlessCancelled(pick(found.skills));
    return skill ? install(skill, input, context) : cancelled();
  }
  const skills = found.skills.slice(0, input.limit || undefined);
  return {
    data: { ...found, skills, total: found.skills.length },
    text: () => linesOf(skills, found, options.scope),
    error: errorOf(found),
  };
}

function pick(skills: readonly FoundSkill[]): Promise<FoundSkill> {
  const items = skills.map((skill) => ({
    value: skill,
    label: skill.name,
    hint: skill.description ?? "",
    badge: badgeOf(skill),
    group: skill.catalogue,
  }));
  return chooseOne("Install which?", items);
}

async function install(
  { install: { source, skill, registry } }: FoundSkill,
  { global, offline }: Input,
  context: Context,
): Promise<Outcome> {
  const command = await import("./install.js");
  return command.run(
    { source, skill: skill ? [skill] : undefined, registry, global, offline },
    context,
  );
}

function linesOf(
  shown: readonly FoundSkill[],
  { skills, searched }: Findings,
  scope: Scope,
): string[] {
  if (skills.length === 0) return [oneLine(`No skill matches in ${searched.join(", ")}.`)];
  const more = skills.length - shown.length;
  return [
    ...shown.flatMap((found) => {
      const { name, version, description, install } = found;
      const { source, ...rest } = install;
      const step = next("install", { subject: labelOf(source), ...rest, scope });
      const facts = [version && oneLine(version, 20), badgeOf(found)].filter(Boolean).join(", ");
      return [
        style.bold(oneLine(name, 60)) + (facts && ` (${facts})`),
        ...(description ? [`  ${oneLine(description, 77)}`] : []),
        `  ${style.dim(oneLine(commandLine(step)))}`,
      ];
    }),
    ...(more > 0 ? [`${plural(more, "more match", "more matches")}; --limit 0 shows all.`] : []),
  ];
}

function badgeOf({ kind, presence }: FoundSkill): string | undefined {
  return kind === "plugin" ? kind : presence && PRESENCE_WORDS[presence];
}

function errorOf({ unread }: Findings): SkillberthError | undefined {
  const cause = unread[0]?.error;
  const message = `${plural(unread.length, "place")} could not be searched, so skills may be missing.`;
  return cause && unsafe(cause.code, message, hintOf(cause));
}
