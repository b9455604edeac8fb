import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const PRELOAD = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

export const CLI = fileURLToPath(new URL("../bin/skillberth.js", import.meta.url));

export function onPath(program) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  return places.find((place) => fs.existsSync(place));
}

/** The Node programs that `--node A,B` names, or else this one. */
export function nodesNamed(list = process.execPath) {
  return list.split(",").map((path) => {
    const version = execFileSync(path, ["-p", "process.versions.node"], { encoding: "utf8" });
    return { path, title: `Node ${version.trim()}` };
  });
}

export function printRow(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHead(titles) {
  printRow(titles);
  console.log(`|${"---|".repeat(titles.length)}`);
}

export function againstTarget(ratio, target = Number.POSITIVE_INFINITY) {
  const text = ratio.toFixed(2);
  return Number(text) > target ? `**${text}×, missed**` : `${text}×`;
}

/** Runs one whole process, and throws unless it ends with one of the expected statuses. */
export function measure([program, ...args], options) {
  const { cwd, home, input, statuses = [0], memory = true } = options;
  const record = join(home, "peak-memory");
  fs.writeFileSync(record, "");
  const env = { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: "1", DISABLE_TELEMETRY: "1" };
  if (memory)
    Object.assign(env, {
      BENCH_MEMORY: record,
      NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`,
    });

  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd,
    env,
    input,
    stdio: [input ? "pipe" : "ignore", "ignore", "pipe"],
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (!statuses.includes(status))
    throw new Error(`${args.join(" ")} ended with ${status}:\n${stderr.subarray(-2000)}`);
  const peaks = fs.readFileSync(record, "utf8").split("\n").map(Number);
  return { seconds, megabytes: Math.max(...peaks) * 0.001024, stderr: String(stderr) };
}

/** The median time, with the highest peak of memory. */
export function summarise(samples) {
  const times = samples.map(({ seconds }) => seconds).sort((left, right) => left - right);
  return {
    seconds: times[times.length >> 1],
    megabytes: Math.max(...samples.map(({ megabytes }) => megabytes)),
  };
}
