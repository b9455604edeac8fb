// Preloaded by kill-run.mjs. The process kills itself just before its nth change to the disk,
// where n is KILL_AT_WRITE; if it gets to its end, it prints how many changes it made.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

let writes = 0;
for (const name of ["mkdirSync", "renameSync", "rmSync", "rmdirSync", "writeFileSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++writes === Number(process.env.KILL_AT_WRITE)) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
syncBuiltinESMExports();
process.on("exit", () => console.error(`writes: ${writes}`));
