import { join } from "node:path";
import { findOwnSkill, type OwnFolder, OwnFolders } from "@skillberth/discover";
import type { Move, Skill } from "@skillberth/library";
import { markdownText } from "@skillberth/scaffold";
import { advise, next, usage, wordHint } from "@skillberth/schema";
import { notOwn, requireOwned } from "@skillberth/standing";
import {
  authorOf,
  portableRelative,
  type Scope,
  scopeFor,
  type Workspace,
} from "@skillberth/workspace";
import { masked } from "./evidence/secrets.js";
import { appendEntry, type LedgerEntry, lifeOf, newEntry, readLedger, record } from "./ledger.js";
import { withLibrary } from "./library.js";
import { appendLine } from "./lines.js";

export interface RetireRequest {
  name: string;
  successor?: string;
  reason?: string;
  scoredBy?: string;
  /** Act on the user's library. By default the project's is tried first. */
  global?: boolean;
  dryRun?: boolean;
}

export interface Retirement extends Move {
  /** Where it now lies; the same as `to`. */
  path: string;
  tombstone: string;
  entry: LedgerEntry;
  warnings: string[];
}

const TOMBSTONES = "TOMBSTONES.md";

/** Moves an own skill into the archive, unchanged, and says so there and in the ledger. */
export function retireSkill(workspace: Workspace, request: RetireRequest): Promise<Retirement> {
  const { reason, global, dryRun } = request;
  return withLibrary(workspace, dryRun, async (library) => {
    const catalogue = await library.read();
    const scopes = global ? [workspace.user] : undefined;
    const stranger =
      !global && !findOwnSkill(workspace, request.name) && catalogue.find(request.name);
    if (stranger) throw notOwn(stranger.entry);
    const { name, header, scope, entry: file } = requireOwned(workspace, request.name, scopes);
    const successor =
      request.successor === undefined ? undefined : catalogue.get(request.successor).name;
    if (successor === name) {
      const hint = "Name another skill, or none.";
      throw usage("successor-invalid", `${name} cannot succeed itself.`, hint);
    }
    const entry = newEntry(workspace, {
      event: "skill_retired",
      name,
      version: header.version,
      trigger: reason && masked(reason),
      successor,
      scored_by: request.scoredBy ?? authorOf(workspace, scope),
    });
    const own = new OwnFolders(scope);
    const archiveOf = ({ from }: Move): string => own.archiveOf(own.holding(from) as OwnFolder);
    const tombstoneFor = (move: Move): string =>
      tombstoneOf(entry, portableRelative(archiveOf(move), move.to));

    const move = await library.archive(request.name, {
      global: scope.kind === "user",
      alongside(transaction, move) {
        appendEntry(transaction, scope, entry);
        appendLine(transaction, join(archiveOf(move), TOMBSTONES), tombstoneFor(move));
      },
    });
    const others = catalogue.skills.filter((other) => other.entry !== file);
    const warnings = [...library.warnings, ...looseEnds(name, others)];
    return { ...move, path: move.to, tombstone: tombstoneFor(move), entry, warnings };
  });
}

/** Brings an own skill back from the archive or its snapshot. If it was retired, the ledger says so. */
export function restoreSkill(
  workspace: Workspace,
  { name, global, dryRun }: Pick<RetireRequest, "name" | "global" | "dryRun">,
): Promise<Move & { warnings: string[] }> {
  return withLibrary(workspace, dryRun, async (library) => {
    const move = await library.restore(name, {
      global,
      alongside(transaction, move) {
        const scope = scopeFor(workspace, move.scope === "user");
        const entry = restorationOf(workspace, scope, move.name);
        if (entry) appendEntry(transaction, scope, entry);
      },
    });
    return { ...move, warnings: library.warnings };
  });
}

/** The ledger's half of `restoreSkill`, for a skill that was brought back some other way. */
export async function recordRestoration(
  workspace: Workspace,
  scope: Scope,
  name: string,
): Promise<void> {
  const entry = restorationOf(workspace, scope, name);
  if (entry) await record(workspace, scope, entry);
}

/** With it the ledger is true again, and an audit starts afresh. */
function restorationOf(workspace: Workspace, scope: Scope, name: string): LedgerEntry | null {
  const last = lifeOf(readLedger(scope), name).at(-1);
  if (last?.event !== "skill_retired") return null;
  const facts = { name, version: last.version, scored_by: authorOf(workspace, scope) };
  return newEntry(workspace, { event: "skill_restored", ...facts });
}

function looseEnds(name: string, others: readonly Skill[]): string[] {
  const dependants = others.filter(({ needs }) =>
    needs.some((need) => need.name === name && need.kind !== "tool"),
  );
  const copies = others.filter((other) => other.name === name);
  const remove = next("remove", { subject: name });
  return [
    ...dependants.map((other) => `${other.name} still depends on ${name}.`),
    ...copies.map(({ dir }) =>
      wordHint(advise`Agents still find a copy in ${dir}; ${remove} takes an installed one away.`),
    ),
  ];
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
