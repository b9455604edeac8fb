// Preloaded by kill-run.mjs. The process kills itself just before its nth change to the disk or
// start of a program, where n is KILL_AT_WRITE; if it gets to its end, it prints how many there were.
const { ChildProcess } = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const CHANGES = [
  "appendFile",
  "chmod",
  "cp",
  "link",
  "mkdir",
  "rename",
  "rm",
  "rmdir",
  "symlink",
  "writeFile",
];

// The program's own code cache would add to the count in some runs only.
process.env.NODE_DISABLE_COMPILE_CACHE = "1";

let writes = 0;
function count(owner, name) {
  const real = owner[name];
  owner[name] = function (...args) {
    if (++writes === Number(process.env.KILL_AT_WRITE)) process.kill(process.pid, "SIGKILL");
    return real.apply(this, args);
  };
}
for (const change of CHANGES) count(fs, `${change}Sync`);
count(ChildProcess.prototype, "spawn");
syncBuiltinESMExports();
process.on("exit", () => console.error(`writes: ${writes}`));

// Stored dates would make two runs of one command differ.
globalThis.Date = new Proxy(Date, {
  construct: (Real, args) => new Real(...(args.length > 0 ? args : [process.env.FIXED_DATE])),
});
