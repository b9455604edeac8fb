import { requireOwnSkill } from "@skillberth/discover";
import { bumpSkill, bumpTool } from "@skillberth/registry";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { requireTool } from "../cli/general-tool.js";
import { misuse } from "../cli/misuse.js";
import { ownNameOf } from "../cli/own-name.js";
import { oneLine } from "../cli/terminal.js";

interface Input {
  name?: string;
  release?: string;
  changed?: boolean;
  registry?: string;
  message?: string[];
  tool?: boolean;
  global?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun, display } = context;
  const { name, changed, message: notes, tool } = input;
  // With --changed there is no name, so the first word is the release.
  const given = changed ? name : input.release;
  const release = given ?? "patch";
  if (tool && notes) {
    throw misuse(
      "A general tool has no changelog.",
      "Give the message when you bump the skills that use it.",
    );
  }
  const stray = notes?.find((note) => /^(major|minor|patch|\d+\.\d+\.\d+)$/.test(note));
  if (stray && given === undefined) {
    throw misuse(`"${stray}" stands after -m, so it would be a note.`, `Put ${stray} before -m.`);
  }
  if (changed) {
    if (tool || input.release !== undefined || !/^(major|minor|patch)$/.test(release)) {
      throw misuse(
        "--changed finds the skills itself, and takes only major, minor or patch.",
        "Write it as in `skillberth bump --changed minor`.",
      );
    }
    const { bumpChanged } = await import("./bump-changed.js");
    return bumpChanged({ ...input, release, notes }, context);
  }
  if (name === undefined || input.registry !== undefined) {
    throw misuse(
      name === undefined ? "There is nothing named to bump." : "--registry goes with --changed.",
      "Name one skill, or give --changed for all that differ from their release.",
    );
  }
  const scope = scopeFor(workspace, input.global);
  const options = { release, dryRun, notes, now: workspace.now() };
  const bump = tool
    ? bumpTool(requireTool(scope, name), options)
    : bumpSkill(requireOwnSkill(workspace, ownNameOf(name, scope, context), [scope]), options);

  const change = oneLine(`${bump.name} from ${bump.from ?? "no version"} to ${bump.to}`);
  const files = [bump.file, bump.changelog].flatMap((file) => (file ? display(file) : []));
  return {
    data: { ...bump, version: bump.to, dryRun },
    text: [
      `${dryRun ? "Would bump" : "Bumped"} ${change} in ${files.join(" and ")}.`,
      ...(tool ? ["Each skill that ships it needs a bump too: `skillberth bump --changed`."] : []),
    ],
  };
}
