// Compiles schemas/*.schema.json ahead of time, so that nothing loads ajv at run time.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";
import { build } from "esbuild";

const root = new URL("../", import.meta.url);
// `verbose` keeps the schemas at hand, from which a misspelled key gets its suggestion.
const ajv = new Ajv({
  code: { source: true },
  allErrors: true,
  allowUnionTypes: true,
  verbose: true,
});

const names = readdirSync(new URL("schemas/", root))
  .map((file) => file.replace(".schema.json", ""))
  .sort();
for (const name of names) {
  ajv.addSchema(
    JSON.parse(readFileSync(new URL(`schemas/${name}.schema.json`, root), "utf8")),
    name,
  );
}

const makers = [];
for (const name of names) {
  // Standalone code can require ajv's small runtime helpers; bundling inlines them.
  const { outputFiles } = await build({
    stdin: { contents: standaloneCode(ajv, ajv.getSchema(name)), resolveDir: fileURLToPath(root) },
    bundle: true,
    format: "cjs",
    minify: true,
    write: false,
  });
  const body = `const module = {};\n${outputFiles[0].text}return module.exports;`;
  makers.push(`${JSON.stringify(name)}() {\n${body}\n}`);
}
writeFileSync(
  new URL("src/documents/validators.js", root),
  `export default {\n${makers.join(",\n")}\n};\n`,
);
