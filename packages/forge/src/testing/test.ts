import type { SkillTree } from "@skillberth/bundle";
import { usage } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { entryBytes } from "../drafts/living.js";
import { notMet } from "../failures.js";
import { newEntry, record } from "../ledger.js";
import { outlineOf } from "../profile/sections.js";
import { type Check, checksIn } from "../profile/verification.js";
import { type CheckRun, runCheck } from "./run.js";

export const NO_SANDBOX =
  "This is no sandbox: the test runs with all of your rights, and can reach your files and the network.";

export interface TestOptions {
  /** Default 60. */
  timeoutSeconds?: number;
  /** Ends the test and all that it started. */
  signal?: AbortSignal;
  /** Called just before the skill's code runs. */
  onStart?(): void;
  dryRun?: boolean;
}

export interface TestResult extends Check {
  name: string;
  digest: string;
  trust: string;
  /** Null on a dry run. */
  run: CheckRun | null;
}

/** Runs the verification test of a gold or trusted skill. An own skill's result goes in its ledger. */
export async function testSkill(
  workspace: Workspace,
  wanted: string,
  options: TestOptions = {},
): Promise<TestResult> {
  const { permitTest } = await import("./permit.js");
  const { name, version, tree, trust, owner } = await permitTest(workspace, wanted, options.dryRun);
  const { digest } = tree;
  const result = await testTree(workspace, name, tree, options);
  if (result.run && owner && !options.signal?.aborted) {
    const outcome = result.run.passed ? "success" : "failure";
    const scored_by = "verification test";
    await record(
      workspace,
      owner,
      newEntry(workspace, { event: "skill_tested", name, version, digest, outcome, scored_by }),
    );
  }
  return { name, digest, trust, ...result };
}

/** Runs the test in a tree, which the caller must already have found to be gold or trusted. */
export async function testTree(
  { env }: Workspace,
  name: string,
  tree: SkillTree,
  { timeoutSeconds = 60, signal, onStart, dryRun }: TestOptions = {},
): Promise<Check & Pick<TestResult, "run">> {
  if (!(timeoutSeconds > 0))
    throw usage("usage", "A test needs a time limit.", "Give one second or more.");
  const [check, ...more] = checksIn(outlineOf(entryBytes(tree)));
  if (!check || more.length > 0) {
    throw notMet(
      "test-missing",
      check
        ? `The verification test of ${name} has ${more.length + 1} runnable code blocks.`
        : `${name} has no verification test.`,
      'Put one code block, in sh, bash, js, python or powershell, under the heading "Verification test".',
    );
  }
  if (dryRun) return { ...check, run: null };
  onStart?.();
  return { ...check, run: await runCheck(tree, name, check, env, { timeoutSeconds, signal }) };
}
