import { execFileSync, spawnSync } from "node:child_process";
import { TestRunner } from "vitest";
import { scratch } from "./sandbox.js";

/** Skips the current test, aloud, without the program. With SKILLBERTH_SKIP_NOTHING it fails. */
export function needed(program: string, harmless = ["-v"]) {
  const { error } = spawnSync(program, harmless, { stdio: "ignore" });
  if (error && !process.env.SKILLBERTH_SKIP_NOTHING) {
    const test = TestRunner.getCurrentTest();
    process.stderr.write(`Skipped "${test?.name}": ${program} is not on PATH.\n`);
    test?.context.skip();
  }
  return program;
}

/** Unpacks with the system's `unzip`, into a folder that holds nothing else. */
export function unzip(file: string) {
  const folder = scratch();
  execFileSync(needed("unzip"), ["-q", file, "-d", folder]);
  return folder;
}
