import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("./packages", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [{ find: /^@skillberth\/(\w+)$/, replacement: `${packages}/$1/src/index.ts` }],
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // Most tests wait on a child process, so no core is kept back for the runner.
    maxWorkers: "100%",
    // No test replaces a module, so a worker loads the packages once and not once for each file.
    isolate: false,
    // As the command line does, or each file that vets a script spends a second on the grammar.
    execArgv: ["--liftoff-only", "--no-wasm-dynamic-tiering", "--no-wasm-tier-up"],
    // Generous, so that a loaded machine fails nothing. Speed is judged in bench/.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
