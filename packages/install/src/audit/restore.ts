import { existsSync, readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { SkillberthError } from "@skillberth/schema";
import { loadConfig, openWorkspace, type Scope, type Workspace } from "@skillberth/workspace";
import { listInstalled } from "../installed.js";
import { Judge } from "../pipeline/judge.js";
import type { Options } from "../pipeline/sources.js";
import { checkBans, inspect } from "./checks.js";
import { readCopy } from "./copies.js";
import { findQuarantined, moveBack, type Quarantined, refuseOccupied } from "./quarantine.js";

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
  if (!options.dryRun) for (const item of items) moveBack(item);
  return items;
}

async function refuseBanned(
  workspace: Workspace,
  { path, from }: Quarantined,
  options: Pick<Options, "offline" | "dryRun">,
): Promise<void> {
  if (from === null) return;
  const scope = scopeOf(workspace, from);
  const config = loadConfig(workspace, scope);
  const judge = await Judge.open({ ...options, workspace, scope }, config);
  await judge.close();

  // A relative link means something only in the folder that it came from.
  const content = existsSync(path) ? path : linkTargetFrom(from, path);
  if (!existsSync(content)) return;
  const managed = listInstalled(workspace, scope).find(({ paths }) => paths.includes(from)) ?? null;
  const copy = { path: from, scope, managed, shelved: false };
  const [ban] = checkBans(inspect(workspace, copy, readCopy(content, config.limits)), judge.policy);
  if (!ban) return;
  const hint = "Lift the ban with `skillberth unblock` first. It stays in quarantine until then.";
  throw new SkillberthError({ kind: "refused", code: "blacklisted", message: ban.message, hint });
}

function linkTargetFrom(from: string, link: string): string {
  return resolve(dirname(from), readlinkSync(link));
}

/** The scope whose policy governs a place, which need not be the project that the command runs in. */
function scopeOf(workspace: Workspace, path: string): Scope {
  return openWorkspace({ ...workspace, cwd: dirname(path) }).project ?? workspace.user;
}
