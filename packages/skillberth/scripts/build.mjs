// Bundles the command line with every package inside it. `src/launch/load.ts` loads the results.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { directImports } from "./direct-imports.mjs";
import { collectNotices } from "./notices.mjs";

const notices = collectNotices();

/** Every way into the program. Each runs only the modules that it needs. */
const PROGRAM = `
  export const commandLine = () => require("./src/skillberth.ts");
  export const vetWorker = () => {
    require("./src/cli/tuning.ts").leaveGrammarsUnoptimised();
    require("../vet/src/batch/worker.ts");
  };
  export const exportWorker = () => require("../export/src/worker.ts");
  export const afresh = () => require("../guard/src/hook/afresh.ts");`;

/** Large dependencies that few commands need, by the file that they are set apart in. */
const SET_APART = {
  mcp: /^(zod$|@modelcontextprotocol\/)/,
  npm: /^(@npmcli\/|libnpmpublish$|npm-registry-fetch$|npm-pick-manifest$)/,
  http: /^undici$/,
  server: /^(hono($|\/)|@hono\/)/,
  prompts: /^@clack\//,
  "write-zip": /^fflate$/,
  "read-zip": /^unzipper$/,
  tar: /^tar-stream$/,
  re2: /^re2js$/,
  "tree-sitter": /^web-tree-sitter$/,
};

const COMMON = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  tsconfig: "tsconfig.json",
  // jsonc-parser's main file is UMD, which cannot be bundled.
  mainFields: ["module", "main"],
  // unzipper mentions the AWS client on a path that is never taken here.
  external: ["libsql", "@aws-sdk/client-s3"],
  logLevel: "error",
};

const OPENING = `(function (exports, require, module, __filename, __dirname) {"use strict";
const importMetaUrl = require("node:url").pathToFileURL(__filename).href;`;

/** Writes one function, in ASCII, so that loading needs neither to wrap it nor to decode it. */
async function writeBundle(name, contents, plugins = []) {
  const { outputFiles } = await build({
    ...COMMON,
    stdin: { contents, resolveDir: "." },
    // A tagged template would show its escapes to the tag, so it is rewritten as a call.
    supported: { "dynamic-import": false, "template-literal": false },
    define: { "import.meta.url": "importMetaUrl" },
    minifyWhitespace: true,
    // A stack trace should still lead to a place.
    lineLimit: 200,
    plugins: [...plugins, notices.plugin],
    write: false,
  });
  writeFileSync(`dist/${name}.js`, `${OPENING}\n${inAscii(outputFiles[0].text)}})\n`);
}

/** esbuild escapes all but regular expressions and comments. */
function inAscii(code) {
  return code.replace(/\\[\0-\x7f]|\\?([^\0-\x7f])/g, (match, wide) =>
    wide ? `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}` : match,
  );
}

/** Stands in for the imports that match, with the code that `codeFor` gives. */
function standIn(name, filter, codeFor) {
  return {
    name,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.\//, namespace: name }, ({ path }) => ({ path, external: true }));
      onResolve({ filter }, ({ path, resolveDir }) => ({
        path,
        namespace: name,
        pluginData: resolveDir,
      }));
      onLoad({ filter: /^/, namespace: name }, ({ path, pluginData }) => ({
        contents: `module.exports = ${codeFor(path, pluginData)};`,
      }));
    },
  };
}

async function buildProgram() {
  const apart = Object.entries(SET_APART).map(([name, filter]) => {
    const imports = new Map();
    const plugin = standIn(name, filter, (id, from) => {
      imports.set(id, from);
      return `require("./${name}.js")["${id}"]()`;
    });
    return { name, imports, plugin };
  });
  const plugins = apart.map(({ plugin }) => plugin);
  await writeBundle("program", PROGRAM, [directImports(resolve("..")), ...plugins]);
  await Promise.all(apart.map(({ name, imports }) => buildApart(name, imports)));
}

/** Each import is resolved from the package that made it, which may have a version of its own. */
function buildApart(name, imports) {
  const fromImporter = {
    name: "from-importer",
    setup({ onResolve, resolve }) {
      onResolve({ filter: /^apart:/ }, ({ path }) => {
        const id = path.slice("apart:".length);
        return resolve(id, { kind: "import-statement", resolveDir: imports.get(id) });
      });
    },
  };
  const lines = [...imports.keys()]
    .sort()
    .map((id) => `exports["${id}"] = () => require("apart:${id}");`);
  // web-tree-sitter imports it in a scope that has a `require` of its own, not yet set.
  const nodeModule = standIn("node-module", /^module$/, () => 'process.getBuiltinModule("module")');
  return writeBundle(name, lines.join("\n"), [fromImporter, nodeModule]);
}

/** The hook's slow half stays in the program, and with it all that parses YAML or TOML. */
function buildHook() {
  return writeBundle("hook", 'import "./src/hook.ts";', [
    directImports(resolve("..")),
    standIn("slow-half", /^\.\/afresh\.js$/, () => 'require("./program.js").afresh()'),
    standIn("unused", /^(yaml|smol-toml)$/, () => "{}"),
  ]);
}

async function buildLaunchers() {
  await build({ ...COMMON, entryPoints: ["src/launch/load.ts"], outfile: "dist/load.js" });
  writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
  for (const job of ["vet", "export"]) {
    const start = `require("./load.js").load("./program.js").${job}Worker();\n`;
    writeFileSync(`dist/${job}-worker.js`, start);
  }
}

/** Packages find their files at ../assets, so the same must lie beside this bundle. */
function copyAssets() {
  for (const name of readdirSync("..").filter((name) => !name.includes("skillberth"))) {
    if (existsSync(`../${name}/assets`)) cpSync(`../${name}/assets`, "assets", { recursive: true });
  }
}

for (const folder of ["dist", "assets", ".cache"]) rmSync(folder, { recursive: true, force: true });
mkdirSync("dist");
await Promise.all([buildProgram(), buildHook(), buildLaunchers()]);
copyAssets();
notices.write("dist/LICENSES.md");
