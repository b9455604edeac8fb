import { cpSync, rmSync } from "node:fs";
import { defineConfig } from "tsup";
import commandLine from "../skillberth/tsup.config.js";

export default defineConfig({
  ...commandLine,
  entry: { "create-skillberth": "src/create-skillberth.ts" },
  async onSuccess() {
    rmSync("assets", { recursive: true, force: true });
    cpSync("../scaffold/assets", "assets", { recursive: true });
  },
});
