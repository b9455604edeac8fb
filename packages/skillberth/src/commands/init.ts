import { fileURLToPath } from "node:url";
import { type Adoption, adoptRepository } from "@skillberth/library";
import { originOfProgram } from "@skillberth/scaffold";
import { version } from "../../package.json";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface Input {
  paths: string[];
  ci?: string;
  from?: string;
}

export async function run({ paths, ci: host, from }: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  if (from !== undefined && host === undefined) {
    throw misuse("--from says where CI gets Skillberth.", "Leave it out, or give --ci.");
  }
  const ci = host
    ? { host, from: from ?? originOfProgram(fileURLToPath(import.meta.url), version, workspace) }
    : undefined;
  const adoption = await adoptRepository(workspace, { paths, ci, dryRun });
  if (ci?.from.startsWith("git+file:")) {
    context.warn(`CI cannot reach ${ci.from}. Give --from a tarball or a hosted git URL.`);
  }

  const { skills, leftOut, files } = adoption;
  const blocked = skills.flatMap(({ path, obstacle }) =>
    obstacle ? { path, reason: obstacle } : [],
  );
  const written = files.map((file) => oneLine(context.display(file))).join(", ");
  return {
    data: { ...adoption, dryRun },
    text: [
      ...describeLibrary(adoption),
      ...byReason("Left out", leftOut, context),
      ...byReason("Not yet fit to publish", blocked, context),
      "",
      files.length > 0
        ? `${dryRun ? "Would write" : "Wrote"} ${written}.`
        : "The configuration needed no change.",
      ...nextSteps(adoption),
    ],
  };
}

function describeLibrary({ skills, library }: Adoption): string[] {
  if (skills.length === 0) return ["Found no own skills."];
  const types = skills.map(({ type }) => type);
  const counts = [...new Set(types)]
    .sort()
    .map((type) => plural(types.filter((one) => one === type).length, type));
  const rows = Object.entries(library).map(([key, patterns]) => [
    key,
    oneLine(patterns.join(", ")),
  ]);
  return [`Found ${counts.join(", ")}.`, ...table(rows, "  ")];
}

function byReason(title: string, items: Adoption["leftOut"], { display }: Context): string[] {
  return [...new Set(items.map(({ reason }) => reason))].flatMap((reason) => [
    "",
    style.bold(oneLine(`${title}, because ${reason}:`)),
    ...items
      .filter((item) => item.reason === reason)
      .map(({ path }) => `  ${oneLine(display(path))}`),
  ]);
}

function nextSteps({ skills, leftOut, unversioned, misnamed }: Adoption): string[] {
  const adopt =
    leftOut.length > 0 ? ["To adopt a skill that was left out: `skillberth init <path>`."] : [];
  if (skills.length === 0) return [...adopt, "Start one with `skillberth create <name>`."];
  const bump = `${unversioned} of ${skills.length} need a version, which \`skillberth bump --all\` gives.`;
  const rename = `${misnamed} can take the name of their folder, with \`skillberth validate --fix-names\`.`;
  return [
    ...adopt,
    ...(misnamed > 0 ? [rename] : []),
    ...(unversioned > 0 ? [bump] : []),
    "Check them with `skillberth validate`.",
  ];
}
