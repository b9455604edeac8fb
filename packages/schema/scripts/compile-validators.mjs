// Compiles schemas/*.schema.json to plain functions, so that nothing loads ajv at run time.
import { readdirSync, readFileSync } from "node:fs";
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

const formats = {};
for (const file of readdirSync(new URL("schemas/", root)).sort()) {
  const format = file.replace(".schema.json", "");
  ajv.addSchema(JSON.parse(readFileSync(new URL(`schemas/${file}`, root), "utf8")), format);
  formats[format] = format;
}

// Standalone code can require ajv's small runtime helpers; bundling inlines them.
await build({
  stdin: { contents: standaloneCode(ajv, formats), resolveDir: fileURLToPath(root) },
  outfile: fileURLToPath(new URL("src/documents/validators.js", root)),
  bundle: true,
  format: "esm",
  minify: true,
});
