import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig } from "tsup";
import { buildHook } from "./scripts/build-hook.js";
import { directImports } from "./scripts/direct-imports.js";

// The command line carries every package inside it, split so that a command loads only its share.
export default defineConfig({
  entry: {
    "export-worker": "../export/src/worker.ts",
    "vet-worker": "../vet/src/batch/worker.ts",
    "hook-afresh": "../guard/src/hook/afresh.ts",
    skillberth: "src/skillberth.ts",
  },
  format: "esm",
  target: "node20",
  splitting: true,
  clean: true,
  removeNodeProtocol: false,
  esbuildPlugins: [directImports(resolve(".."))],
  noExternal: [/^(?!libsql$|@aws-sdk\/)/],
  // unzipper mentions the AWS client on a path that is never taken here.
  external: ["libsql", "@aws-sdk/client-s3"],
  banner: {
    js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);',
  },
  esbuildOptions(options) {
    // jsonc-parser's main file is UMD, which cannot be bundled.
    options.mainFields = ["module", "main"];
  },
  // Packages find their files at ../assets, so the same must lie beside this bundle.
  async onSuccess() {
    await buildHook();
    rmSync("assets", { recursive: true, force: true });
    for (const name of readdirSync("..").filter((name) => !name.includes("skillberth"))) {
      if (existsSync(`../${name}/assets`))
        cpSync(`../${name}/assets`, "assets", { recursive: true });
    }
  },
});
