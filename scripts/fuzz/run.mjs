// npm run fuzz -- [--cases 100000] [--first 0] [--long] [--target NAME]...
// Feeds mutated files of our own making to the readers. A case fails if it throws anything but a
// SkillberthError, does not end, or writes outside its target. A case's number is its seed.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { randomFrom } from "./mutate.mjs";

const HANG_MS = 30_000;
const SLOW_MS = 3000;
const MEMORY_CAP_MB = 256;
const MAIN_THREAD_STACK_MB = 1;
const root = fileURLToPath(new URL("../..", import.meta.url));

/** Bundled from source, because some of the readers are no package's export. */
async function bundleTargets(folder) {
  const { build } = await import("esbuild");
  const outfile = join(folder, "dist", "targets.mjs");
  const alias = fs
    .readdirSync(join(root, "packages"))
    .map((name) => [`@skillberth/${name}`, `./packages/${name}/src/index.ts`]);
  await build({
    absWorkingDir: root,
    entryPoints: ["scripts/fuzz/targets.mjs"],
    outfile,
    alias: Object.fromEntries(alias),
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    external: ["@aws-sdk/client-s3"],
    banner: {
      js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
    },
  });
  fs.cpSync(join(root, "packages/syntax/assets"), join(folder, "assets"), { recursive: true });
  return pathToFileURL(outfile).href;
}

async function runCases({ first, cases, only, long, folder, program, current }) {
  const { openTargets, rarity, SkillberthError } = await import(program);
  if (long) rarity.ofLongLists = 1;
  const [scratch, keys] = ["cases", "keys"].map((name) => join(folder, name));
  fs.mkdirSync(keys);
  const samples = join(root, "test", "samples");
  const { targets, strayPaths, close } = await openTargets({ scratch, keys, samples });
  const names = Object.keys(targets);
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown) throw new Error(`There is no target ${unknown}. They are: ${names.join(", ")}.`);
  const chosen = only ?? names;
  const tally = Object.fromEntries(
    chosen.map((name) => [name, { accepted: 0, refused: 0, failed: 0, slowestMs: 0 }]),
  );

  for (let number = first; number < first + cases; number++) {
    Atomics.store(current, 0, number);
    const name = names[number % names.length];
    if (!chosen.includes(name)) continue;
    const started = performance.now();
    let outcome = "accepted";
    try {
      await targets[name](randomFrom(number));
    } catch (error) {
      outcome = error instanceof SkillberthError ? "refused" : "failed";
      if (outcome === "failed") console.error(`Case ${number} (${name}) crashed: ${error.stack}`);
    }
    const ms = Math.round(performance.now() - started);
    if (ms > SLOW_MS) console.error(`Case ${number} (${name}) took ${ms} ms.`);
    tally[name].slowestMs = Math.max(tally[name].slowestMs, ms);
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
    long: { type: "boolean" },
    target: { type: "string", multiple: true },
  };
  const { values } = parseArgs({ options });
  const [first, cases] = [values.first, values.cases].map(Number);
  if (!(Number.isInteger(first) && cases > 0)) throw new Error("--first and --cases take numbers.");
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-fuzz-")));
  const current = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
  const program = await bundleTargets(scratch);
  const worker = new Worker(new URL(import.meta.url), {
    workerData: {
      first,
      cases,
      only: values.target,
      long: values.long,
      folder: scratch,
      program,
      current,
    },
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_CAP_MB, stackSizeMb: MAIN_THREAD_STACK_MB },
  });

  try {
    const tally = await new Promise((resolve, reject) => {
      let seen;
      setInterval(() => {
        if (current[0] === seen) reject(new Error(`Case ${seen} does not end.`));
        seen = current[0];
      }, HANG_MS).unref();
      worker.once("message", resolve);
      worker.once("error", (cause) => reject(new Error(`Case ${current[0]} failed.`, { cause })));
    });
    console.table(tally);
    if (Object.values(tally).some(({ failed }) => failed > 0)) process.exitCode = 1;
  } finally {
    await worker.terminate();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

await (isMainThread ? supervise() : runCases(workerData));
