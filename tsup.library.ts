import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  // The declarations come from scripts/declarations.mjs, which may have finished first.
  clean: ["!index.d.ts"],
  removeNodeProtocol: false,
});
