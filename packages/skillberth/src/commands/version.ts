import { findOwnSkill, listOwnSkills } from "@skillberth/discover";
import { checkInstalled } from "@skillberth/install";
import {
  type Comparison,
  compareSkill,
  compareTool,
  type SourceOptions,
} from "@skillberth/registry";
import { closestMatch, SkillberthError } from "@skillberth/schema";
import { describeSource, notOwn, ownershipOf, readLock } from "@skillberth/standing";
import { shellWord } from "@skillberth/trust";
import type { VersionStatus } from "@skillberth/versions";
import { loadConfig, type Scope, scopeFor, scopesOf, withoutSecrets } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { requireTool } from "../cli/general-tool.js";
import { ownNameOf } from "../cli/own-name.js";
import { oneLine, style, table } from "../cli/terminal.js";
import {
  type Advice,
  adviseOnInstalled,
  adviseOnOwn,
  adviseOnTool,
  type Repeated,
} from "../cli/version-advice.js";

interface Input {
  name: string;
  registry?: string;
  tool?: boolean;
  installed?: boolean;
  global?: boolean;
}

interface Standing extends Pick<Comparison, "status" | "newer" | "yanked" | "error"> {
  name: string;
  kind: "own" | "installed" | "tool";
  local: string | null;
  central: string | null;
  source: string | null;
  advice: Advice;
}

const NEWEST: Record<VersionStatus, "local" | "central" | "same" | null> = {
  current: "same",
  behind: "central",
  ahead: "local",
  edited: "local",
  unpublished: "local",
  diverged: null,
  unknown: null,
};

const LOCAL_SIDE = { own: "as it would be exported", installed: "installed", tool: "in tools/" };

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { advice, error, ...standing } = await findStanding(
    { ...input, name: ownNameOf(input.name, scopeFor(context.workspace, input.global), context) },
    context,
  );
  const { name, kind, status, local, central, source, newer, yanked } = standing;
  const [sentence, next] = advice;
  const command = next ? `skillberth ${next}` : null;
  if (yanked) context.warn(oneLine(`${name}@${local} was yanked: ${yanked}`));

  const absent = status === "unknown" ? "?" : status === "unpublished" ? "none" : "no version";
  const sides = [
    ["local", oneLine(local ?? "no version"), style.dim(LOCAL_SIDE[kind])],
    ["central", oneLine(central ?? absent), style.dim(oneLine(source ?? ""))],
  ];
  return {
    data: { ...standing, newest: NEWEST[status], command },
    text: [
      `${style.bold(oneLine(name))}: ${(status === "current" ? style.green : style.yellow)(status)}`,
      ...table(sides, "  "),
      ...newer.flatMap(({ version, changes }) =>
        changes ? [`  new in ${version}`, ...changes.split("\n").map((line) => `    ${line}`)] : [],
      ),
      sentence,
      ...(command ? [`  ${oneLine(command)}`] : []),
    ],
    error: (status === "unknown" && error) || undefined,
  };
}

/** The nearest scope wins; within one, an own skill comes before an installed one. */
async function findStanding(input: Input, { workspace, interactive }: Context): Promise<Standing> {
  const { name, registry } = input;
  const optionsIn = (scope: Scope): SourceOptions & { scope: Scope } => ({
    workspace,
    scope,
    config: loadConfig(workspace, scope),
    registry,
    interactive,
    dryRun: true,
  });
  // A URL is not repeated as it was typed, which may have been with a password.
  const shown =
    registry?.includes("://") && URL.canParse(registry) ? withoutSecrets(registry) : registry;
  const repeated = ({ kind }: Scope): Repeated => ({
    registry: shown ? ` --registry ${shellWord(shown)}` : "",
    global: kind === "user" && workspace.project ? " -g" : "",
  });

  if (input.tool) {
    const scope = scopeFor(workspace, input.global);
    const tool = requireTool(scope, name);
    const found = await compareTool(tool, optionsIn(scope));
    return standingOf(tool.name, "tool", found, adviseOnTool(tool.name, found, repeated(scope)));
  }

  const scopes = input.global ? [workspace.user] : scopesOf(workspace);
  for (const scope of scopes) {
    const own = input.installed ? null : findOwnSkill(workspace, name, [scope]);
    const isInstalled = [...readLock(scope)].some(([key, entry]) =>
      [key, entry.name].includes(name),
    );
    if (own && ownershipOf(own.path, workspace)) {
      const found = await compareSkill(own, optionsIn(scope));
      return standingOf(own.name, "own", found, adviseOnOwn(own.name, found, repeated(scope)));
    }
    const [skill] = isInstalled ? await checkInstalled({ ...optionsIn(scope), names: [name] }) : [];
    if (skill) {
      const { local, central, status, yanked, error } = skill;
      const source = (error && shown) || describeSource(skill.source);
      const advice = adviseOnInstalled(skill, repeated(scope));
      return {
        name: skill.name,
        local,
        central,
        status,
        kind: "installed",
        source,
        newer: [],
        yanked,
        error,
        advice,
      };
    }
  }
  const stranger = input.installed ? null : findOwnSkill(workspace, name, scopes);
  throw stranger ? notOwn(stranger.path) : notFound(input, scopes);
}

function standingOf(
  name: string,
  kind: Standing["kind"],
  found: Comparison,
  advice: Advice,
): Standing {
  const { status, registry: source, newer, yanked, error } = found;
  const [local, central] = [found.local.version, found.central?.version ?? null];
  return { name, local, central, status, kind, source, newer, yanked, error, advice };
}

function notFound({ name, installed }: Input, scopes: readonly Scope[]): SkillberthError {
  const own = installed ? [] : scopes.flatMap(listOwnSkills).map((skill) => skill.name);
  const near = closestMatch(name, [
    ...own,
    ...scopes.flatMap((scope) => [...readLock(scope).keys()]),
  ]);
  return new SkillberthError({
    kind: "usage",
    code: "skill-not-found",
    message: `There is no ${installed ? "" : "own or "}installed skill called "${name}".`,
    hint: near
      ? `Did you mean ${near}?`
      : "`skillberth list` shows every skill. For a general tool, add --tool.",
  });
}
