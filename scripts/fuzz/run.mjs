// npm run fuzz -- [--cases 100000] [--first 0]
// Feeds mutated files of our own making to the readers. A case fails if it throws anything but a
// SkillberthError, does not end, or writes outside its target. A case's number is its seed.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { randomFrom } from "./mutate.mjs";

const HANG_MS = 30_000;
const MEMORY_CAP_MB = 256;

async function runCases({ first, cases, scratch, current }) {
  const { SkillberthError } = await import("@skillberth/schema");
  const { openTargets } = await import("./targets.mjs");
  const { targets, strayPaths, close } = await openTargets(scratch);
  const names = Object.keys(targets);
  const tally = Object.fromEntries(
    names.map((name) => [name, { accepted: 0, refused: 0, failed: 0 }]),
  );

  for (let number = first; number < first + cases; number++) {
    Atomics.store(current, 0, number);
    const name = names[number % names.length];
    let outcome = "accepted";
    try {
      await targets[name](randomFrom(number));
    } catch (error) {
      outcome = error instanceof SkillberthError ? "refused" : "failed";
      if (outcome === "failed") console.error(`Case ${number} (${name}) crashed: ${error.stack}`);
    }
    const stray = strayPaths();
    if (stray.length > 0) throw new Error(`Case ${number} (${name}) wrote to ${stray.join(", ")}`);
    tally[name][outcome]++;
  }
  close();
  parentPort.postMessage(tally);
}

/** The cases run on a thread of their own, so that one which never ends can be noticed. */
async function supervise() {
  const options = {
    cases: { type: "string", default: "100000" },
    first: { type: "string", default: "0" },
  };
  const { values } = parseArgs({ options });
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-fuzz-")));
  const current = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { first: Number(values.first), cases: Number(values.cases), scratch, current },
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_CAP_MB },
  });

  try {
    const tally = await new Promise((resolve, reject) => {
      let seen;
      setInterval(() => {
        if (current[0] === seen) reject(new Error(`Case ${seen} does not end.`));
        seen = current[0];
      }, HANG_MS).unref();
      worker.once("message", resolve).once("error", reject);
    });
    console.table(tally);
    if (Object.values(tally).some(({ failed }) => failed > 0)) process.exitCode = 1;
  } finally {
    await worker.terminate();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

await (isMainThread ? supervise() : runCases(workerData));
