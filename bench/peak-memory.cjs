// Preloaded into each measured Node process, to leave its peak resident size in a file, in KiB.
const fs = require("node:fs");

function peak() {
  // On Linux, maxRSS starts at the size of the parent process.
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return /VmHWM:\s*(\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1];
}

if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => fs.appendFileSync(process.env.BENCH_MEMORY, `${peak()}\n`));
}
