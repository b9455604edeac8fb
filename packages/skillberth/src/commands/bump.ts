import { requireOwnSkill } from "@skillberth/discover";
import { bumpSkill, bumpTool } from "@skillberth/registry";
import { SkillberthError } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { requireTool } from "../cli/general-tool.js";
import { oneLine } from "../cli/terminal.js";

interface Input {
  name: string;
  release?: string;
  message?: string[];
  tool?: boolean;
  global?: boolean;
}

export function run(input: Input, { workspace, dryRun, display }: Context): Outcome {
  const { name, release = "patch", message: notes, tool } = input;
  if (tool && notes) {
    throw misplaced(
      "A general tool has no changelog.",
      "Give the message when you bump the skills that use it.",
    );
  }
  const stray = notes?.find((note) => /^(major|minor|patch|\d+\.\d+\.\d+)$/.test(note));
  if (stray && input.release === undefined) {
    throw misplaced(
      `"${stray}" stands after -m, so it would be a note.`,
      `Put ${stray} before -m.`,
    );
  }
  const scope = scopeFor(workspace, input.global);
  const options = { release, dryRun, notes, now: workspace.now() };
  const bump = tool
    ? bumpTool(requireTool(scope, name), options)
    : bumpSkill(requireOwnSkill(workspace, name, [scope]), options);

  const change = oneLine(`${bump.name} from ${bump.from ?? "no version"} to ${bump.to}`);
  const files = [bump.file, bump.changelog].flatMap((file) => (file ? display(file) : []));
  return {
    data: { ...bump, version: bump.to, dryRun },
    text: [
      `${dryRun ? "Would bump" : "Bumped"} ${change} in ${files.join(" and ")}.`,
      ...(tool
        ? ["Each skill that uses it needs a bump too; `skillberth publish --dry-run` lists them."]
        : []),
    ],
  };
}

function misplaced(message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "usage", code: "usage", message, hint });
}
