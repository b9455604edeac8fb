import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type SkillTree, writeFiles } from "@skillberth/bundle";
import { systemCode, unsafe } from "@skillberth/schema";
import type { Environment } from "@skillberth/workspace";
import type { Check, Language } from "../profile/verification.js";

export interface CheckRun {
  passed: boolean;
  /** Null when it was ended from outside. */
  status: number | null;
  timedOut: boolean;
  /** The end of what it printed. */
  output: string;
}

export interface RunLimits {
  timeoutSeconds: number;
  /** Ends the check and all that it started. */
  signal?: AbortSignal;
}

const WINDOWS = process.platform === "win32";
const INTERPRETERS: Record<Language, { command: [string, ...string[]]; ending: string }> = {
  sh: { command: ["sh", "-e"], ending: "sh" },
  bash: { command: ["bash", "-e", "-o", "pipefail"], ending: "sh" },
  javascript: { command: [process.execPath], ending: "js" },
  python: { command: [WINDOWS ? "python" : "python3"], ending: "py" },
  powershell: { command: ["pwsh", "-NoProfile", "-NonInteractive", "-File"], ending: "ps1" },
};
/** All that a check gets of the user's environment: what it takes to find and start programs. */
const INHERITED = /^(PATH|PATHEXT|SystemRoot|ComSpec)$/i;
const MAX_OUTPUT = 16_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a check in a fresh copy of a skill. This is no sandbox. */
export async function runCheck(
  tree: SkillTree,
  name: string,
  check: Check,
  env: Environment,
  limits: RunLimits,
): Promise<CheckRun> {
  const scratch = mkdtempSync(join(tmpdir(), "skillberth-test-"));
  try {
    const [folder, home] = [join(scratch, "skills", name), join(scratch, "home")];
    writeFiles(tree.files, folder);
    mkdirSync(home);
    const { command, ending } = INTERPRETERS[check.language];
    // Within the skill, so that the check can import the skill's modules by relative path.
    const script = join(folder, `.verification.${ending}`);
    writeFileSync(script, check.code);
    const bare = {
      ...Object.fromEntries(Object.entries(env).filter(([key]) => INHERITED.test(key))),
      ...Object.fromEntries(
        ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"].map((key) => [key, home]),
      ),
      LANG: "C.UTF-8",
      SKILL_DIR: folder,
      CLAUDE_SKILL_DIR: folder,
    };
    return await supervise([...command, script], folder, bare, limits);
  } finally {
    try {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A check may leave read-only folders. They are temporary, and must not cost its result.
    }
  }
}

function supervise(
  [program, ...args]: [string, ...string[]],
  cwd: string,
  env: Environment,
  { timeoutSeconds, signal }: RunLimits,
): Promise<CheckRun> {
  return new Promise((resolve, reject) => {
    // In a process group of its own, so that whatever it starts can be ended with it.
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: ["ignore", "pipe", "pipe"],
      detached: !WINDOWS,
    });
    const streams = [child.stdout, child.stderr];
    let output = "";
    let timedOut = false;
    for (const stream of streams) {
      stream.setEncoding("utf8").on("data", (text) => {
        output = (output + text).slice(-MAX_OUTPUT);
      });
    }
    const end = (): void => endGroup(child.pid);
    const timer = setTimeout(
      () => {
        timedOut = true;
        end();
      },
      Math.min(timeoutSeconds * 1000, MAX_TIMER_MS),
    );
    signal?.addEventListener("abort", end);

    child.on("error", (error) => {
      const missing = unsafe(
        "test-cannot-run",
        `The verification test needs ${program}, which is not on the PATH.`,
        "Install it. A test that could not run is no pass.",
      );
      reject(systemCode(error) === "ENOENT" ? missing : error);
    });
    child.on("exit", () => {
      clearTimeout(timer);
      if (!WINDOWS) end();
      // A process that left the group may hold the pipes open for ever.
      setTimeout(() => streams.map((stream) => stream.destroy()), 1000).unref();
    });
    child.on("close", (status) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve({ passed: status === 0 && !timedOut, status, timedOut, output });
    });
  });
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
