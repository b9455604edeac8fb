import { main } from "./cli/main.js";

// A command that waits for something that can no longer happen has not succeeded.
process.exitCode = 4;
main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
