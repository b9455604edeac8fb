import { deprecateReleases } from "@skillberth/registry";
import { loadConfig } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { oneLine } from "../cli/terminal.js";

interface Input {
  releases: string;
  registry?: string;
  message?: string;
  reason?: string;
  successor?: string;
  undo?: boolean;
}

export async function run(input: Input, { workspace, dryRun }: Context): Promise<Outcome> {
  const { registry, message = input.reason, successor, undo } = input;
  if (undo && (message ?? successor) !== undefined) {
    throw misuse("--undo takes no message or successor.", "Leave out one or the other.");
  }
  const [name = "", range] = input.releases.split(/@(.*)/s);
  const result = await deprecateReleases(
    { name, range, deprecation: undo ? null : { message: message ?? "", successor } },
    { workspace, config: loadConfig(workspace), registry, dryRun },
  );

  const { changed, versions } = result;
  const label = (some: string[]): string => `${name} ${some.join(", ")} in ${result.registry}`;
  const [done, would] = undo ? ["Restored", "Would restore"] : ["Deprecated", "Would deprecate"];
  const text =
    changed.length > 0
      ? `${dryRun ? would : done} ${label(changed)}.`
      : `${label(versions)}: ${undo ? "not" : "already"} deprecated.`;
  return { data: { ...result, dryRun }, text: [oneLine(text)] };
}
