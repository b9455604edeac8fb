// Folds what `tsc` wrote to .types into one index.d.ts for each library. One compiler run serves
// them all, where a run for each package would check its dependencies again.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";

const isPackage = (id) => !id.startsWith(".") && !isAbsolute(id);
const libraries = readdirSync("packages").filter((name) =>
  existsSync(`packages/${name}/src/index.ts`),
);

const declarations = readdirSync(".types", { recursive: true })
  .filter((file) => file.endsWith(".d.ts"))
  .map((file) => readFileSync(join(".types", file), "utf8"));

/** Users are not shown a package's `internal.ts`, but for what other packages' types speak of. */
function hideInternals(name) {
  const users = declarations.filter((text) => text.includes(`"@skillberth/${name}"`));
  const words = new Set(users.flatMap((text) => text.match(/\w+/g)));
  const needed = (list) =>
    list.split(",").filter((entry) => words.has(entry.trim().split(" ").at(-1)));
  return {
    name: "hide-internals",
    load: (id) =>
      basename(id) === "internal.d.ts"
        ? readFileSync(id, "utf8").replace(/(?<=\{)[^}]*/g, (list) => needed(list).join())
        : null,
  };
}

for (const name of libraries) {
  const bundle = await rollup({
    input: `.types/${name}/src/index.d.ts`,
    external: isPackage,
    plugins: [hideInternals(name), dts({ tsconfig: "tsconfig.base.json" })],
    onwarn({ code, message }) {
      if (code === "UNRESOLVED_IMPORT") throw new Error(message);
    },
  });
  await bundle.write({ file: `packages/${name}/dist/index.d.ts`, format: "es" });
}
