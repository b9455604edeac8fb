// Each run is kept under a hash of all that went into it. So the same command resumes, a changed
// case is the only one to run again, and a changed skill keeps the runs that were made without it.
import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type SkillFile, sha256, writeFiles } from "@skillberth/bundle";
import { type DocumentFormat, expected } from "@skillberth/schema";
import { namesIn, readDocument, type Workspace, writeDocument } from "@skillberth/workspace";
import type { Verdict } from "./case.js";

/** eval-run.schema.json describes each key. */
export interface StoredRun {
  formatVersion: 1;
  time: string;
  seconds: number;
  timedOut: boolean;
  tokens: number | null;
  triggered: boolean;
  answer: string;
  calls: { tool: string; input: string; output: string; failed: boolean }[];
  files: string[];
  filesLeftOut: number;
  verdicts: (Verdict | null)[];
}

const RUN_FORMAT: DocumentFormat<StoredRun> = { name: "eval-run", version: 1 };

/** The model behind a name changes, so an old run says little. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

const storeOf = ({ user }: Workspace): string => join(user.stateDir, "evals");

export const outputsIn = (folder: string): string => join(folder, "outputs");

export function runFolder(workspace: Workspace, grounds: unknown): string {
  return join(storeOf(workspace), sha256(JSON.stringify(grounds)).slice(0, 24));
}

/** Null if there is none, or it is too old, or damaged. */
export function readRun({ now }: Workspace, folder: string, warnings: string[]): StoredRun | null {
  try {
    const run = readDocument(RUN_FORMAT, join(folder, "run.json"));
    return run && now().getTime() - Date.parse(run.time) < KEPT_MS ? run : null;
  } catch (error) {
    const { code, message } = expected(error);
    if (code !== "eval-run-corrupt") throw error;
    warnings.push(`${message} That run is made again.`);
    return null;
  }
}

/** With `outputs`, it replaces all that was there. Its record comes last, and so marks it whole. */
export function writeRun(folder: string, run: StoredRun, outputs?: readonly SkillFile[]): void {
  if (outputs) {
    forgetRun(folder);
    // What an agent read on the way may be private.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFiles(outputs, outputsIn(folder));
  }
  writeDocument(RUN_FORMAT, join(folder, "run.json"), run);
}

export function forgetRun(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

export function pruneRuns(workspace: Workspace, inUse: ReadonlySet<string>): void {
  const store = storeOf(workspace);
  for (const folder of namesIn(store).map((name) => join(store, name))) {
    const changed = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (!inUse.has(folder) && workspace.now().getTime() - changed > KEPT_MS) forgetRun(folder);
  }
}
