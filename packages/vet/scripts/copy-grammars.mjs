// The grammar packages have native install scripts, so only their wasm and licences are shipped.
import { copyFileSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const { resolve } = createRequire(import.meta.url);
const target = fileURLToPath(new URL("../assets/grammars", import.meta.url));

mkdirSync(target, { recursive: true });
for (const name of [
  "web-tree-sitter",
  "tree-sitter-bash",
  "tree-sitter-python",
  "tree-sitter-javascript",
]) {
  const wasm = resolve(`${name}/${name}.wasm`);
  copyFileSync(wasm, join(target, `${name}.wasm`));
  copyFileSync(join(dirname(wasm), "LICENSE"), join(target, `${name}.LICENSE`));
}
