// The grammar packages have native install scripts, so only their wasm and licences are shipped.
import { copyFileSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const { resolve } = createRequire(import.meta.url);
const target = fileURLToPath(new URL("../assets/grammars", import.meta.url));

const FILES = [
  "web-tree-sitter/web-tree-sitter.wasm",
  "tree-sitter-javascript/tree-sitter-javascript.wasm",
  "tree-sitter-typescript/tree-sitter-typescript.wasm",
  "tree-sitter-typescript/tree-sitter-tsx.wasm",
  "tree-sitter-powershell/tree-sitter-powershell.wasm",
  "tree-sitter-go/tree-sitter-go.wasm",
];

mkdirSync(target, { recursive: true });
for (const file of FILES) {
  const wasm = resolve(file);
  copyFileSync(wasm, join(target, basename(file)));
  copyFileSync(join(dirname(wasm), "LICENSE"), join(target, `${dirname(file)}.LICENSE`));
}
