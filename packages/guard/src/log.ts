// What the guard saw, a line at a time, on this machine only. The hook has no time for a database,
// so it appends here and the library folds the lines into its counts.
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { checkAgainstSchema, systemCode } from "@skillberth/schema";
import { namesIn, readIfPresent, type Workspace } from "@skillberth/workspace";
import type { Verdict } from "./hook/verdict.js";

export type Outcome = "used" | "refused" | "warned";

export interface GuardEvent {
  formatVersion: 1;
  time: string;
  outcome: Outcome;
  agent: string;
  name: string;
  path: string;
  /** The project whose skill it is; null for the user's. */
  project: string | null;
  digest: string | null;
  code: string | null;
  /** A hash of the agent's id for the call. Lines that share it and a path are one event. */
  call: string | null;
}

const KEPT_DAYS = 30;

/** A log that cannot be written must not stop a skill, nor let one through. */
export function appendToLog(
  workspace: Workspace,
  seen: { outcome: Outcome; agent: string; call: string | undefined; verdict: Verdict },
): void {
  const { outcome, agent, call, verdict } = seen;
  const { name, path, scope, digest, code } = verdict;
  const time = workspace.now().toISOString();
  const project = scope === "project" ? (workspace.project?.root ?? null) : null;
  const event: GuardEvent = {
    ...{ formatVersion: 1, time, outcome, agent, name, path, project, digest, code },
    call: call === undefined ? null : callHash(agent, call),
  };
  try {
    mkdirSync(logFolder(workspace), { recursive: true });
    const file = join(logFolder(workspace), `${time.slice(0, 10)}.jsonl`);
    appendFileSync(file, `${JSON.stringify(event)}\n`);
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}

/** @internal The same for the hook and for a transcript that tells of the same call. */
export function callHash(agent: string, id: string): string {
  return sha256(`${agent} ${id}`).slice(0, 32);
}

/** @internal One file for each day, oldest first. */
export function logFiles(workspace: Workspace): string[] {
  return namesIn(logFolder(workspace))
    .filter((name) => /^[\d-]{10}\.jsonl$/.test(name))
    .sort()
    .map((name) => join(logFolder(workspace), name));
}

/** @internal The whole lines from byte `from` on. `damaged` counts those that are no event of ours. */
export function readLog(
  file: string,
  from = 0,
): { events: GuardEvent[]; damaged: number; end: number } {
  const bytes = readIfPresent(file) ?? Buffer.alloc(0);
  const end = bytes.lastIndexOf("\n") + 1;
  // A file that is shorter than it was has been begun again.
  const lines = bytes
    .toString("utf8", from > end ? 0 : from, end)
    .split("\n")
    .filter(Boolean);
  const events = lines.flatMap((line) => parseEvent(line) ?? []);
  return { events, damaged: lines.length - events.length, end };
}

/** @internal Deletes a day's file once it is old, and says whether it did. */
export function dropIfOld(file: string, now: Date): boolean {
  const age = now.getTime() - Date.parse(file.slice(-16, -6));
  if (age <= KEPT_DAYS * 86_400_000) return false;
  rmSync(file, { force: true });
  return true;
}

function parseEvent(line: string): GuardEvent | null {
  try {
    const event = JSON.parse(line);
    return checkAgainstSchema("guard-event", event).length === 0 ? event : null;
  } catch {
    return null;
  }
}

function logFolder({ user }: Workspace): string {
  return join(user.stateDir, "guard");
}
