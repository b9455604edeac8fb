import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

export default defineConfig({
  root: fileURLToPath(new URL("../..", import.meta.url)),
  resolve: base.resolve,
  test: {
    include: ["test/agents/*.agents.ts"],
    // An agent takes a core and much memory, so only one runs at a time.
    fileParallelism: false,
    testTimeout: 900_000,
    reporters: ["verbose"],
  },
});
