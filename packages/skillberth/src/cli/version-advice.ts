import type { InstalledStatus } from "@skillberth/install";
import type { Comparison } from "@skillberth/registry";
import { shellWord } from "@skillberth/trust";
import type { VersionStatus } from "@skillberth/versions";

/** A sentence on where things stand, and the command that moves them on. */
export type Advice = [sentence: string, command?: string];

/** The flags that a suggested command must repeat, each with its leading space. */
export interface Repeated {
  registry: string;
  global: string;
}

const SETTLED = {
  current: ["Both have the same content."],
  unknown: ["Central could not be asked."],
} satisfies Partial<Record<VersionStatus, Advice>>;

const TAKEN = "Local is newest, but its version is taken. To give it a new one:";

export function adviseOnOwn(
  name: string,
  { status, release }: Comparison,
  flags: Repeated,
): Advice {
  const publish = `publish ${shellWord(name)}${flags.registry}${flags.global}`;
  const install = `install ${release}${flags.registry}${flags.global}`;
  const advice: Record<VersionStatus, Advice> = {
    ...SETTLED,
    behind: ["Central is newest. To get it:", install],
    ahead: ["Local is newest. To publish it:", publish],
    edited: [TAKEN, `bump ${shellWord(name)}${flags.global}`],
    diverged: ["Both have changed. To get central's, and merge by hand:", install],
    unpublished: ["The registry offers no version of it. To publish it:", publish],
  };
  return advice[status];
}

export function adviseOnTool(
  name: string,
  { status, release }: Comparison,
  flags: Repeated,
): Advice {
  const publish = `publish${flags.registry}${flags.global}`;
  const install = `install ${release}${flags.registry}${flags.global}`;
  const advice: Record<VersionStatus, Advice> = {
    ...SETTLED,
    behind: [`Central is newest, in the tools/ of ${release}. To get it:`, install],
    ahead: ["Local is newest. Bump the skills that use it, then:", publish],
    edited: [TAKEN, `bump --tool ${shellWord(name)}${flags.global}`],
    diverged: [`Both have changed. Central's is in the tools/ of ${release}. To get it:`, install],
    unpublished: ["No published skill holds it. List it in dependencies.tools, then:", publish],
  };
  return advice[status];
}

export function adviseOnInstalled(skill: InstalledStatus, flags: Repeated): Advice {
  const { status, pinned, outOfRange } = skill;
  const target = `${shellWord(skill.name)}${flags.global}`;
  const update = (sentence: string): Advice =>
    pinned
      ? [`${sentence} It is pinned, so before an update:`, `unpin ${target}`]
      : [
          `${sentence} To get it:`,
          `update ${target}${flags.registry}${outOfRange ? " --latest" : ""}`,
        ];
  const advice: Record<VersionStatus, Advice> = {
    ...SETTLED,
    behind: update("Central is newest."),
    ahead: skill.yanked
      ? ["Local is newest, but was yanked. To leave it:", `update ${target} --allow-downgrade`]
      : ["Local is newest: its source offers only a lower version."],
    edited: [
      "Local is newest: it was edited after it was installed. To see how:",
      `diff ${target}`,
    ],
    diverged: update("Both have changed; an update merges central's change into yours."),
    unpublished: ["Its source does not offer it."],
  };
  return advice[status];
}
