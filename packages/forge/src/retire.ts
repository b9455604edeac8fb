import { join } from "node:path";
import { markdownText } from "@skillberth/scaffold";
import { requireOwned } from "@skillberth/standing";
import {
  ARCHIVE_FOLDER,
  authorOf,
  portableRelative,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import { masked } from "./evidence/secrets.js";
import { badRequest } from "./failures.js";
import { type LedgerEntry, ledgerPath, lifeOf, newEntry, readLedger, record } from "./ledger.js";
import { withLibrary } from "./library.js";
import { appendLine, checkAppendable } from "./lines.js";

export interface RetireRequest {
  name: string;
  successor?: string;
  reason?: string;
  scoredBy?: string;
  dryRun?: boolean;
}

export interface Retirement {
  name: string;
  from: string;
  /** Where it now lies. */
  path: string;
  tombstone: string;
  entry: LedgerEntry;
  warnings: string[];
}

const TOMBSTONES = "TOMBSTONES.md";

/** Moves an own skill into the archive, unchanged, and says so there and in the ledger. */
export function retireSkill(workspace: Workspace, request: RetireRequest): Promise<Retirement> {
  const { name, header, scope, entry: file } = requireOwned(workspace, request.name);
  const { reason, dryRun } = request;
  return withLibrary(workspace, dryRun, async (library) => {
    const catalogue = await library.read();
    const successor =
      request.successor === undefined ? undefined : catalogue.get(request.successor).name;
    if (successor === name)
      throw badRequest(
        "successor-invalid",
        `${name} cannot succeed itself.`,
        "Name another skill, or none.",
      );
    const entry = newEntry(workspace, {
      event: "skill_retired",
      name,
      version: header.version,
      trigger: reason && masked(reason),
      successor,
      scored_by: request.scoredBy ?? authorOf(workspace, scope),
    });
    const archive = join(scope.skillsDir, ARCHIVE_FOLDER);
    for (const path of [join(archive, TOMBSTONES), ledgerPath(scope)]) checkAppendable(path);

    const { from, to } = await library.archive(name, { global: scope.kind === "user" });
    const tombstone = tombstoneOf(entry, portableRelative(archive, to));
    if (!dryRun) {
      await record(scope, entry);
      appendLine(join(archive, TOMBSTONES), tombstone);
    }

    const others = catalogue.skills.filter((other) => other.entry !== file);
    const warnings = [
      ...others
        .filter(({ needs }) => needs.some((need) => need.name === name && need.kind !== "tool"))
        .map((other) => `${other.name} still depends on ${name}.`),
      ...others
        .filter((other) => other.name === name)
        .map(
          ({ dir }) =>
            `Agents still find a copy in ${dir}; \`skillberth remove\` takes an installed one away.`,
        ),
    ];
    return { name, from, path: to, tombstone, entry, warnings };
  });
}

/** Notes that a retired skill is back, so that its ledger is true and an audit starts afresh. */
export async function recordRestoration(
  workspace: Workspace,
  scope: Scope,
  name: string,
): Promise<void> {
  const last = lifeOf(readLedger(scope), name).at(-1);
  if (last?.event !== "skill_retired") return;
  const facts = { name, version: last.version, scored_by: authorOf(workspace, scope) };
  await record(scope, newEntry(workspace, { event: "skill_restored", ...facts }));
}

function tombstoneOf(
  { time, name, version, trigger, successor }: LedgerEntry,
  place: string,
): string {
  const facts = [
    `${version ? `${name} ${version}` : name} retired ${time.slice(0, 10)} to ${place}`,
    successor ? `succeeded by ${successor}` : "no successor",
    ...(trigger ? [trigger] : []),
  ];
  return `- ${markdownText(facts.join("; "))}`;
}
