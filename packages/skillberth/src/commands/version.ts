import { requireOwnSkill } from "@skillberth/discover";
import { type Comparison, compareSkill, compareTool } from "@skillberth/registry";
import { shellWord } from "@skillberth/trust";
import type { Revision, VersionStatus } from "@skillberth/versions";
import { loadConfig, scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { requireTool } from "../cli/general-tool.js";
import { oneLine, style, table } from "../cli/terminal.js";

interface Input {
  name: string;
  registry?: string;
  tool?: boolean;
  installed?: boolean;
  global?: boolean;
}

type Kind = "own" | "installed" | "tool";

/** A sentence on where things stand, and the command that moves them on. */
type Advice = [sentence: string, command?: string];

const NEWEST: Record<VersionStatus, "local" | "central" | "same" | null> = {
  current: "same",
  behind: "central",
  ahead: "local",
  edited: "local",
  unpublished: "local",
  diverged: null,
  unknown: null,
};

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { name, kind, comparison, advice } = await compare(input, context);
  const { status, local, central, registry, newer, yanked, error } = comparison;
  const [sentence, next] = advice;
  const command = next ? `skillberth ${next}` : null;
  if (yanked) context.warn(oneLine(`${name}@${local.version} was yanked: ${yanked}`));

  const side = ({ version, digest }: Revision): string[] => [
    oneLine(version ?? "no version"),
    style.dim(digest.slice(0, 19)),
  ];
  return {
    data: {
      name,
      local: local.version,
      central: central?.version ?? null,
      status,
      kind,
      newest: NEWEST[status],
      command,
      localDigest: local.digest,
      centralDigest: central?.digest ?? null,
      source: registry,
      newer,
      yanked,
    },
    text: [
      `${style.bold(oneLine(name))}: ${(status === "current" ? style.green : style.yellow)(status)}`,
      ...table(
        [
          ["local", ...side(local), kind === "own" ? "as it would be exported" : kind],
          [
            "central",
            ...(central ? side(central) : [error ? "?" : "none", ""]),
            oneLine(registry ?? ""),
          ],
        ],
        "  ",
      ),
      ...newer.flatMap(({ version, changes }) =>
        changes ? [`  ${version}`, ...changes.split("\n").map((line) => `    ${line}`)] : [],
      ),
      sentence,
      ...(command ? [`  ${oneLine(command)}`] : []),
    ],
    error: error ?? undefined,
  };
}

async function compare(
  input: Input,
  { workspace, interactive }: Context,
): Promise<{ name: string; kind: Kind; comparison: Comparison; advice: Advice }> {
  const scope = scopeFor(workspace, input.global);
  const options = {
    workspace,
    scope,
    config: loadConfig(workspace, scope),
    registry: input.registry,
    interactive,
  };
  // Not as it was typed, which may have been with a password.
  const where = ({ registry }: Comparison): string =>
    input.registry && registry ? ` --registry ${shellWord(registry)}` : "";

  if (input.tool) {
    const tool = requireTool(scope, input.name);
    const comparison = await compareTool(tool, options);
    return {
      name: tool.name,
      kind: "tool",
      comparison,
      advice: adviseOnTool(tool.name, comparison, where(comparison)),
    };
  }
  const skill = requireOwnSkill(workspace, input.name);
  const comparison = await compareSkill(skill, options);
  return {
    name: skill.name,
    kind: "own",
    comparison,
    advice: adviseOnOwn(skill.name, comparison, where(comparison)),
  };
}

function adviseOnOwn(name: string, { status, release }: Comparison, where: string): Advice {
  const publish = `publish ${shellWord(name)}${where}`;
  const advice: Record<VersionStatus, Advice> = {
    current: ["Both have the same content."],
    behind: ["Central is newest. To get it:", `install ${release}${where}`],
    ahead: ["Local is newest. To publish it:", publish],
    edited: [
      "Local is newest, but its version is taken. To give it a new one:",
      `bump ${shellWord(name)}`,
    ],
    diverged: [
      "Both have changed. To get central's, and merge by hand:",
      `install ${release}${where}`,
    ],
    unpublished: ["The registry offers no version of it. To publish it:", publish],
    unknown: ["Central could not be asked."],
  };
  return advice[status];
}

function adviseOnTool(name: string, { status, release }: Comparison, where: string): Advice {
  const advice: Record<VersionStatus, Advice> = {
    current: ["Both have the same content."],
    behind: [
      `Central is newest. To get it, in the tools/ of ${release}:`,
      `install ${release}${where}`,
    ],
    ahead: ["Local is newest. Bump the skills that use it, then:", `publish${where}`],
    edited: [
      "Local is newest, but its version is taken. To give it a new one:",
      `bump --tool ${shellWord(name)}`,
    ],
    diverged: [
      `Both have changed. To get central's, in the tools/ of ${release}:`,
      `install ${release}${where}`,
    ],
    unpublished: [
      "No published skill holds it. Name it in a skill's dependencies.tools, then:",
      `publish${where}`,
    ],
    unknown: ["Central could not be asked."],
  };
  return advice[status];
}
