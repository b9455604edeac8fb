import { resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { directImports } from "./direct-imports.js";

/** The slow half stays in the split bundle, and with it all that parses YAML or TOML. */
const quickHalfOnly: Plugin = {
  name: "quick-half-only",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\/afresh\.js$/ }, () => ({ path: "./hook-afresh.js", external: true }));
    onResolve({ filter: /^(yaml|smol-toml)$/ }, ({ path }) => ({ path, namespace: "unused" }));
    onLoad({ filter: /^/, namespace: "unused" }, () => ({ contents: "module.exports = {};" }));
  },
};

/** The guard's hook, as one small file. */
export async function buildHook(): Promise<void> {
  await build({
    entryPoints: ["src/hook.ts"],
    outfile: "dist/hook.cjs",
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    mainFields: ["module", "main"],
    minifyWhitespace: true,
    plugins: [directImports(resolve("..")), quickHalfOnly],
  });
}
