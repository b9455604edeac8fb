import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HookEvent, HookRun, Host } from "@skillberth/forge";
import { scopesOf } from "@skillberth/workspace";
import type { Context } from "./command.js";

/** Stdout carries a command's data, so a project's code writes to stderr unless told otherwise. */
export function hostFor(stdio: Host["stdio"] = ["ignore", 2, 2]): Host {
  return { stdio, skillberth: process.argv.slice(0, 2) };
}

/** Runs the hooks for what a command did, and warns of any that failed or may not run. */
export async function announce(
  events: readonly HookEvent[] = [],
  context: Context,
): Promise<HookRun[]> {
  const { workspace } = context;
  if (events.length === 0 || context.dryRun) return [];
  if (!scopesOf(workspace).some(({ stateDir }) => existsSync(join(stateDir, "hooks")))) return [];
  const runs = await (await import("@skillberth/forge")).runHooks(workspace, hostFor(), events);
  for (const { problem } of runs) if (problem) context.warn(problem);
  return runs;
}
