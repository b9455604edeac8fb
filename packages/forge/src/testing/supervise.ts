import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Environment, realPath } from "@skillberth/workspace";

export interface RunLimits {
  timeoutSeconds: number;
  /** Ends the program and all that it started. */
  signal?: AbortSignal;
}

export interface Supervision extends RunLimits {
  cwd: string;
  env: Environment;
  input?: string;
  onOutput(text: string, stream: "stdout" | "stderr"): void;
}

export interface Ending {
  /** Null when it was ended from outside. */
  status: number | null;
  timedOut: boolean;
}

const WINDOWS = process.platform === "win32";
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a program, and leaves nothing running that it started. */
export async function supervise(
  [program, ...args]: readonly [string, ...string[]],
  { cwd, env, input, onOutput, timeoutSeconds, signal }: Supervision,
): Promise<Ending> {
  // Node alone cannot start the .cmd files that npm installs on Windows.
  const { default: spawn } = await import("cross-spawn");
  return new Promise((resolve, reject) => {
    // In a process group of its own, so that whatever it starts can be ended with it.
    const child = spawn(program, args, { cwd, env, detached: !WINDOWS });
    // A program need not read its input.
    child.stdin?.on("error", () => {}).end(input);
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.setEncoding("utf8").on("data", (text) => onOutput(text, stream));
    }
    let timedOut = false;
    const end = (): void => endGroup(child.pid);
    const timer = setTimeout(
      () => {
        timedOut = true;
        end();
      },
      Math.min(timeoutSeconds * 1000, MAX_TIMER_MS),
    );
    signal?.addEventListener("abort", end);
    if (signal?.aborted) end();

    child.on("error", reject);
    child.on("exit", () => {
      clearTimeout(timer);
      if (!WINDOWS) end();
      // A process that left the group may hold the pipes open for ever.
      setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe?.destroy()), 1000).unref();
    });
    child.on("close", (status) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve({ status, timedOut });
    });
  });
}

/** Gives `work` an empty folder, and removes it afterwards. */
export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const scratch = realPath(mkdtempSync(join(tmpdir(), "skillberth-run-")));
  try {
    return await work(scratch);
  } finally {
    try {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A run may leave read-only folders. They are temporary, and must not cost its result.
    }
  }
}

function endGroup(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    if (WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing of it is left.
  }
}
