#!/usr/bin/env node
const argv = process.argv.slice(2);
if (argv.length === 1 && argv[0] === "--version") {
  require("node:fs").writeSync(1, `${require("../package.json").version}\n`);
} else {
  const { keepCompiledCode, load } = require("../dist/load.js");
  const isHook = argv[0] === "guard" && argv[1] === "hook";
  keepCompiledCode(isHook ? [`hook ${argv[2]} ${argv[3]}`] : argv);
  if (isHook) load("./hook.js");
  else load("./program.js").commandLine();
}
