import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const PACKAGE_IMPORT = /^import \{([^}]*)\} from "@skillberth\/(\w+)";/gm;
const RE_EXPORT = /^export (?:\{([^}]*)\}|\*) from "(\.[^"]+)\.js";/gm;

/**
 * Points each import from a sibling package at the module that defines the name. Through a
 * package's index, one small helper would run every module of that package.
 */
export function directImports(packagesDir) {
  const rewrite = (statement, list, name) => {
    const modules = exportsOf(join(packagesDir, name, "src", "index.ts"));
    const values = namesIn(list);
    const homes = values.map((value) => modules.get(value.split(" ")[0]));
    if (homes.includes(undefined)) return statement;
    return values
      .map((value, at) => `import { ${value} } from ${JSON.stringify(homes[at])};`)
      .join("");
  };
  return {
    name: "direct-imports",
    setup(build) {
      build.onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, ({ path }) => ({
        contents: readFileSync(path, "utf8").replace(PACKAGE_IMPORT, rewrite),
        loader: "ts",
      }));
    },
  };
}

/** The module behind each value that an index exports under its own name. */
function exportsOf(index) {
  const entries = [...readFileSync(index, "utf8").matchAll(RE_EXPORT)].flatMap(([, list, from]) => {
    const module = join(dirname(index), `${from}.ts`);
    return list === undefined
      ? [...exportsOf(module)]
      : namesIn(list).map((name) => [name, module]);
  });
  return new Map(entries);
}

function namesIn(list) {
  return list
    .split(",")
    .map((name) => name.trim())
    .filter((name) => name !== "" && !name.startsWith("type "));
}
