// Folds what `tsc` wrote to .types into one index.d.ts for each library. One compiler run serves
// them all, where a run for each package would check its dependencies again.
import { existsSync, readdirSync } from "node:fs";
import { isAbsolute } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";

const isPackage = (id) => !id.startsWith(".") && !isAbsolute(id);
const libraries = readdirSync("packages").filter((name) =>
  existsSync(`packages/${name}/src/index.ts`),
);

for (const name of libraries) {
  const bundle = await rollup({
    input: `.types/${name}/src/index.d.ts`,
    external: isPackage,
    plugins: [dts({ tsconfig: "tsconfig.base.json" })],
    onwarn({ code, message }) {
      if (code === "UNRESOLVED_IMPORT") throw new Error(message);
    },
  });
  await bundle.write({ file: `packages/${name}/dist/index.d.ts`, format: "es" });
}
