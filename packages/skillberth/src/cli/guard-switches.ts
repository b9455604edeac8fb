import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@skillberth/schema";
import { scopesOf } from "@skillberth/workspace";
import type { Context } from "./command.js";
import { oneLine } from "./terminal.js";

/** The commands that can settle a refusal. `add` is `trust add`. */
const SETTLING: ReadonlySet<string> = new Set([
  ...["approve", "unblock", "add", "install", "update", "remove", "rollback", "enable"],
  ...["import", "audit", "review", "find"],
]);

/** Lets an agent list a skill again as soon as the guard would no longer refuse it. */
export async function releaseGuardSwitches(command: string, context: Context): Promise<void> {
  const { workspace, dryRun } = context;
  if (dryRun || !SETTLING.has(command)) return;
  const records = scopesOf(workspace).map(({ stateDir }) => join(stateDir, "local", "guard.json"));
  if (!records.some(existsSync)) return;
  try {
    const names = await (await import("@skillberth/guard")).releaseSwitches(workspace);
    for (const name of names) context.note(oneLine(`${name} is no longer switched off.`));
  } catch (error) {
    context.warn(`The guard's off switches were left as they are: ${messageOf(error)}`);
  }
}
