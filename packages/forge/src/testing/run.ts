import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type SkillTree, writeFiles } from "@skillberth/bundle";
import { systemCode, unsafe } from "@skillberth/schema";
import type { Environment } from "@skillberth/workspace";
import type { Check, Language } from "../profile/verification.js";
import { type Ending, inScratch, type RunLimits, supervise } from "./supervise.js";

export interface CheckRun extends Ending {
  passed: boolean;
  /** The end of what it printed. */
  output: string;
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

/** Runs a check in a fresh copy of a skill. This is no sandbox. */
export function runCheck(
  tree: SkillTree,
  name: string,
  check: Check,
  env: Environment,
  limits: RunLimits,
): Promise<CheckRun> {
  return inScratch(async (scratch) => {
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
    let output = "";
    const onOutput = (text: string): void => {
      output = (output + text).slice(-MAX_OUTPUT);
    };
    try {
      const ending = await supervise([...command, script], {
        cwd: folder,
        env: bare,
        onOutput,
        ...limits,
      });
      return { passed: ending.status === 0 && !ending.timedOut, ...ending, output };
    } catch (error) {
      if (systemCode(error) !== "ENOENT") throw error;
      throw unsafe(
        "test-cannot-run",
        `The verification test needs ${command[0]}, which is not on the PATH.`,
        "Install it. A test that could not run is no pass.",
      );
    }
  });
}
