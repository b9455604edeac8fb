import { existsSync, readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { advise, hintOf, refused } from "@skillberth/schema";
import { openAccount } from "@skillberth/standing";
import { contains, openWorkspace, scopeFor, transact, type Workspace } from "@skillberth/workspace";
import { withFetch } from "../pipeline/policy-fetch.js";
import type { Options } from "../pipeline/sources.js";
import { findQuarantined, type Quarantined, refuseOccupied, stageReturn } from "./quarantine.js";

/** Puts back what `audit` or `rewrite` moved, unless it is still banned or its place is taken. */
export async function restoreQuarantined(
  workspace: Workspace,
  idOrName: string,
  options: Pick<Options, "offline" | "dryRun"> = {},
): Promise<Quarantined[]> {
  const items = findQuarantined(workspace, idOrName);
  for (const item of items) {
    refuseOccupied(item);
    await refuseBanned(workspace, item, options);
  }
  if (options.dryRun) return items;

  // An item that is named by its id may be another project's, which may be gone.
  const { project, user } = workspace;
  const isHere = project && items.some(({ from }) => from && contains(project.root, from));
  await transact(workspace, isHere ? project : user, (transaction) => {
    for (const item of items) stageReturn(transaction, item);
  });
  return items;
}

async function refuseBanned(
  workspace: Workspace,
  { path, from, scope: kind }: Quarantined,
  options: Pick<Options, "offline" | "dryRun">,
): Promise<void> {
  if (from === null) return;
  // Its own project's policy governs, which need not be the one that the command runs in.
  const there = kind === "user" ? workspace : openWorkspace({ ...workspace, cwd: dirname(from) });
  const account = await openAccount(there, withFetch({ ...options, workspace: there }));

  // A relative link means something only in the folder that it came from.
  const content = existsSync(path) ? path : resolve(dirname(from), readlinkSync(path));
  const scope = scopeFor(there, kind === "user").kind;
  const { ban } = account.standingOf({ path: from, scope }, content);
  if (!ban) return;
  const hint = advise`It stays in quarantine until the ban is lifted. ${hintOf(ban)}`;
  throw refused("blacklisted", ban.message, hint);
}
