// A lock between processes. Lock libraries judge staleness by a heartbeat's age, which a long
// synchronous install would miss and which makes the next command wait after a crash. Here each
// contender leaves a ticket named for its process, so a dead one is known at once.

import { randomBytes, randomInt } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode, unsafe } from "@skillberth/schema";
import { remove, removeIfEmpty } from "./disk.js";

export interface MutexOptions {
  timeoutMs?: number;
  /** Called once, if another process has to be waited for. */
  onWait?(): void;
}

/** Process id, its start time, a random part and the machine. */
const TICKET = /^[1-9]\d{0,8}_[a-z\d]*_[\da-f]+_[\w.-]*$/;
const DEFAULT_TIMEOUT_MS = 5 * 60_000;
/** A process on another machine cannot be asked whether it lives, so its ticket lapses. */
const FOREIGN_TICKET_MS = 30 * 60_000;
/** A ticket from before the machine started is dead, but clocks get set. */
const CLOCK_SLACK_MS = 60_000;

/** Runs `work` while no other holder of `folder` does. The folder exists only meanwhile. */
export async function withMutex<T>(
  folder: string,
  work: () => T | Promise<T>,
  { timeoutMs = DEFAULT_TIMEOUT_MS, onWait }: MutexOptions = {},
): Promise<T> {
  const ticket = [
    process.pid,
    startOf(process.pid),
    randomBytes(4).toString("hex"),
    machine(),
  ].join("_");
  const deadline = uptimeMs() + timeoutMs;

  for (let attempt = 0; !tryAcquire(folder, ticket); attempt++) {
    if (attempt === 0) onWait?.();
    if (uptimeMs() > deadline) {
      throw unsafe(
        "busy",
        `Another Skillberth process still holds ${folder}.`,
        "Wait for it to end. If none is running on any machine, delete that folder.",
      );
    }
    await sleep(randomInt(2, 12 + Math.min(attempt, 20) * 5));
  }
  try {
    return await work();
  } finally {
    release(folder, ticket);
  }
}

/** Two contenders may see each other and both step back, but never both go on. */
function tryAcquire(folder: string, ticket: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    if (lstatSync(folder).isSymbolicLink()) throw notOurFolder(folder);
    writeFileSync(join(folder, ticket), "");
  } catch (error) {
    // The last holder removed the folder between those two steps.
    if (systemCode(error) === "ENOENT") return false;
    throw error;
  }
  for (const other of readdirSync(folder)) {
    if (other === ticket || !TICKET.test(other)) continue;
    if (isAlive(folder, other)) {
      release(folder, ticket);
      return false;
    }
    remove(join(folder, other));
  }
  return true;
}

/** A cloned repository could hold such a link, to have files made and removed somewhere else. */
function notOurFolder(folder: string): Error {
  const message = `${folder} is a symbolic link, where Skillberth keeps a lock of its own.`;
  return unsafe("path-unsafe", message, "Remove it.");
}

function release(folder: string, ticket: string): void {
  remove(join(folder, ticket));
  removeIfEmpty(folder);
}

function isAlive(folder: string, ticket: string): boolean {
  const [pid, started, , host] = ticket.split("_");
  const written = statSync(join(folder, ticket), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const age = Date.now() - written;
  if (host !== machine()) return age < FOREIGN_TICKET_MS;
  if (!isRunning(Number(pid))) return false;

  // The id may have gone to another process since.
  const start = startOf(Number(pid));
  if (start === "ended") return false;
  if (start && started) return start === started;
  return age < uptime() * 1000 + CLOCK_SLACK_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) !== "ESRCH";
  }
}

/** When a process started, or nothing where the system does not tell. It only spares a wait. */
function startOf(pid: number): string {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return fields[0] === "Z" ? "ended" : (fields[19] ?? "");
  } catch {
    return "";
  }
}

function machine(): string {
  return hostname().replace(/[^a-z0-9.-]/gi, "-");
}

/** A steady clock. `performance` is one too, but takes milliseconds to load. */
function uptimeMs(): number {
  return process.uptime() * 1000;
}
