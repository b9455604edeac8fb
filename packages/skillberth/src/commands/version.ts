// Local against central, for one skill or tool in full.

import { requireTool } from "@skillberth/export";
import { checkToolVersion, checkVersion, type VersionCheck } from "@skillberth/library";
import { commandLine } from "@skillberth/schema";
import { describeDeprecation, type VersionStatus } from "@skillberth/versions";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { ownNameOf } from "../cli/own-name.js";
import { oneLine, style, table } from "../cli/terminal.js";

interface VersionInput {
  name: string;
  registry?: string;
  tool?: boolean;
  installed?: boolean;
  global?: boolean;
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

export async function version(input: VersionInput, context: Context): Promise<Outcome> {
  const { catchup, error, ...facts } = await checkNamed(input, context);
  const { name, kind, status, local, central, source, newer, yanked, deprecated } = facts;
  const command = catchup.step ? commandLine(catchup.step) : null;
  if (yanked) context.warn(`${name}@${local} was yanked: ${yanked}`);
  if (deprecated) context.warn(`${name}@${local} is ${describeDeprecation(deprecated)}`);

  const absent = status === "unknown" ? "?" : status === "unpublished" ? "none" : "no version";
  const sides = [
    ["local", oneLine(local ?? "no version"), style.dim(LOCAL_SIDE[kind])],
    ["central", oneLine(central ?? absent), style.dim(oneLine(source ?? ""))],
  ];
  return {
    data: { ...facts, newest: NEWEST[status], command },
    text: [
      `${style.bold(oneLine(name))}: ${(status === "current" ? style.green : style.yellow)(status)}`,
      ...table(sides, "  "),
      ...newer.flatMap(({ version, changes }) =>
        changes ? [`  new in ${version}`, ...changes.split("\n").map((line) => `    ${line}`)] : [],
      ),
      catchup.says,
      ...(command ? [`  ${oneLine(command)}`] : []),
    ],
    error: (status === "unknown" && error) || undefined,
  };
}

function checkNamed(input: VersionInput, context: Context): Promise<VersionCheck> {
  const { workspace, interactive } = context;
  const { registry, global, installed: installedOnly } = input;
  const scope = scopeFor(workspace, global);
  const name = ownNameOf(input.name, scope, context);
  return input.tool
    ? checkToolVersion(workspace, scope, requireTool(scope, name), { registry, interactive })
    : checkVersion(workspace, name, { registry, interactive, global, installedOnly });
}
