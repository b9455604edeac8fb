#!/usr/bin/env node
// Scripts ask for the version often. CommonJS can answer before Node's module loader has started.
if (process.argv.length === 3 && process.argv[2] === "--version") {
  require("node:fs").writeSync(1, `${require("../package.json").version}\n`);
} else if (process.argv[2] === "guard" && process.argv[3] === "hook") {
  require("../dist/hook.cjs");
} else {
  import("../dist/skillberth.js");
}
