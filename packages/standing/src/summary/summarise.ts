// What lists show of each folder's standing. Working that out reads every file, so answers are kept,
// and checked in two steps. While no lock, receipt or policy file has changed, a folder's own stamp
// is enough. Once one has, only the folders that the change concerns are read again.
import type { TrustClass } from "@skillberth/trust";
import type { Scope, Workspace } from "@skillberth/workspace";
import { type Folder, placeResolver } from "../folders.js";
import type { State } from "../placements.js";
import type { SkillSource } from "../standing.js";
import { holds } from "./basis.js";
import { type Kept, SummaryCache } from "./cache.js";
import type { SummaryReader } from "./reader.js";
import { stampOf } from "./stamps.js";

export interface Summary {
  state: State;
  /** Of the bytes found. Null when there are none, or they cannot be read. */
  digest: string | null;
  /** Of the bytes found. Null also while the policy cannot be read. */
  trust: TrustClass | null;
  source: SkillSource | null;
  /** The own skill that it was installed from, and whether that has changed since. */
  original: { path: string; hasChanged: boolean } | null;
  /** Why it could not be read. */
  fault: string | null;
}

/** A folder that a lock wants, with what the lock says of it. */
export interface AbsentFolder {
  path: string;
  scope: Scope["kind"];
  name: string;
  version: string | null;
  summary: Summary;
}

export interface Summaries {
  /** One for each folder that was asked about. */
  summaries: Summary[];
  /** What a lock wants besides those. */
  absent: AbsentFolder[];
  warnings: string[];
}

export interface SummariseOptions {
  dryRun?: boolean;
  /** Awaited before each folder that has to be read. */
  onRead?(): unknown;
}

/** It uses no network. Throws on a lock that cannot be read. */
export async function summarise(
  workspace: Workspace,
  folders: readonly Folder[],
  options: SummariseOptions = {},
): Promise<Summaries> {
  const cache = new SummaryCache(workspace);
  const placeOf = placeResolver();
  const paths = folders.map(({ path }) => placeOf(path));
  const basis = cache.basis && holds(cache.basis, workspace) ? cache.basis : null;

  let opening: Promise<SummaryReader> | undefined;
  const reader = (): Promise<SummaryReader> => {
    opening ??= import("./reader.js").then(({ SummaryReader }) =>
      SummaryReader.open(workspace, cache, paths, options),
    );
    return opening;
  };

  const summaries: Summary[] = [];
  for (const [index, folder] of folders.entries()) {
    const path = paths[index] as string;
    const kept = untouched(cache.get(path), path);
    const isCurrent = kept && kept.basis === basis?.stamp && kept.role === roleOf(folder);
    summaries.push(isCurrent ? kept.summary : await (await reader()).summaryOf(folder, kept));
  }

  const found = new Set(paths);
  if (!opening && basis?.wanted.every((path) => found.has(path))) {
    return { summaries, absent: [], warnings: basis.warnings };
  }
  return { summaries, ...(await (await reader()).finish(folders)) };
}

/** One folder may be reached as a plugin's, as an agent's, or from either scope. */
export function roleOf({ scope, root }: Folder): string {
  return [scope, root?.kind, root?.plugin].join(" ");
}

function untouched(kept: Kept | undefined, path: string): Kept | null {
  return kept && kept.stamp === stampOf(path, kept.paths) ? kept : null;
}
