import { yankRelease } from "@skillberth/registry";
import { loadConfig } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";

interface Input {
  release: string;
  version?: string;
  registry?: string;
  reason?: string;
  undo?: boolean;
}

export async function run(input: Input, { workspace, dryRun }: Context): Promise<Outcome> {
  const { release, registry, reason = "", undo } = input;
  const [name = "", ...versions] = [
    ...release.split("@"),
    ...(input.version ? [input.version] : []),
  ];
  const yank = await yankRelease(
    { name, version: versions.join(" "), reason: undo ? null : reason },
    { workspace, config: loadConfig(workspace), registry, dryRun },
  );

  const label = `${name}@${yank.version} in ${yank.registry}`;
  const [done, would] = undo ? ["Restored", "Would restore"] : ["Yanked", "Would yank"];
  return {
    data: { ...yank, dryRun },
    text: [
      yank.changed
        ? `${dryRun ? would : done} ${label}.`
        : `${label} is ${undo ? "not" : "already"} yanked.`,
      yank.latest ? `The latest is then ${yank.latest}.` : "No version is left to install.",
    ],
  };
}
