// Compiles schemas/*.schema.json ahead of time, so that nothing loads ajv at run time.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";
import { build } from "esbuild";

const MAX_ERRORS = 100;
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

/**
 * ajv stops at the first error or at none, and a million of them fill the heap. So wherever one of
 * its functions counts an error, it is made to return once it has enough. The last is
 * left out, as it may come from a branch that was only being tried.
 */
function givingUp(code) {
  let name;
  const limited = code.replace(
    /function (validate\d+)\(|errors\+\+;|errors = vErrors\.length;/g,
    (found, declared) => {
      name = declared ?? name;
      const giveUp = `if (errors >= ${MAX_ERRORS}) { ${name}.errors = vErrors.slice(0, -1); return false; }`;
      return declared ? found : found + giveUp;
    },
  );
  if (limited === code) throw new Error("ajv no longer counts errors as givingUp expects");
  return limited;
}

/** A validator keeps its last errors, and with `verbose` each would hold on to the faulty value. */
function withoutValues(code) {
  const lean = code.replace(/(parentSchema:[^,]+),data(?::\s?\w+)?\}/g, "$1}");
  if (/,data(?::\s?\w+)?\}/.test(lean)) throw new Error("ajv puts values in errors in a new way");
  return lean;
}

const makers = [];
for (const name of names) {
  // Standalone code can require ajv's small runtime helpers; bundling inlines them.
  const { outputFiles } = await build({
    stdin: {
      contents: givingUp(withoutValues(standaloneCode(ajv, ajv.getSchema(name)))),
      resolveDir: fileURLToPath(root),
    },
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
