import { type GeneralTool, listTools, readTool } from "@skillberth/export";
import { closestMatch, SkillberthError } from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";

/** The tool that `--tool` names, or a usage error that names the nearest. */
export function requireTool({ toolsDir }: Scope, name: string): GeneralTool {
  const tool = readTool(toolsDir, name);
  if (tool) return tool;
  const near = closestMatch(
    name,
    listTools(toolsDir).map((other) => other.name),
  );
  throw new SkillberthError({
    kind: "usage",
    code: "tool-not-found",
    message: `There is no tool called "${name}" in ${toolsDir}.`,
    hint: near ? `Did you mean ${near}?` : "Make one with `skillberth create <name> --type tool`.",
  });
}
