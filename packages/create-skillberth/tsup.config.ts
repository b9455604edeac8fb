import { cpSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig } from "tsup";
import { directImports } from "../skillberth/scripts/direct-imports.mjs";
import { collectNotices } from "../skillberth/scripts/notices.mjs";

const notices = collectNotices();

// Like the command line, it carries the packages that it needs inside it.
export default defineConfig({
  entry: { "create-skillberth": "src/create-skillberth.ts" },
  format: "esm",
  target: "node20",
  splitting: true,
  clean: true,
  removeNodeProtocol: false,
  esbuildPlugins: [directImports(resolve("..")), notices.plugin],
  noExternal: [/^(?!libsql$|@aws-sdk\/)/],
  external: ["libsql", "@aws-sdk/client-s3"],
  banner: {
    js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);',
  },
  esbuildOptions(options) {
    // jsonc-parser's main file is UMD, which cannot be bundled.
    options.mainFields = ["module", "main"];
  },
  async onSuccess() {
    notices.write("dist/LICENSES.md");
    rmSync("assets", { recursive: true, force: true });
    cpSync("../scaffold/assets", "assets", { recursive: true });
  },
});
