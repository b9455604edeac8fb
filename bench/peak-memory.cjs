// Preloaded into each measured Node process, to leave its peak resident size in a file.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => {
    require("node:fs").appendFileSync(
      process.env.BENCH_MEMORY,
      `${process.resourceUsage().maxRSS}\n`,
    );
  });
}
